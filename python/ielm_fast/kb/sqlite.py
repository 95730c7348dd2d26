"""Opens a finished SQLite file for reading."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ielm_fast.errors import InputError


@contextmanager
def opening(path: Path, kind: str, format: int, **options: Any) -> Iterator[sqlite3.Connection]:
    """The connection outlives the block, within which an error means that the file is damaged."""
    try:
        uri = f"{path.resolve().as_uri()}?immutable=1"
        database = sqlite3.connect(uri, uri=True, **options)
        if (found := database.execute("PRAGMA user_version").fetchone()[0]) != format:
            raise InputError(
                f"{path.parent} has {kind} format {found}, and this version reads {format}"
            )
        yield database
    except sqlite3.Error as error:
        raise InputError(f"{path} is damaged: {error}") from error
