"""What a pipeline gives: the results of a run of documents, as columns or as objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ielm_fast._core import Table
from ielm_fast.records import Document, Span
from ielm_fast.runtime.columns import kind_of, table_of

Tally = tuple[int, int, int, int]
"""A passage's sentences, those in another language, those that failed, and its results."""


class Passage(NamedTuple):
    """Consecutive sentences of a document. A long document is read as several passages."""

    document: Document
    spans: list[Span]  # in the document's text
    first: int  # the number of its first sentence
    last: bool  # it ends the document


@dataclass
class Counts:
    """What an extractor has seen so far, in sentences."""

    sentences: int = 0
    other_language: int = 0  # passed over: the default model reads English only
    failed: int = 0  # the model's attention for them was not finite


class GraphRows(NamedTuple):
    """The sentences of whole documents, with their entities and edges."""

    table: Table
    documents: list[tuple[Document, int]]  # each with its number of rows


class ResultChunk:
    """The results of some passages, in order. `record` is their dataclass.

    It is made from either a table or a list, and makes the other only when asked.
    """

    graph: GraphRows | None = (
        None  # from a pipeline's `with_graph`, for the documents that end here
    )

    def __init__(
        self,
        record: type,
        passages: Sequence[Passage],
        tallies: Sequence[Tally],
        results: Table | list[Any],
    ) -> None:
        self.record, self.passages, self.tallies = record, passages, tallies
        self._results = results
        self.counts = Counts(*list(map(sum, zip(*tallies, strict=True)))[:3])

    @cached_property
    def table(self) -> Table:
        results = self._results
        return results if isinstance(results, Table) else table_of(self.record, results)

    @cached_property
    def rows(self) -> list[Any]:
        results = self._results
        return results.objects(kind_of(self.record)) if isinstance(results, Table) else results

    def by_passage(self) -> Iterator[tuple[Passage, list[Any]]]:
        rows, end = self.rows, 0
        for passage, tally in zip(self.passages, self.tallies, strict=True):
            yield passage, rows[end : (end := end + tally[3])]

    def with_kept(self, names: Sequence[str]) -> Table:
        """The table, with a text column for each of these fields of the documents."""
        table = self.table
        for name in names:
            values = (passage.document.kept.get(name) for passage in self.passages)
            table = table.with_text(name, zip(values, (t[3] for t in self.tallies), strict=True))
        return table
