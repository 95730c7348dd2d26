"""Texts or a run in, a graph of entities out."""

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from ielm_fast.errors import InputError, SettingsError, require_extra
from ielm_fast.graph import queries
from ielm_fast.graph.answers import Edge, Passage, Profile
from ielm_fast.graph.index import Index
from ielm_fast.graph.rows import Linking, Stored
from ielm_fast.io import formats
from ielm_fast.records import Document

if TYPE_CHECKING:
    import networkx

    from ielm_fast.runtime.pipeline import Pipeline

Folder = str | os.PathLike[str]


class Graph:
    """Entities, and what the texts say of them. Make one with `from_texts` or `from_run`.

    The first question builds an index on disk, which a run keeps. Threads may share a graph.
    """

    def __init__(
        self,
        stored: Callable[[], AbstractContextManager[Stored]],
        cache: Path | None = None,
        scratch: "_Scratch | None" = None,
    ) -> None:
        self._stored, self._cache, self._scratch = stored, cache, scratch
        self._opened: Index | None = None
        self._lock = threading.Lock()

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | Document],
        *,
        kb: Folder | None = None,
        extractor: "Pipeline[Any, Any] | None" = None,
        **settings: Any,
    ) -> Self:
        """The keywords are those of `Extractor`, unless one is given; a `FactExtractor` will do."""
        from ielm_fast.extractor import Extractor
        from ielm_fast.graph.collecting import collect

        if extractor and settings:
            raise SettingsError("give an extractor or its settings, not both")
        link, scratch = _linking(kb), _Scratch()
        pipeline = (extractor or Extractor(**settings)).with_graph()
        stored = collect(pipeline.stream(texts), pipeline.signature, Path(scratch.name), link)
        return cls(lambda: nullcontext(stored), scratch=scratch)

    @classmethod
    def from_run(cls, run: Folder, *, kb: Folder | None = None, partial: bool = False) -> Self:
        """The graph of a corpus run. It must be finished, unless `partial`."""
        from ielm_fast.corpus import graphs
        from ielm_fast.corpus.export import finished_shards
        from ielm_fast.corpus.store import Store

        store = Store(run)
        shards, kb = finished_shards(store, partial), kb or graphs.default_kb(store)
        stamp = kb and sorted((p.name, p.stat().st_mtime_ns) for p in Path(kb).glob("*"))
        cache = graphs.index_folder(store, shards, stamp)
        return cls(lambda: graphs.stored(store, shards, _linking(kb)), cache)

    def show(self, name: str, limit: int = 100) -> Profile:
        """The entity with this name or id, and its edges in the order of the texts.

        A name that is unknown, or that several entities share, raises `UnknownNameError`.
        """
        return queries.show(self._index(), name, limit)

    def path(
        self, start: str, end: str, *, hops: int = 6, limit: int = 3, hedged: bool = False
    ) -> list[list[Edge]]:
        """The shortest chains between two entities. They are plain facts, unless `hedged`."""
        return queries.path(self._index(), start, end, hops, limit, hedged)

    def search(self, question: str, documents: int = 10) -> list[Passage]:
        """The passages most likely to answer a question, the best first."""
        return queries.passages(self._index(), question, documents)

    def to_arrow(self) -> tuple[pa.Table, pa.Table]:
        """The nodes and the edges. An edge's `subject` and `object` are the `id`s of nodes."""
        from ielm_fast.graph import views

        with self._stored() as stored, views.opened(stored) as (database, _):
            return database.table("nodes").to_arrow_table(), database.table(
                "edges"
            ).to_arrow_table()

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """With the columns of `to_arrow` as attributes."""
        require_extra("networkx", "to_networkx", "networkx")
        import networkx

        nodes, edges = (table.to_pylist() for table in self.to_arrow())
        graph = networkx.MultiDiGraph()
        graph.add_nodes_from((node.pop("id"), node) for node in nodes)
        graph.add_edges_from((edge.pop("subject"), edge.pop("object"), edge) for edge in edges)
        return graph

    def write(self, path: Folder, format: str | None = None) -> None:
        """Writes a graph format, by default that of the path's extension."""
        from ielm_fast.graph import views

        format = format or formats.format_of(Path(path))
        if format not in (known := [name for name, own in formats.FORMATS.items() if own.graph]):
            raise SettingsError(f"a graph's format is one of {', '.join(known)}, not {format}")
        with self._stored() as stored:
            views.export(stored, Path(path), format)

    def _index(self) -> Index:
        with self._lock:
            if self._opened is None:
                if self._cache is None:
                    self._scratch = self._scratch or _Scratch()
                    self._cache = Path(self._scratch.name, "index")
                if not self._cache.is_dir():
                    self._build(self._cache)
                try:
                    self._opened = Index(self._cache)
                except (OSError, ValueError, EOFError) as error:
                    raise InputError(
                        f"the index {self._cache} is damaged: delete it, and it will be made again"
                    ) from error
            return self._opened

    def _build(self, folder: Path) -> None:
        from ielm_fast.corpus.graphs import making_index
        from ielm_fast.graph.indexing import build

        with self._stored() as stored, making_index(folder) as made:
            build(stored, made)


class _Scratch:
    """A temporary folder that goes when its graph does."""

    def __init__(self) -> None:
        self.name = tempfile.mkdtemp(prefix="ielm-")
        weakref.finalize(self, _remove, self.name, os.getpid())


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a process forked from it
        shutil.rmtree(folder, ignore_errors=True)


def _linking(kb: Folder | None) -> Linking | None:
    if kb is None:
        return None
    from ielm_fast.kb.graph_links import linking

    return linking(kb)
