"""Writes a stream of results to a file or to standard output."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ielm_fast.io import formats
from ielm_fast.runtime.files import replacing

if TYPE_CHECKING:
    from ielm_fast.runtime.results import ResultChunk


def write(
    chunks: Iterable["ResultChunk"],
    format: str,
    target: Path | None,
    record: type,
    kept: Sequence[str],
) -> None:
    if (stream := formats.FORMATS[format].stream) is None:
        _export(chunks, format, target, record, kept)
        return
    with replacing(target) if target else nullcontext(sys.stdout.buffer) as file:
        formats.writer(stream)(chunks, file, record, kept)
        file.flush()


def _export(
    chunks: Iterable["ResultChunk"],
    format: str,
    target: Path | None,
    record: type,
    kept: Sequence[str],
) -> None:
    """The other formats are a corpus export of one shard."""
    from ielm_fast.io.export import Reduction, export_files
    from ielm_fast.io.writers.parquet import write as write_parquet

    with staging(target) as (scratch, output):
        with (shard := scratch / "shard.parquet").open("wb") as file:
            write_parquet(chunks, file, record, kept)
        export_files([str(shard)], output, format, Reduction())


@contextmanager
def staging(target: Path | None) -> Iterator[tuple[Path, Path]]:
    """A scratch folder, and the path to export to. With no target, that then goes to the screen."""
    with tempfile.TemporaryDirectory(prefix="ielm-") as scratch:
        yield Path(scratch), (output := target or Path(scratch, "output"))
        if target is None:
            with output.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
