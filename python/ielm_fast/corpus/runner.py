"""Runs a stage over a corpus, in shards that outlive a crash."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ielm_fast.corpus import locks, summary
from ielm_fast.corpus.feed import Feed, Progress
from ielm_fast.corpus.inputs import Inputs, survey
from ielm_fast.corpus.manifest import Manifest, State, first_shard
from ielm_fast.corpus.shards import ShardWorker
from ielm_fast.corpus.stage import Stage
from ielm_fast.corpus.store import Store
from ielm_fast.corpus.workers import LocalWorker, Worker, WorkerLost
from ielm_fast.errors import IelmError, InputError, SettingsError, require_extra
from ielm_fast.io import rows
from ielm_fast.io.readers import sources
from ielm_fast.io.readers.reader import Reader
from ielm_fast.io.readers.records import ReadOptions
from ielm_fast.runtime.devices import thread_count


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
    given, store = [os.fspath(path) for path in inputs], Store(out)
    reader = Reader(reading, stage.splitter())
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ielm-")))
        root = _root(store, given)
        found = survey(given, root, reader, scratch)
        if not found.sources and not options.prune:
            problem = [*found.unreadable, *found.unsupported, "the folders are empty"][0]
            raise InputError(f"there is nothing to read: {problem}")
        reader.check_fields(list(found.sources.values()))
        workers = _workers(stack, stage, store, reading, options)
        pool = stack.enter_context(ThreadPoolExecutor(len(workers)))
        for worker in workers:
            stack.callback(worker.stop)
        # The others load their models while the first says what it has loaded.
        starting = workers if Manifest.read(store) is None else workers[:1]
        signature = _signature(pool, starting, reading)
        with locks.planning(store):
            running = locks.running_jobs(store)
            stack.enter_context(locks.claim(store, *options.job, running))
            size = sum(stamp[0] for stamp in found.stamps.values())
            first = first_shard(size, len(workers) * options.job[1])
            new = Manifest(signature, "", stage.shard_characters, first_shard=first)
            manifest = Manifest.read(store) or new
            manifest.require_signature(signature)
            _plan(store, manifest, str(root), found, options.prune, bool(running))
        feed = Feed(store, manifest, found, reader, options.job, options.timeout, progress)
        stack.callback(feed.stopped.set)
        futures = [pool.submit(feed.drive, worker) for worker in workers]
        for future in wait(futures, return_when=FIRST_EXCEPTION).done:
            future.result()
        with locks.planning(store):
            result = summary.summarise(store, manifest)
    known = {name for unit in manifest.units for name in unit.files}
    return replace(
        result,
        shards_done=feed.done,
        unread=found.unreadable + found.unsupported,
        vanished=len(known - found.stamps.keys()),
    )


def _root(store: Store, given: Sequence[str]) -> Path:
    """The first run's, so that names hold when inputs are added, unless the corpus has moved."""
    names = [name for name in store.names() if name != "locks" and not name.startswith(".")]
    manifest = Manifest.read(store)
    if names and manifest is None:
        raise InputError(f"{store.url} holds other files: give a new or empty folder")
    if manifest and Path(manifest.root).is_dir():
        return Path(manifest.root)
    return sources.common_folder(given)


def _workers(
    stack: ExitStack, stage: Stage, store: Store, reading: ReadOptions, options: RunOptions
) -> Sequence[Worker]:
    device = stage.settings.device

    def loader(threads: int, device: str = device) -> Callable[[], ShardWorker]:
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
    count = options.workers or (threads if device == "cpu" else 1)
    return [LocalWorker(loader(max(1, threads // count))) for _ in range(count)]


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


def _plan(
    store: Store, manifest: Manifest, root: str, found: Inputs, prune: bool, shared: bool
) -> None:
    """Old results go before new ones come, and the manifest says so first, so none is doubled."""
    state, before = State(store), replace(manifest)
    stamps = dict(found.stamps)
    for unit in manifest.units:  # a file that cannot be read just now has not vanished
        if state.finished(unit):
            stamps |= {
                b.source: unit.files[b.source] for b in found.unreadable if b.source in unit.files
            }
    compressed = {name for name, source in found.sources.items() if source.compressed}
    manifest.update(stamps, compressed, state, prune)
    manifest.root = root
    if manifest != before:
        if shared:
            raise InputError(f"the inputs differ from those of the jobs now working in {store.url}")
        store.remove(summary.CACHE)
        manifest.write(store)
    manifest.sweep(store, state, leftovers=not shared)
