"""Results as JSON lines and Arrow tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin, get_type_hints

import orjson

from ielm_fast.errors import SettingsError
from ielm_fast.records import Triple

if TYPE_CHECKING:
    import pyarrow as pa

_ROW_GROUP_BYTES = 2 << 20


def json_lines(rows: Iterable[Any], kept: Mapping[str, Any] | None = None) -> bytes:
    """A line for each dataclass in `rows`, with their document's `kept` fields at the end."""
    if kept:
        rows = (vars(row) | kept for row in rows)
    return b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows])


def check_kept(record: type, kept: Sequence[str]) -> None:
    taken = {field.name for field in fields(record)} | {"count", "sources"}
    for name in kept:
        if name.lower() in taken:
            raise SettingsError(f"the field {name!r} cannot be kept: results have one of that name")
        taken.add(name.lower())


def schema(record: type, kept: Sequence[str] = ()) -> "pa.Schema":
    """The columns for a dataclass's fields, and a text column for each kept field."""
    import pyarrow as pa

    return pa.schema([*_arrow_type(record), *((name, pa.string()) for name in kept)])


def tables(chunks: Iterable[bytes], columns: "pa.Schema") -> Iterator["pa.Table"]:
    """JSON lines as tables of a size fit for Parquet's row groups."""
    lines = bytearray()
    for chunk in chunks:
        lines += chunk
        if len(lines) > _ROW_GROUP_BYTES:
            yield _table(lines, columns)
            lines = bytearray()
    yield _table(lines, columns)


def _table(lines: bytes | bytearray, columns: "pa.Schema") -> "pa.Table":
    """Arrow parses JSON several times as fast as it converts Python objects."""
    import pyarrow as pa
    from pyarrow import json

    if not lines:
        return columns.empty_table()
    reading = json.ReadOptions(use_threads=False, block_size=min(len(lines) + 1, 1 << 30))
    return json.read_json(pa.BufferReader(lines), reading, json.ParseOptions(columns))


def to_arrow(triples: Iterable[Triple]) -> "pa.Table":
    """A table with a row for each triple."""
    return _table(json_lines(triples), schema(Triple))


def _arrow_type(hint: Any) -> "pa.DataType":
    import pyarrow as pa

    origin, inner = get_origin(hint), [arg for arg in get_args(hint) if arg is not NoneType]
    if is_dataclass(hint):
        return pa.struct({name: _arrow_type(own) for name, own in get_type_hints(hint).items()})
    if origin in (list, tuple):
        return pa.list_(_arrow_type(inner[0]))
    if origin in (Union, UnionType):
        return _arrow_type(inner[0])
    plain = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    return plain[str if origin is Literal else hint]
