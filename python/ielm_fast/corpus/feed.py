"""Cuts a run's inputs into shards, and keeps its workers busy with them."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from ielm_fast.corpus.inputs import Inputs
from ielm_fast.corpus.manifest import Manifest, State, Unit, mark_end
from ielm_fast.corpus.shards import Shard, shard_name
from ielm_fast.corpus.store import Store
from ielm_fast.corpus.workers import Worker, WorkerLost, run_shard
from ielm_fast.errors import IelmError
from ielm_fast.io.readers.reader import Reader
from ielm_fast.io.readers.records import Broken, Record, Unavailable

_RECORD_COST = 64  # characters, so that a shard of empty records ends too

Progress = Callable[[int, int, Counter[str]], None]
"""Takes the bytes of input read, the bytes to read, and the counts of a shard that is done."""


class _Away(Exception):
    """The system could not read a file. That says nothing of its content, so nothing is stored."""


class Feed:
    """Reads the unfinished units, and hands their missing shards to the workers."""

    def __init__(
        self,
        store: Store,
        manifest: Manifest,
        found: Inputs,
        reader: Reader,
        job: tuple[int, int],
        timeout: float,
        progress: Progress,
    ) -> None:
        self._store, self._manifest, self._reader = store, manifest, reader
        self._files = found.readable
        self._job, self._timeout, self._progress = job, timeout, progress
        self._state = State(store)
        index, count = job
        # With units to spare, a job reads only its own; otherwise all read each, and deal shards.
        self._deal_shards = len(manifest.units) < 4 * count
        self._units = [
            unit
            for unit in manifest.units
            if not self._state.finished(unit)
            and unit.files.keys() <= self._files.keys()
            and (self._deal_shards or unit.number % count == index)
        ]
        self._bytes = sum(stamp.size for unit in self._units for stamp in unit.files.values())
        self._shards = self._missing()
        # The next shard is read while the workers are busy, or a lone one would wait for it.
        self._reading = ThreadPoolExecutor(1, "ielm-reader")
        self._taking, self._counting = threading.Lock(), threading.Lock()
        self._stopped, self._empty = threading.Event(), threading.Event()
        self.done = 0
        self.interrupted = False  # a file went away, and its unit was left unfinished
        self._ahead = self._reading.submit(next, self._shards, None)

    def stop(self) -> None:
        self._stopped.set()
        self._empty.set()
        self._reading.shutdown(wait=False)

    def drive(self, worker: Worker) -> None:
        while worker.available(self._empty) and not self._stopped.is_set():
            with self._taking:
                if shard := self._ahead.result():
                    self._ahead = self._reading.submit(next, self._shards, None)
            if shard is None:
                self._empty.set()
                break
            try:
                counts = run_shard(worker, shard, self._allowance, self._stopped)
            except WorkerLost as lost:
                raise IelmError(f"the shard {shard.name} keeps failing: {lost}") from lost
            with self._counting:
                self.done += 1
                self._progress(self._reader.position, self._bytes, counts)
        worker.stop()  # on a cluster, another worker may be waiting for its core

    def _allowance(self, shard: Shard) -> float:
        size = sum(map(_cost, shard.records))
        return self._timeout * max(0.1, size / self._manifest.shard_characters)

    def _missing(self) -> Iterator[Shard]:
        for unit in self._units:
            try:
                yield from self._missing_of(unit)
            except _Away:
                self.interrupted = True

    def _missing_of(self, unit: Unit) -> Iterator[Shard]:
        job, jobs = self._job
        present, count = set(self._state.shards_of(unit)), 0
        for records in self._cut(unit):
            name = shard_name(unit.number, count)
            if name not in present and (
                not self._deal_shards or (unit.number + count) % jobs == job
            ):
                yield Shard(name, records)
            count += 1
        if not self._stopped.is_set():
            mark_end(self._store, unit, count)

    def _cut(self, unit: Unit) -> Iterator[list[Record | Broken]]:
        """The same cuts every time, whatever the workers."""
        records: list[Record | Broken] = []
        size, rank = 0, unit.number
        for name in unit.files:
            for record in self._reader.read(self._files[name].source):
                if isinstance(record, Unavailable):
                    self._files[name].problem = record.cause
                    raise _Away
                records.append(record)
                size += _cost(record)
                if size >= self._manifest.shard_size(rank):
                    yield records
                    records, size, rank = [], 0, rank + 1
        if records:
            yield records


def _cost(record: Record | Broken) -> int:
    return _RECORD_COST + (len(record.text) if isinstance(record, Record) else 0)
