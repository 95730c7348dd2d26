"""Opens DuckDB, and puts names and paths into its SQL as text, never as code."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from ielm_fast.errors import IelmError
from ielm_fast.runtime.columns import table_of
from ielm_fast.runtime.devices import thread_count


@contextmanager
def database(
    job: str = "the query", near: Path | None = None, gigabytes: int = 2, on_disk: bool = False
) -> Iterator[tuple[DuckDBPyConnection, Path]]:
    """A connection that spills into a scratch folder, and that folder, which is inside `near`."""
    with tempfile.TemporaryDirectory(prefix=".ielm-", dir=near) as scratch:
        config: dict[str, Any] = {
            "memory_limit": f"{gigabytes}GB",
            "temp_directory": scratch,
            "threads": min(thread_count(None), 4 * gigabytes),  # each needs its share of the memory
            "autoinstall_known_extensions": False,
        }
        try:
            path = Path(scratch, "tables.duckdb") if on_disk else ":memory:"
            with duckdb.connect(path, config=config) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield connection, Path(scratch)
        except duckdb.Error as error:
            raise IelmError(f"{job} failed: {str(error).splitlines()[0]}") from error


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def parquet_files(paths: Sequence[object]) -> str:
    """DuckDB reads each path as a pattern, and folders named `key=value` as columns."""
    exact = (re.sub(r"[*?[]", r"[\g<0>]", str(path)) for path in paths)
    options = "hive_partitioning = false, union_by_name = true"  # releases differ in their columns
    return f"read_parquet([{', '.join(map(literal, exact))}], {options})"


def columns(database: DuckDBPyConnection, view: str) -> dict[str, str]:
    """Each column's type."""
    return {row[0]: row[1] for row in database.execute(f"DESCRIBE {view}").fetchall()}


def copy(database: DuckDBPyConnection, query: str, options: str, path: Path) -> Path:
    database.execute(f"COPY ({query}) TO {literal(path)} ({options})")
    return path


def count(database: DuckDBPyConnection, query: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {query}").fetchall()[0][0])


def rows(database: DuckDBPyConnection, query: str) -> Iterator[tuple[Any, ...]]:
    """Lazily. The connection may run nothing else until they end."""
    result = database.execute(query)
    while batch := result.fetchmany(10_000):
        yield from batch


def store(
    database: DuckDBPyConnection, view: str, found: Iterable[Any], record: type, folder: Path
) -> None:
    """Defines a view of dataclasses, which go to a file in `folder` and are never all in memory."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    path, remaining = folder / f"{view}.parquet", iter(found)
    schema = pa.record_batch(table_of(record)).schema
    options = {"compression": "lz4", "use_dictionary": False, "write_statistics": False}
    with pq.ParquetWriter(path, schema, **options) as writer:
        while batch := table_of(record, islice(remaining, 50_000)):
            writer.write_batch(pa.record_batch(batch))
    database.execute(f"CREATE VIEW {view} AS FROM {parquet_files([path])}")
