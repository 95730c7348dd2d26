"""A shard: the results of some consecutive records, in one Parquet file with its own report."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.corpus.stage import Stage
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError
from ielm_fast.graph.rows import Writer
from ielm_fast.io import rows
from ielm_fast.io.formats import RECORD
from ielm_fast.io.readers.reader import documents
from ielm_fast.io.readers.records import Broken, Record
from ielm_fast.io.writers import parquet
from ielm_fast.runtime.results import ResultChunk

FOLDER, GRAPH_FOLDER = "shards", "graph"
REPORT = "ielm"


def shard_name(unit: int, index: int) -> str:
    return f"{unit:07d}-{index:07d}.parquet"


@dataclass
class Shard:
    name: str
    records: list[Record | Broken]


@dataclass
class Report:
    """Counts for each source, and the records that were set aside."""

    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    broken: list[Broken] = field(default_factory=list)

    def set_aside(self, broken: Broken) -> None:
        self.broken.append(broken)
        self.counts[broken.source]["failed"] += 1

    @property
    def total(self) -> Counter[str]:
        return sum(self.counts.values(), Counter())


class ShardWorker:
    """The one routine that every executor runs."""

    def __init__(self, stage: Stage, url: str, kept: Sequence[str]) -> None:
        self._processor, self._kept = stage.load().with_graph(), [*kept, RECORD]
        self._store, self._schema = Store(url), rows.schema(stage.record, self._kept)

    def signature(self) -> dict[str, Any]:
        return self._processor.signature

    def run(self, shard: Shard) -> Counter[str]:
        report = Report()
        # The graph's file is in place first, so a shard that is there has one.
        with (
            self._store.writing(f"{FOLDER}/{shard.name}") as file,
            parquet.writer(file, self._schema) as writer,
            self._store.writing(f"{GRAPH_FOLDER}/{shard.name}") as graph_file,
            Writer(graph_file, self._kept) as graph,
        ):
            for table in rows.row_groups(graph.passing(self._chunks(shard, report)), self._kept):
                writer.write_table(table)
            writer.add_key_value_metadata({REPORT: json.dumps(vars(report))})
        return report.total

    def rehearse(self, shard: Shard) -> None:
        """Does the work and keeps nothing, to see whether these records bring a worker down."""
        for _ in self._chunks(shard, Report()):
            pass

    def _chunks(self, shard: Shard, report: Report) -> Iterator[ResultChunk]:
        chunks = self._processor.stream(documents(map(_numbered, shard.records), report.set_aside))
        return _counted(chunks, report)


def _counted(chunks: Iterable[ResultChunk], report: Report) -> Iterator[ResultChunk]:
    """Adds each chunk to the report as it passes."""
    in_all = foreign_in_all = 0  # of the present document
    for chunk in chunks:
        for passage, tally in zip(chunk.passages, chunk.tallies, strict=True):
            document, (sentences, foreign, failed, found) = passage.document, tally
            assert document.source is not None
            counts = report.counts[document.source]
            counts["sentences"] += sentences
            counts["rows"] += found
            counts["passed_over"] += foreign
            in_all, foreign_in_all = in_all + sentences, foreign_in_all + foreign
            if failed:
                cause = f"the model's attention was not finite for a sentence of {document.id}"
                report.set_aside(Broken(document.source, None, cause))
            if passage.last:
                if document.offset == 0:  # the first part speaks for a long document
                    outcome = "other_language" if 2 * foreign_in_all > in_all else "extracted"
                    counts[outcome if in_all else "empty"] += 1
                in_all = foreign_in_all = 0
        yield chunk


def _numbered(record: Record | Broken) -> Record | Broken:
    if isinstance(record, Broken):
        return record
    return replace(record, kept=record.kept | {RECORD: str(record.line)})


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, KeyError, OSError) as error:
        if getattr(error, "errno", None):  # the system's own failure, and no fault of the file
            raise
        raise InputError(
            f"the shard {name} is damaged: delete it and run again ({error})"
        ) from error


def read_report(store: Store, name: str) -> Report:
    with reading(name), store.open(f"{FOLDER}/{name}") as file:
        stored = json.loads((pq.read_metadata(file).metadata or {})[REPORT.encode()])
    counts = {source: Counter(own) for source, own in stored["counts"].items()}
    return Report(defaultdict(Counter, counts), [Broken(*item) for item in stored["broken"]])
