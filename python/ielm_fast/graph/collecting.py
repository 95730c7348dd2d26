"""Gathers the files of a graph: from a stream of results, or again from stored results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.graph.rows import Linking, Stored, Writer
from ielm_fast.io.formats import RECORD
from ielm_fast.io.writers import parquet
from ielm_fast.records import Document, Span, Triple
from ielm_fast.runtime.results import ResultChunk

if TYPE_CHECKING:
    from ielm_fast.extractor import Extractor

_PLACE = ["source", "doc_id", "sentence_index", "sentence_start", "sentence"]
_LONGEST_GAP = 1 << 20  # characters with no result; what follows a longer one is read by itself


def has_claims(signature: Mapping[str, Any]) -> bool:
    """Whether such an extractor's own results are the edges, as schema facts and `paper`'s are."""
    return "schema" in signature or signature.get("preset") == "paper"


def collect(
    chunks: Iterable[ResultChunk],
    signature: Mapping[str, Any],
    folder: Path,
    link: Linking | None = None,
    kept: Sequence[str] = (),
) -> Stored:
    """`chunks` come from a pipeline's `with_graph`, and `signature` is that pipeline's."""
    sentences, results, remaining = (
        folder / "graph.parquet",
        folder / "results.parquet",
        iter(chunks),
    )
    with ThreadPoolExecutor(1) as beside, Writer(str(sentences), kept) as writer:
        beside.submit(_prepare)  # what fails here fails again where it is needed
        if not has_claims(signature) or not (first := next(remaining, None)):
            for _ in writer.passing(remaining):
                pass
            return Stored([str(sentences)], (), link)
        with results.open("wb") as file:
            parquet.write(writer.passing(chain([first], remaining)), file, first.record, kept)
    return Stored([str(sentences)], [str(results)], link)


def _prepare() -> None:
    from ielm_fast.graph import views

    views.prepare()


class _Text(str):
    """A document's stored sentences, each where it stood."""

    spans: list[Span]


@cache
def _extractor() -> "Extractor":
    from ielm_fast.extractor import Extractor

    extractor = Extractor().with_graph()
    extractor.split = lambda text: text.spans  # type: ignore[attr-defined]
    return extractor


def analyse_again(results: IO[bytes], file: IO[bytes]) -> None:
    """Writes the graph's rows for the sentences of a Parquet file of results."""
    stored = pq.ParquetFile(results)
    names = stored.schema_arrow.names
    own = {field.name for field in fields(Triple)}
    kept = [name for name in names if name not in own] if "relation" in names else []
    numbers: list[int] = []  # of the sentences that have been handed on and not yet written
    rows = (
        row for batch in stored.iter_batches(columns=[*_PLACE, *kept]) for row in batch.to_pylist()
    )
    with Writer(file, kept) as writer:
        for chunk in _extractor().stream(_documents(rows, kept, numbers)):
            assert chunk.graph
            batch = writer.batch_of(chunk.graph)
            place = batch.schema.get_field_index("sentence_index")
            column = pa.array(numbers[: len(batch)], pa.int64())
            writer.write(batch.set_column(place, batch.field(place), column))
            del numbers[: len(batch)]


def _documents(
    rows: Iterable[dict[str, Any]], kept: Sequence[str], numbers: list[int]
) -> Iterator[Document]:
    sentences: list[dict[str, Any]] = []
    for row in chain(rows, [None]):
        if sentences:
            last = sentences[-1]
            if row == last:  # another result of the same sentence
                continue
            gap = (
                row["sentence_start"] - last["sentence_start"] - len(last["sentence"])
                if row
                else -1
            )
            same = row and all(row.get(name) == last.get(name) for name in (*_PLACE[:2], RECORD))
            if not (same and 0 <= gap <= _LONGEST_GAP):
                numbers += [sentence["sentence_index"] for sentence in sentences]
                yield _document(sentences, kept)
                sentences = []
        sentences += [row] if row else []


def _document(sentences: list[dict[str, Any]], kept: Sequence[str]) -> Document:
    first, parts, spans, end = sentences[0], [], [], 0
    for sentence in sentences:
        start = sentence["sentence_start"] - first["sentence_start"]
        parts += [" " * (start - end), sentence["sentence"]]
        spans.append((start, end := start + len(sentence["sentence"])))
    text = _Text("".join(parts))
    text.spans = spans
    values = {name: first[name] for name in kept}
    return Document(
        text,
        first["doc_id"],
        first["source"],
        values,
        first["sentence_start"],
        title=values.get("title"),
    )
