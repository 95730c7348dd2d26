"""Reduces shards to one file with DuckDB, out of core."""

import os
from collections.abc import Sequence
from pathlib import Path

from ielm_fast.corpus import shards, summary
from ielm_fast.corpus.export.reduction import Reduction, Removed, reduce
from ielm_fast.corpus.manifest import Manifest, State
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError, SettingsError
from ielm_fast.io import sql
from ielm_fast.io.formats import format_of
from ielm_fast.io.readers.sources import RUN_MARKER, Source, protect
from ielm_fast.io.writers import graphs, tables

__all__ = ["Reduction", "Removed", "export", "export_files", "finished_shards"]

_OWN = (shards.FOLDER, RUN_MARKER, summary.FAILURES, summary.CACHE)
_WRITERS = {
    "jsonl": tables.jsonl,
    "csv": tables.csv,
    "parquet": tables.parquet,
    "html": tables.html,
    "nt": graphs.ntriples,
    "graphml": graphs.graphml,
    "neo4j": graphs.neo4j,
}


def export(
    run: str | os.PathLike[str],
    output: str | os.PathLike[str],
    reduction: Reduction = Reduction(),  # noqa: B008 (immutable)
    *,
    format: str | None = None,
    partial: bool = False,
) -> Removed:
    """Writes a run's results. The format is by default that of the output's extension."""
    store, target = Store(run), Path(output)
    manifest = _manifest(store)
    resolved = target.resolve()
    protect(
        (Source(n, Path(manifest.root, n)) for unit in manifest.units for n in unit.files), target
    )
    if store.local and any(
        resolved.is_relative_to(Path(store.path(name)).resolve()) for name in _OWN
    ):
        raise InputError(f"{output} is a part of the run, and would be overwritten")
    names = finished_shards(store, partial)
    return export_files(names, target, format or format_of(target), reduction, store)


def _manifest(store: Store) -> Manifest:
    if (manifest := Manifest.read(store)) is None:
        raise InputError(f"{store.url} is not the folder of a corpus run")
    return manifest


def finished_shards(store: Store, partial: bool = False) -> list[str]:
    """The paths of a run's shards. The run must be finished, unless `partial`."""
    manifest, state, run = _manifest(store), State(store), f"the run in {store.url}"
    if any(unit.stale for unit in manifest.units):
        raise InputError(f"{run} was stopped while removing old results: run it again")
    if not partial and not all(map(state.finished, manifest.units)):
        raise InputError(f"{run} is not finished: run it again, or give --partial")
    names = [store.path(f"{shards.FOLDER}/{name}") for name in state.all_shards(manifest)]
    if not names:
        raise InputError(f"{run} has no results")
    return names


def export_files(
    paths: Sequence[str],
    target: Path,
    format: str,
    reduction: Reduction,
    store: Store | None = None,
) -> Removed:
    if format not in _WRITERS:
        raise SettingsError(f"an export's format is one of {', '.join(_WRITERS)}, not {format}")
    # Beside the output, since the system's temporary folder is often small, or held in memory.
    near = target.parent if not target.exists() or target.is_file() or target.is_dir() else None
    with sql.database("the export", near, gigabytes=1) as (database, scratch):
        if store and not store.local:
            database.register_filesystem(store.files)
            paths = [store.files.unstrip_protocol(path) for path in paths]
        removed = reduce(database, paths, reduction, scratch)
        _WRITERS[format](database, scratch, target)
    return removed
