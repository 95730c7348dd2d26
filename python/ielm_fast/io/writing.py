"""Writes a stream of results to a file or to standard output."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ielm_fast.io import formats, rows
from ielm_fast.runtime.files import replacing

if TYPE_CHECKING:
    from ielm_fast.runtime.pipeline import Piece


def write(
    pieces: Iterable["Piece"], format: str, target: Path | None, record: type, kept: Sequence[str]
) -> None:
    if (stream := formats.FORMATS[format].stream) is None:
        _export(pieces, format, target, record, kept)
        return
    with replacing(target) if target else nullcontext(sys.stdout.buffer) as file:
        formats.writer(stream)(pieces, file)
        file.flush()


def _export(
    pieces: Iterable["Piece"], format: str, target: Path | None, record: type, kept: Sequence[str]
) -> None:
    """The other formats are a corpus export of one shard."""
    import pyarrow.parquet as pq

    from ielm_fast.io.export import Reduction, export_files

    schema = rows.schema(record, kept)
    with tempfile.TemporaryDirectory(prefix="ielm-") as scratch:
        shard, output = Path(scratch, "shard.parquet"), target or Path(scratch, "output")
        with pq.ParquetWriter(shard, schema) as writer:
            lines = (rows.json_lines(piece.rows, piece.document.kept) for piece in pieces)
            for table in rows.tables(lines, schema):
                writer.write_table(table)
        export_files([str(shard)], output, format, Reduction())
        if target is None:
            with output.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
