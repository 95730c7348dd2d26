"""A run's files for the graph: one beside each shard, and the cached index."""

import hashlib
import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ielm_fast.corpus.manifest import Manifest
from ielm_fast.corpus.shards import FOLDER as SHARDS
from ielm_fast.corpus.shards import GRAPH_FOLDER as FOLDER
from ielm_fast.corpus.shards import reading
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError
from ielm_fast.graph import index
from ielm_fast.graph.rows import Linking, Stored, check_format
from ielm_fast.version import __version__

_KB, _INDEX = f"{FOLDER}/kb.json", "index-"
_KB_FORMAT = 1


@contextmanager
def stored(store: Store, shards: Sequence[str], link: Linking | None) -> Iterator[Stored]:
    """The files of these shards' graph. One that is missing is made from its shard's sentences."""
    from ielm_fast.graph import collecting

    def url(home: Store, path: str) -> str:
        return path if home.local else home.files.unstrip_protocol(path)

    present = set(store.names(FOLDER))
    paths: list[str] = []
    with tempfile.TemporaryDirectory(prefix="ielm-") as scratch:
        spare = store if writable(store) else Store(scratch)
        for name in map(posixpath.basename, shards):
            home, own = store if name in present else spare, f"{FOLDER}/{name}"
            if name not in present:
                with (
                    reading(name),
                    store.open(f"{SHARDS}/{name}") as shard,
                    home.writing(own) as file,
                ):
                    collecting.analyse_again(shard, file)
            elif not paths or store.local:
                with store.open(own) as file:
                    check_format(file, store.path(own))
            paths.append(url(home, home.path(own)))
        manifest = Manifest.read(store)
        assert manifest
        results = [url(store, path) for path in shards] * collecting.has_claims(manifest.signature)
        yield Stored(paths, results, link, None if store.local else store.files)


def default_kb(store: Store) -> str | None:
    """The knowledge base that the run was last given."""
    found = store.read_json(_KB)
    if found is None:
        return None
    version = found.get("format") if isinstance(found, dict) else None
    if version not in (None, _KB_FORMAT):
        raise InputError(
            f"{store.path(_KB)} has format {version}, and this version reads {_KB_FORMAT}"
        )
    if version is None or not isinstance(path := found.get("path"), str):
        raise InputError(f"{store.path(_KB)} is damaged: delete it, and give --kb again")
    return str(Path(store.root, path).resolve()) if store.local else path


def set_default_kb(store: Store, kb: str) -> None:
    """The path is kept from a local run, so that the two can be moved together."""
    path = os.path.realpath(kb)
    if store.local:
        with suppress(ValueError):  # on another drive
            path = Path(os.path.relpath(path, os.path.realpath(store.root))).as_posix()
    store.write_json(_KB, {"format": _KB_FORMAT, "path": path})


def index_folder(store: Store, shards: Sequence[str], kb: object) -> Path | None:
    """Where the index of these very shards belongs; None if the run cannot keep one."""
    if not store.local:
        return None
    stamps = [((found := Path(path).stat()).st_size, found.st_mtime_ns) for path in shards]
    state = [index.FORMAT, __version__, kb, [Path(path).name for path in shards], stamps]
    digest = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    folder = Path(store.path(f"{FOLDER}/{_INDEX}{digest}"))
    return folder if folder.is_dir() or writable(store) else None


def writable(store: Store) -> bool:
    folder = Path(store.path(FOLDER))
    return not store.local or os.access(folder if folder.exists() else store.root, os.W_OK)


@contextmanager
def making_index(folder: Path) -> Iterator[Path]:
    """A folder that becomes the index if the block ends well, and takes the place of older ones."""
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".ielm-", dir=folder.parent) as scratch:
        (made := Path(scratch, "index")).mkdir()
        yield made
        try:
            made.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process was quicker
                raise
    for old in folder.parent.glob(f"{_INDEX}*"):
        if old != folder:
            with suppress(OSError):
                shutil.rmtree(old)
