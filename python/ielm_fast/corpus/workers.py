"""Worker processes, and what is done when one hangs or dies."""

import multiprocessing
import threading
from collections import Counter
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Protocol

from ielm_fast.corpus.shards import Shard, ShardWorker
from ielm_fast.errors import IelmError
from ielm_fast.io.readers.records import Broken, Record
from ielm_fast.runtime.processes import follow_parent

Loader = Callable[[], ShardWorker]
# These say that something is wrong with the run, and not with a record.
FATAL = (IelmError, OSError)
_HARMLESS, _HARMLESS_SECONDS = Record("", None, "", "Ada owns boats."), 120


class WorkerLost(Exception):
    """A worker died, ran out of time, or met an error that no one foresaw."""


class Worker(Protocol):
    def available(self, unneeded: threading.Event) -> bool:
        """Waits until it has a core to work on, or else until `unneeded` is set."""

    def call(self, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        """Calls a method of the `ShardWorker`, after starting a fresh one if need be."""

    def stop(self) -> None: ...


class LocalWorker:
    def __init__(self, load: Loader, fork: bool = False) -> None:
        self._load, self._loaded = load, False
        self._running = self._start("fork") if fork else None

    def _start(self, method: str) -> tuple[Any, Connection]:
        context: Any = multiprocessing.get_context(method)
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._load, theirs), daemon=True)
        process.start()
        theirs.close()
        self._loaded = False
        return process, ours

    def available(self, unneeded: threading.Event) -> bool:
        return True

    def call(self, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        self._running = self._running or self._start("spawn")
        connection = self._running[1]
        if not self._loaded:
            self._loaded = True
            self.call("signature")  # loading the model does not count against the timeout
        try:
            connection.send((method, arguments))
            answered = connection.poll(timeout)
            result = connection.recv() if answered else WorkerLost(f"it took over {timeout:.0f} s")
        except (EOFError, ConnectionError):
            result = WorkerLost("its worker died")
        if isinstance(result, Exception):
            self.stop()
            raise result
        return result

    def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()


def _serve(load: Loader, connection: Connection) -> None:
    follow_parent()
    worker = None
    while True:
        try:
            method, arguments = connection.recv()
        except EOFError:
            return
        try:
            worker = worker or load()
            result = getattr(worker, method)(*arguments)
        except FATAL as error:
            result = error
        except Exception as error:
            result = WorkerLost(f"it raised {error!r}")
        connection.send(result)


def run_shard(
    worker: Worker, shard: Shard, allowance: Callable[[Shard], float], stopped: threading.Event
) -> Counter[str]:
    """Runs a shard. If the worker goes down, finds the records to blame and sets them aside."""

    def harmless(records: list[Record | Broken]) -> list[Record | Broken]:
        trial = Shard(shard.name, records)
        try:
            worker.call("rehearse", trial, timeout=allowance(trial))
        except WorkerLost as lost:
            if len(records) == 1 and not stopped.is_set():
                worker.call("signature")  # a worker that cannot even start is no record's fault
                return [r.broken(str(lost)) if isinstance(r, Record) else r for r in records]
            return halves(records)
        return records

    def halves(records: list[Record | Broken]) -> list[Record | Broken]:
        if stopped.is_set():
            raise WorkerLost("the run was stopped")
        half = len(records) // 2
        return (harmless(records[:half]) if half else []) + harmless(records[half:])

    counts: Counter[str]
    try:
        counts = worker.call("run", shard, timeout=allowance(shard))
    except WorkerLost:
        if not stopped.is_set():  # a worker that fails on any text is no record's fault
            worker.call("rehearse", Shard(shard.name, [_HARMLESS]), timeout=_HARMLESS_SECONDS)
        cleared = Shard(shard.name, halves(shard.records))
        counts = worker.call("run", cleared, timeout=2 * allowance(shard))
    return counts
