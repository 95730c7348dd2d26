"""Tables in native memory, whose columns are the fields of a dataclass."""

from collections.abc import Iterable
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, NewType, Union, get_args, get_origin, get_type_hints

from ielm_fast._core import Table

Unsigned = NewType("Unsigned", int)
"""For a field of 64 bits with no sign."""


class Kind(NamedTuple):
    """A column's name, the Python type of its values, and its fields or its kind of item."""

    name: str
    type: Any
    children: tuple["Kind", ...] = ()


@cache
def kind_of(hint: Any, name: str = "") -> Kind:
    origin, inner = get_origin(hint), [arg for arg in get_args(hint) if arg is not NoneType]
    if is_dataclass(hint):
        return Kind(name, hint, tuple(kind_of(own, n) for n, own in get_type_hints(hint).items()))
    if origin in (list, tuple):
        return Kind(name, origin, (kind_of(inner[0], "item"),))
    if origin in (Union, UnionType):
        return kind_of(inner[0], name)
    return Kind(name, str if origin is Literal else hint)


def table_of(record: type, rows: Iterable[Any] = ()) -> Table:
    return Table(kind_of(record), rows)
