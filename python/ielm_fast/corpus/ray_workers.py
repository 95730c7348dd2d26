"""Workers as Ray actors: one for each core of the cluster, or for each GPU."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ray
from ray.exceptions import GetTimeoutError, RayError, RayTaskError

from ielm_fast.corpus.shards import ShardWorker
from ielm_fast.corpus.workers import FATAL, Loader, WorkerLost
from ielm_fast.errors import DeviceError


class _Actor:
    def __init__(self, load: Loader) -> None:
        self._load = load
        self._worker: ShardWorker | None = None

    def call(self, method: str, arguments: tuple[Any, ...]) -> Any:
        self._worker = self._worker or self._load()
        return getattr(self._worker, method)(*arguments)


class RayWorker:
    def __init__(self, load: Loader, cpus: int, gpus: int) -> None:
        self._start = lambda: ray.remote(num_cpus=cpus, num_gpus=gpus)(_Actor).remote(load)
        self._actor: Any = None

    def call(self, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        if self._actor is None:
            self._actor = self._start()
            self.call("signature")  # waiting for a free core does not count against the timeout
        try:
            return ray.get(self._actor.call.remote(method, arguments), timeout=timeout)
        except GetTimeoutError:
            cause = f"it took over {timeout:.0f} s"
        except RayTaskError as error:
            if isinstance(error.cause, FATAL):
                raise error.cause from None
            cause = f"it raised {error.cause!r}"
        except RayError:
            cause = "its worker died"
        self.stop()
        raise WorkerLost(cause)

    def stop(self) -> None:
        actor, self._actor = self._actor, None
        if actor is not None:
            ray.kill(actor)


@contextmanager
def cluster(
    loader: Callable[[int], Loader], count: int | None, on_gpu: bool
) -> Iterator[list[RayWorker]]:
    """Joins the cluster that `RAY_ADDRESS` names or that runs here, or else starts a local one.

    `loader` takes the number of threads that a worker has.
    """
    ours = not ray.is_initialized()
    if ours:
        ray.init(include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    try:
        resources = ray.cluster_resources()
        cpus, gpus = (int(resources.get(name, 0)) for name in ("CPU", "GPU"))
        most = gpus if on_gpu else cpus
        if not most:
            raise DeviceError(f"the Ray cluster has no {'GPU' if on_gpu else 'CPU'}")
        threads = max(1, cpus // gpus) if on_gpu else 1
        # An actor on a GPU reserves no cores, as nodes may differ in how many each GPU has.
        yield [
            RayWorker(loader(threads), int(not on_gpu), int(on_gpu))
            for _ in range(min(count or most, most))
        ]
    finally:
        if ours:
            ray.shutdown()
