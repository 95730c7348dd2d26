"""Exports the shards of a run."""

import os
from pathlib import Path

from ielm_fast.corpus import editing, graphs, locks, shards, summary
from ielm_fast.corpus.manifest import ENDS, Manifest, State
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError
from ielm_fast.graph.rows import Linking
from ielm_fast.io.export import export_files
from ielm_fast.io.export.reduction import Reduction, Removed
from ielm_fast.io.formats import FORMATS, format_of
from ielm_fast.io.readers.sources import RUN_MARKER, Source, protect

__all__ = ["Reduction", "Removed", "export", "finished_shards"]

_OWN = (*editing.FOLDERS, ENDS, locks.FOLDER, RUN_MARKER, summary.FAILURES, summary.CACHE)


def export(
    run: str | os.PathLike[str],
    output: str | os.PathLike[str],
    reduction: Reduction = Reduction(),  # noqa: B008 (immutable)
    *,
    format: str | None = None,
    partial: bool = False,
    link: Linking | None = None,
) -> Removed:
    """Writes a run's results. The format is by default that of the output's extension."""
    store, target = Store(run), Path(output)
    manifest = _manifest(store)
    resolved = Path(os.path.realpath(target))
    protect((Source(name, Path(manifest.root, name)) for name in manifest.files), target)
    if store.local and any(
        resolved.is_relative_to(os.path.realpath(store.path(name))) for name in _OWN
    ):
        raise InputError(f"{output} is a part of the run, and would be overwritten")
    names = finished_shards(store, partial)
    format = format or format_of(target)
    if format in FORMATS and FORMATS[format].graph:
        from ielm_fast.graph import views

        with graphs.stored(store, names, link) as stored:
            return views.export(stored, target, format, reduction)
    return export_files(names, target, format, reduction, None if store.local else store.files)


def _manifest(store: Store) -> Manifest:
    if (manifest := Manifest.read(store)) is None:
        raise InputError(f"{store.url} is not the folder of a corpus run")
    return manifest


def finished_shards(store: Store, partial: bool = False) -> list[str]:
    """The paths of a run's shards. The run must be finished, unless `partial`."""
    manifest, state, run = _manifest(store), State(store), f"the run in {store.url}"
    if any(unit.staying is not None for unit in manifest.units):
        raise InputError(f"{run} was stopped while updating old results: run it again")
    if not partial and not all(map(state.finished, manifest.units)):
        raise InputError(f"{run} is not finished: run it again, or give --partial")
    names = [store.path(f"{shards.FOLDER}/{name}") for name in state.all_shards(manifest)]
    if not names:
        raise InputError(f"{run} has no results")
    return names
