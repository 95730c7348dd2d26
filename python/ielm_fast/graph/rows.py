"""The Parquet files of sentences, with their entities and edges, that a graph is made from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.entities.sentence_rows import SentenceRow
from ielm_fast.errors import InputError
from ielm_fast.io.formats import RECORD
from ielm_fast.io.rows import schema
from ielm_fast.runtime.results import GraphRows, ResultChunk

FORMAT = 1
_FORMAT_KEY = b"ielm-graph"
_ROW_GROUP = 5_000
_REPEATED = [
    *("document", "doc_id", "source", "title", "edges.list.element.modality"),
    *(f"entities.list.element.{name}" for name in ("type", "kind")),
]

SCHEMA = schema(SentenceRow)
KEPT = "kept:"  # before the name of each kept field's column


class Link(NamedTuple):
    """An entity of a knowledge base."""

    id: str
    label: str
    type: str | None


Linking = Callable[[Sequence[str], str, str, int], Link | None]
"""Takes an entity's names, its type, its document's text, and where that first mentions it."""


@dataclass(frozen=True)
class Stored:
    """The Parquet files that a graph is made from."""

    sentences: Sequence[str]
    results: Sequence[str] = ()  # schema facts or `paper` triples, which then are the edges
    link: Linking | None = None
    remote: Any = None  # the fsspec file system of the paths that are URLs


def edge_column(kept: str) -> str:
    """The name of a kept field among an edge's own columns."""
    taken = ("id", "status", "label", "document", "time", "object_date", "relation", "qualifiers")
    return f"kept_{kept}" if kept.lower() in (*taken, "negated", "modality") else kept


class Writer:
    """Writes sentences to a Parquet file, in row groups of a good size."""

    def __init__(self, file: IO[bytes] | str, kept: Sequence[str] = ()) -> None:
        self._kept = [name for name in kept if name != RECORD]
        self.schema = schema(SentenceRow, [KEPT + name for name in self._kept])
        self._writer = pq.ParquetWriter(
            file,
            self.schema.with_metadata({_FORMAT_KEY: str(FORMAT)}),
            compression="zstd",
            use_dictionary=_REPEATED,
            write_statistics=False,
        )
        self._waiting: list[pa.RecordBatch] = []
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._writer:
            self._flush()

    def batch_of(self, rows: GraphRows) -> pa.RecordBatch:
        table = rows.table
        for name in self._kept:
            values = ((document.kept.get(name), size) for document, size in rows.documents)
            table = table.with_text(KEPT + name, values)
        return pa.record_batch(table)

    def passing(self, chunks: Iterable[ResultChunk]) -> Iterator[ResultChunk]:
        """The same chunks, whose rows for the graph are written on the way."""
        for chunk in chunks:
            if chunk.graph:
                self.write(self.batch_of(chunk.graph))
            yield chunk

    def write(self, batch: pa.RecordBatch) -> None:
        self._waiting.append(batch)
        self._count += batch.num_rows
        if self._count >= _ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        if self._count:
            self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._count = [], 0


def check_format(file: IO[bytes], name: str) -> None:
    try:
        found = pq.read_schema(file).metadata[_FORMAT_KEY].decode()
    except (pa.ArrowException, KeyError, TypeError, OSError) as error:
        raise InputError(f"{name} is damaged: delete it, and it will be made again") from error
    if found != str(FORMAT):
        raise InputError(f"{name} has graph format {found}, and this version reads {FORMAT}")
