"""Runs a stage over a corpus, in shards that outlive a crash."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ielm_fast.corpus import locks, planning, summary
from ielm_fast.corpus.feed import Feed, Progress
from ielm_fast.corpus.inputs import Inputs
from ielm_fast.corpus.manifest import Manifest, first_shard
from ielm_fast.corpus.shards import ShardWorker
from ielm_fast.corpus.stage import Stage
from ielm_fast.corpus.store import Store
from ielm_fast.corpus.workers import LocalWorker, Worker, WorkerLost
from ielm_fast.errors import IelmError, InputError, SettingsError, require_extra
from ielm_fast.io import rows
from ielm_fast.io.formats import RECORD
from ielm_fast.io.readers.reader import Reader
from ielm_fast.io.readers.records import ReadOptions
from ielm_fast.runtime.devices import each_device, thread_count
from ielm_fast.runtime.processes import can_fork, lean_libraries

_WATCH_SECONDS = 0.1


@dataclass(frozen=True)
class RunOptions:
    executor: Literal["local", "ray"] = "local"
    workers: int | None = None  # by default one for each core, or for each GPU
    job: tuple[int, int] = (0, 1)  # do share I of N, counted from 0
    prune: bool = False  # drop the results of files that are no longer among the inputs
    timeout: float = 300  # seconds for a full shard; a smaller one has less

    def __post_init__(self) -> None:
        if not 0 <= self.job[0] < self.job[1]:
            raise SettingsError(
                f"a shard I/N needs I from 0 to N - 1, not {self.job[0]}/{self.job[1]}"
            )
        if (self.workers is not None and self.workers < 1) or not self.timeout > 0:
            raise SettingsError("workers and timeout must be above 0")


def run(
    inputs: Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    stage: Stage,
    reading: ReadOptions = ReadOptions(),  # noqa: B008 (immutable)
    options: RunOptions = RunOptions(),
    progress: Progress = lambda *_: None,
) -> summary.Summary:
    """Does whatever `out` still lacks for these inputs."""
    rows.check_kept(stage.record, reading.keep_fields)
    if RECORD in map(str.lower, reading.keep_fields):
        raise SettingsError(f"the field {RECORD!r} cannot be kept: shards have one of that name")
    store, reader = Store(out), Reader(reading, stage.splitter())
    is_new = _is_new(store)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ielm-")))
        found = Inputs([os.fspath(path) for path in inputs], reader, scratch)
        files = found.readable.values()
        if not files and (is_new or not options.prune):
            problem = [*found.unread, "the folders are empty"][0]
            raise InputError(f"there is nothing to read: {problem}")
        reader.check_fields([file.source for file in files])
        workers = _workers(stack, stage, store, reading, options)
        pool = stack.enter_context(ThreadPoolExecutor(len(workers)))
        for worker in workers:
            stack.callback(worker.stop)
        # The others load their models while the first says what it has loaded.
        together = is_new and options.executor == "local"
        signature = _signature(pool, workers if together else workers[:1], reading)
        with locks.planning(store) as lock:
            running = locks.running_jobs(store)
            claim = stack.enter_context(locks.claim(store, *options.job, running))
            first = first_shard(sum(f.stamp.size for f in files), len(workers) * options.job[1])
            new = Manifest(signature, found.root, stage.shard_characters, first_shard=first)
            manifest = Manifest.read(store) or new
            manifest.require_signature(signature)
            planning.plan(store, manifest, found, options.prune, bool(running), lock.check)
        done = 0
        while True:
            feed = Feed(store, manifest, found, reader, options.job, options.timeout, progress)
            _work(pool, workers, feed, claim)
            done += feed.done
            if not feed.interrupted or options.job[1] > 1:
                break
            with locks.planning(store) as lock:  # for the files beside the one that went away
                planning.plan(store, manifest, found, options.prune, False, lock.check)
        awaited = planning.awaited(store, manifest, found)
        vanished = len(manifest.files.keys() - {file.name for file in found.all}) - len(awaited)
        with locks.planning(store):
            claim.check()
            return summary.summarise(store, manifest, found.unread + awaited, vanished, done)


def _is_new(store: Store) -> bool:
    names = [name for name in store.names() if name != locks.FOLDER and not name.startswith(".")]
    if names and Manifest.read(store) is None:
        raise InputError(f"{store.url} holds other files: give a new or empty folder")
    return not names


def _work(
    pool: ThreadPoolExecutor, workers: Sequence[Worker], feed: Feed, claim: locks.Lock
) -> None:
    """Stops every worker as soon as one fails or the claim is lost, before the claim is let go."""
    pending = {pool.submit(feed.drive, worker) for worker in workers}
    try:
        while pending:
            done, pending = wait(pending, _WATCH_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
            claim.check()
    finally:
        feed.stop()
        for worker in workers:
            worker.stop()


def _workers(
    stack: ExitStack, stage: Stage, store: Store, reading: ReadOptions, options: RunOptions
) -> Sequence[Worker]:
    device = stage.settings.device
    stack.enter_context(lean_libraries())

    def loader(threads: int, device: str) -> Callable[[], ShardWorker]:
        return partial(
            ShardWorker, stage.for_worker(device, threads), store.url, reading.keep_fields
        )

    if options.executor == "ray":
        require_extra("ray", "--executor ray", "ray")
        from ielm_fast.corpus.ray_workers import cluster

        # Ray shows each actor its own GPU only.
        on_ray = partial(loader, device=device.partition(":")[0])
        return stack.enter_context(cluster(on_ray, options.workers, device != "cpu"))
    threads = thread_count(stage.settings.threads)
    devices = each_device(device)
    count = options.workers or (threads if device == "cpu" else len(devices))
    fork = device == "cpu" and can_fork()  # CUDA does not survive a fork
    return [
        LocalWorker(loader(max(1, threads // count), devices[number % len(devices)]), fork)
        for number in range(count)
    ]


def _signature(
    pool: ThreadPoolExecutor, workers: Sequence[Worker], reading: ReadOptions
) -> dict[str, Any]:
    try:
        signatures = list(pool.map(lambda worker: worker.call("signature"), workers))
    except WorkerLost as lost:
        raise IelmError(f"a worker could not start: {lost}") from lost
    # The weights are known by their revision, wherever they lie, and a GPU by its kind.
    own = {name: value for name, value in signatures[0].items() if name not in ("model", "version")}
    own["device"] = own["device"].partition(":")[0]
    return dict(json.loads(json.dumps(own | asdict(reading))))
