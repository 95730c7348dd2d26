"""The table of output formats. A new format is a module in `writers` and an entry here."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ielm_fast.errors import SettingsError
from ielm_fast.records import Triple

# A column that a run keeps and no output shows: the number of each result's record in its source.
# It tells documents apart that share an id.
RECORD = "_record"


@dataclass(frozen=True)
class Format:
    """Its writers are named as `module.function`, so that their libraries load only when used.

    `stream(chunks, file, record, kept)` writes `ResultChunk`s to a binary file as they come.
    `export(database, scratch, target)` writes the views that `export.reduction` defines. It may use
    the folder `scratch`, and must leave `target` as it was if it fails.
    """

    extensions: tuple[str, ...]
    stream: str | None = None
    export: str | None = None
    folder: bool = False  # its output is a folder of files
    triples_only: bool = False
    graph: bool = False  # `export` reads the views `nodes` and `edges`, which `graph.views` defines


FORMATS = {
    "jsonl": Format((".jsonl", ".ndjson"), stream="lines.jsonl", export="tables.jsonl"),
    "csv": Format((".csv",), export="tables.csv"),
    "parquet": Format((".parquet",), stream="parquet.write", export="tables.parquet"),
    "nt": Format((".nt",), export="graphs.ntriples", graph=True),
    "graphml": Format((".graphml",), export="graphs.graphml", graph=True),
    "neo4j": Format((".neo4j",), export="graphs.neo4j", folder=True, graph=True),
    "html": Format((".html", ".htm"), export="html.html", graph=True),
    "carb": Format((".carb", ".tsv"), stream="lines.carb", triples_only=True),
    "table": Format((".txt",), stream="lines.table"),
}


def exported() -> list[str]:
    """The formats in which a corpus run can be written."""
    return [name for name, format in FORMATS.items() if format.export]


def format_of(path: Path) -> str:
    known = {extension: name for name, own in FORMATS.items() for extension in own.extensions}
    if path.suffix.lower() not in known:
        raise SettingsError(
            f"cannot tell a format from the name {path}: end it in one of "
            f"{', '.join(known)}, or give --format"
        )
    return known[path.suffix.lower()]


def check(name: str, record: type, target: Path | None) -> None:
    """Raises if the format cannot take such records, or cannot go to `target`."""
    if FORMATS[name].triples_only and record is not Triple:
        raise SettingsError(f"the {name} format is for triples; write facts in another")
    if FORMATS[name].folder and target is None:
        raise SettingsError(f"the {name} format is a folder: name it with -o")


def writer(name: str) -> Any:
    """The function that a `Format` names."""
    module, _, function = name.rpartition(".")
    return getattr(importlib.import_module(f"ielm_fast.io.writers.{module}"), function)
