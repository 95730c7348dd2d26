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
from ielm_fast.io import rows
from ielm_fast.io.formats import RECORD
from ielm_fast.io.readers.reader import documents
from ielm_fast.io.readers.records import Broken, Record

FOLDER = "shards"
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
        self._processor = stage.load()
        self._store, self._schema = Store(url), rows.schema(stage.record, [*kept, RECORD])

    def signature(self) -> dict[str, Any]:
        return self._processor.signature

    def run(self, shard: Shard) -> Counter[str]:
        report = Report()
        _write(self._store, shard.name, self._schema, self._tables(shard, report), report)
        return report.total

    def rehearse(self, shard: Shard) -> None:
        """Does the work and keeps nothing, to see whether these records bring a worker down."""
        for _ in self._tables(shard, Report()):
            pass

    def _tables(self, shard: Shard, report: Report) -> Iterator[pa.Table]:
        return rows.tables(self._lines(shard, report), self._schema)

    def _lines(self, shard: Shard, report: Report) -> Iterator[bytes]:
        sentences = foreign = 0
        records = map(_numbered, shard.records)
        for piece in self._processor.stream(documents(records, report.set_aside)):
            document = piece.document
            assert document.source is not None
            counts = report.counts[document.source]
            counts["sentences"] += piece.counts.sentences
            counts["rows"] += len(piece.rows)
            counts["passed_over"] += piece.counts.other_language
            sentences += piece.counts.sentences
            foreign += piece.counts.other_language
            if piece.counts.failed:
                cause = f"the model's attention was not finite for a sentence of {document.id}"
                report.set_aside(Broken(document.source, None, cause))
            if piece.last:
                if document.offset == 0:  # the first part speaks for a long document
                    counts[
                        "empty"
                        if not sentences
                        else "other_language"
                        if 2 * foreign > sentences
                        else "extracted"
                    ] += 1
                sentences = foreign = 0
            yield rows.json_lines(piece.rows, document.kept)


def _numbered(record: Record | Broken) -> Record | Broken:
    if isinstance(record, Broken):
        return record
    return replace(record, kept=record.kept | {RECORD: str(record.line)})


def _write(
    store: Store, name: str, schema: pa.Schema, tables: Iterable[pa.Table], report: Report
) -> None:
    with (
        store.writing(f"{FOLDER}/{name}") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        for table in tables:
            writer.write_table(table)
        writer.add_key_value_metadata({REPORT: json.dumps(vars(report))})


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
