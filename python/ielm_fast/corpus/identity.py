"""Tells a moved input from a different one, by its content. When in doubt, nothing is replaced."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ielm_fast.corpus.inputs import Inputs, digest_of
from ielm_fast.corpus.manifest import Manifest, Stamp
from ielm_fast.io.readers.sources import RUN_MARKER, Source


def identify(manifest: Manifest, found: Inputs, folder: str) -> dict[str, str]:
    """Gives the inputs their digests and their names in the run, which now lies in `folder`.

    Returns the new name of each known file that has moved.
    """
    found.name_from(manifest.root)
    found.add_digests(manifest.files)
    _add_old_digests(manifest)
    known = manifest.files
    if known and known.keys().isdisjoint(file.name for file in found.all):
        root = _root_beside(manifest, found, folder) or _root_by_content(known, found)
        manifest.root = root or manifest.root
        found.name_from(manifest.root)
    manifest.folder = folder
    return _moves(known, found)


def _add_old_digests(manifest: Manifest) -> None:
    """For a run of format 1 or 2: of each file that still has the size and time that it stored."""
    for unit in manifest.units:
        for name, stamp in unit.files.items():
            if stamp.digest:
                continue
            with suppress(OSError):
                status = (path := Path(manifest.root, name)).stat()
                if (status.st_size, status.st_mtime_ns) == stamp[:2]:
                    unit.files[name] = stamp._replace(digest=digest_of(path))


def _root_beside(manifest: Manifest, found: Inputs, folder: str) -> str | None:
    """Where the root now is, if a project was copied or moved with its run inside."""
    if not (folder and manifest.folder) or folder == manifest.folder:
        return None
    root = os.path.normpath(Path(folder, os.path.relpath(manifest.root, manifest.folder)))
    known, now = manifest.files, _digests(found, root)
    same_names = known.keys() & now.keys()
    # Equal names alone will do only for a copy, whose original keeps the old results.
    copied = Path(manifest.folder, RUN_MARKER).exists()
    return root if any(copied or known[name].digest == now[name] for name in same_names) else None


def _root_by_content(known: Mapping[str, Stamp], found: Inputs) -> str | None:
    """A folder that holds every known file, unchanged and under its own name."""
    name, stamp = max(known.items(), key=lambda item: item[1].size)
    parts = PurePosixPath(name).parts
    for file in found.readable.values():
        if file.stamp.digest == stamp.digest and file.path.parts[-len(parts) :] == parts:
            root = os.path.normpath(file.path.parents[len(parts) - 1])
            now = _digests(found, root)
            return root if all(now.get(n) == own.digest for n, own in known.items()) else None
    return None


def _digests(found: Inputs, root: str) -> dict[str, str]:
    return {file.name_from(root): file.stamp.digest for file in found.readable.values()}


def _moves(known: Mapping[str, Stamp], found: Inputs) -> dict[str, str]:
    """Pairs the known files that have left their names with inputs of the same content."""
    now, unread = found.readable, {broken.source for broken in found.unread}
    settled = {n for n in known.keys() & now.keys() if known[n].digest == now[n].stamp.digest}
    leaving = [name for name in known if name not in settled and name not in unread]
    arriving = [name for name in now if name not in settled]
    moves: dict[str, str] = {}
    for by_name in (True, False):  # among equal files, those of equal names go together
        taken, waiting = set(moves.values()), defaultdict(list)
        for name in reversed(arriving):
            if name not in taken:
                waiting[_key(name, now[name].stamp, by_name)].append(name)
        for name in leaving:
            if name in moves or not (equal := waiting.get(_key(name, known[name], by_name))):
                continue
            # A file that is still in its place has not become one of another name.
            if by_name or name in now or not os.path.lexists(Path(found.root, name)):
                moves[name] = equal.pop()
    return moves


def _key(name: str, stamp: Stamp, by_name: bool) -> tuple[object, ...]:
    """The same bytes under another extension give other results."""
    source = Source(name, None)
    return stamp.digest, source.format, source.compressed, by_name and Path(name).name
