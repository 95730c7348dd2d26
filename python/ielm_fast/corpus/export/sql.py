"""Puts names and paths into SQL as text, never as code."""

import re
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def parquet_files(paths: Sequence[object]) -> str:
    """DuckDB reads each path as a pattern, and folders named `key=value` as columns."""
    exact = (re.sub(r"[*?[]", r"[\g<0>]", str(path)) for path in paths)
    return f"read_parquet([{', '.join(map(literal, exact))}], hive_partitioning = false)"


def columns(database: DuckDBPyConnection, view: str) -> dict[str, str]:
    """Each column's type."""
    return {row[0]: row[1] for row in database.execute(f"DESCRIBE {view}").fetchall()}


def copy(database: DuckDBPyConnection, query: str, options: str, path: Path) -> Path:
    database.execute(f"COPY ({query}) TO {literal(path)} ({options})")
    return path


def count(database: DuckDBPyConnection, query: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {query}").fetchall()[0][0])
