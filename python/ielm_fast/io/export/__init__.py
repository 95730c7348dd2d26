"""Reduces Parquet files of results to one output with DuckDB, out of core."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from ielm_fast.errors import SettingsError
from ielm_fast.io import formats, sql
from ielm_fast.io.export.reduction import Reduction, Removed, reduce
from ielm_fast.runtime.files import is_stream

__all__ = ["Reduction", "Removed", "export_files", "exporting"]


def export_files(
    paths: Sequence[str],
    target: Path,
    format: str,
    reduction: Reduction,
    remote: Any = None,
) -> Removed:
    """`remote` is the fsspec file system of the `paths`, where they are not on a local disk."""
    with exporting(target, format, remote) as (database, scratch):
        urls = [remote.unstrip_protocol(path) for path in paths] if remote else paths
        return reduce(database, urls, reduction, scratch)


@contextmanager
def exporting(
    target: Path, format: str, remote: Any = None
) -> Iterator[tuple[DuckDBPyConnection, Path]]:
    """A database and its scratch folder. The views that the block defines are then written."""
    if format not in (known := formats.exported()):
        raise SettingsError(f"an export's format is one of {', '.join(known)}, not {format}")
    write = formats.writer(str(formats.FORMATS[format].export))
    # Beside the output, since the system's temporary folder is often small, or held in memory.
    near = None if is_stream(target) else target.parent
    with sql.database("the export", near, gigabytes=1) as (database, scratch):
        if remote:
            database.register_filesystem(remote)
        yield database, scratch
        write(database, scratch, target)
