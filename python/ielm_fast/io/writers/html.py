"""Writes the view `results` as a page."""

from dataclasses import fields
from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.errors import SettingsError
from ielm_fast.io import sql, view
from ielm_fast.records import Qualifier, Triple
from ielm_fast.runtime.files import replacing


def html(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    if "relation" not in sql.columns(database, "results"):
        raise SettingsError("a page shows triples; write facts in another format")
    names = ", ".join(sql.name(field.name) for field in fields(Triple))
    found = database.execute(
        f"SELECT {names} FROM results LIMIT {view.MOST_TRIPLES + 1}"
    ).fetchall()
    triples = [Triple(*row) for row in found]
    for triple in triples:
        triple.qualifiers = [Qualifier(**stored) for stored in triple.qualifiers]  # type: ignore[arg-type]
    with replacing(target) as file:
        file.write(view.page(triples).encode())
