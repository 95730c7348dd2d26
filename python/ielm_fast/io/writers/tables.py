"""Writes the view `results` as a table."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.io import sql
from ielm_fast.runtime.files import put_in_place


def jsonl(database: DuckDBPyConnection, scratch: Path, target: Path) -> None:
    put_in_place(sql.copy(database, "FROM results", "FORMAT json", scratch / "out"), target)


def parquet(database: DuckDBPyConnection, scratch: Path, target: Path) -> None:
    options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE 30000"
    put_in_place(sql.copy(database, "FROM results", options, scratch / "out"), target)


def csv(database: DuckDBPyConnection, scratch: Path, target: Path) -> None:
    """Lists become JSON. What a spreadsheet would run as a formula gets an apostrophe first."""
    cells = []
    for column, kind in sql.columns(database, "results").items():
        value = name = sql.name(column)
        if kind.endswith("[]"):
            value = f"to_json({name})"
        elif kind == "VARCHAR":
            value = (
                f"CASE WHEN regexp_matches({name}, '^(\\s*[-=+@]|[\\t\\r])') "
                f"THEN '''' || {name} ELSE {name} END"
            )
        cells.append(f"{value} AS {name}")
    query = f"SELECT {', '.join(cells)} FROM results"
    put_in_place(sql.copy(database, query, "FORMAT csv, HEADER", scratch / "out"), target)
