"""How long work reports its progress."""

from collections.abc import Callable, Iterable
from typing import Any

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Wraps a step's items, given their number and the step's name."""


def unseen(items: Iterable[Any], total: int, name: str) -> Iterable[Any]:
    return items
