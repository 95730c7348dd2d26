"""Writes an SQLite file once, and reads it when it is finished."""

import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ielm_fast.errors import IelmError, InputError

_ROWS_AT_ONCE = 2000  # a statement may have 32,766 values


@contextmanager
def writing(path: Path, tables: str, format: int) -> Iterator[sqlite3.Connection]:
    """A new file. It has no journal, so it is of use only if the block ends without an error."""
    try:
        with closing(sqlite3.connect(path, check_same_thread=False)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000; "
                f"PRAGMA user_version = {format}; BEGIN; {tables}"
            )
            yield database
            database.commit()
    except sqlite3.Error as error:
        raise IelmError(f"writing {path.name} failed: {error}") from error


def insert(
    database: sqlite3.Connection,
    table: str,
    rows: Iterable[Sequence[Any]],
    watch: Callable[[list[Any]], None] = lambda cells: None,
) -> int:
    """Counts the rows. SQLite takes many at a time, without the GIL, while the next are made."""
    rows, count = iter(rows), 0
    running: Future[Any] | None = None
    with ThreadPoolExecutor(1, "ielm") as thread:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            cells = list(chain.from_iterable(some))
            marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            if running:
                running.result()
            running = thread.submit(database.execute, f"INSERT INTO {table} VALUES {marks}", cells)
            watch(cells)
            count += len(some)
    if running:
        running.result()
    return count


class Database:
    """Read-only, and safe to share between threads. Damage shows when its page is read."""

    def __init__(self, path: Path, kind: str, format: int) -> None:
        self._path, self._lock = path, threading.Lock()
        with self.checked():
            uri = f"{path.resolve().as_uri()}?immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        if (found := self.rows("PRAGMA user_version")[0][0]) != format:
            raise InputError(
                f"{path.parent} has {kind} format {found}, and this version reads {format}"
            )
        self.rows("PRAGMA cell_size_check = ON")
        self.rows("PRAGMA mmap_size = 2000000000")

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:  # the last: in SQLite's own message
            raise self.damage(error) from error

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Within the block, a value that cannot be decoded means that the file is damaged."""
        try:
            yield
        except IelmError:
            raise
        except (sqlite3.Error, zlib.error, ValueError, TypeError, LookupError) as error:
            raise self.damage(error) from error

    def damage(self, cause: object) -> InputError:
        cause = " ".join(str(cause).split())[:100]
        return InputError(f"{self._path} is damaged, and must be built again: {cause}")
