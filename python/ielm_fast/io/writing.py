"""Writes a stream of results to a file or to standard output."""

import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast.errors import SettingsError
from ielm_fast.io import rows
from ielm_fast.runtime.files import replacing
from ielm_fast.scoring.tuples import Extraction

if TYPE_CHECKING:
    from ielm_fast.runtime.pipeline import Piece

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")  # a terminal would act on these


def write(
    pieces: Iterable["Piece"], format: str, target: Path | None, record: type, kept: Sequence[str]
) -> None:
    if format not in _LINES:
        _export(pieces, format, target, record, kept)
        return
    with replacing(target) if target else nullcontext(sys.stdout.buffer) as file:
        if format == "table":
            file.write(_table_row("subject", "relation", "object", "conf.", "").encode())
        for piece in pieces:
            file.write(_LINES[format](piece))
        file.flush()


def _carb(piece: "Piece") -> bytes:
    return "".join(Extraction.of(triple).line() for triple in piece.rows).encode()


def _table(piece: "Piece") -> bytes:
    return "".join(_table_row(*row.cells()) for row in piece.rows).encode()


def _table_row(*cells: str) -> str:
    subject, relation, object_, confidence, notes = (_CONTROL.sub(" ", cell) for cell in cells)
    return f"{confidence:5}  {subject:24}  {relation:20}  {object_:24}  {notes}".rstrip() + "\n"


_LINES: dict[str, Callable[[Any], bytes]] = {
    "jsonl": lambda piece: rows.json_lines(piece.rows, piece.document.kept),
    "carb": _carb,
    "table": _table,
}


def _export(
    pieces: Iterable["Piece"], format: str, target: Path | None, record: type, kept: Sequence[str]
) -> None:
    """The other formats are a corpus export of one shard."""
    import pyarrow.parquet as pq

    from ielm_fast.io.export import Reduction, export_files

    if target is None and format == "neo4j":
        raise SettingsError("the neo4j format is a folder: name it with -o")
    schema = rows.schema(record, kept)
    with tempfile.TemporaryDirectory(prefix="ielm-") as scratch:
        shard, output = Path(scratch, "shard.parquet"), target or Path(scratch, "output")
        with pq.ParquetWriter(shard, schema) as writer:
            for table in rows.tables(map(_LINES["jsonl"], pieces), schema):
                writer.write_table(table)
        export_files([str(shard)], output, format, Reduction())
        if target is None:
            with output.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
