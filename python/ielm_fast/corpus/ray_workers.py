"""Workers as Ray actors: one for each core of the cluster, or for each GPU."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ray
from ray._private import ray_constants, services
from ray.exceptions import GetTimeoutError, RayError, RayTaskError

from ielm_fast.corpus.shards import ShardWorker
from ielm_fast.corpus.workers import FATAL, Loader, WorkerLost
from ielm_fast.errors import DeviceError

PATIENCE = 10.0  # seconds before a wait for the cluster is reported
_POLL = 0.2


class _Actor:
    def __init__(self, load: Loader, folder: Path) -> None:
        with suppress(OSError):  # relative paths mean what they do where the run was started
            os.chdir(folder)
        self._load = load
        self._worker: ShardWorker | None = None

    def placed(self) -> None:
        """Answers once the cluster has had room for the actor."""

    def call(self, method: str, arguments: tuple[Any, ...]) -> Any:
        self._worker = self._worker or self._load()
        return getattr(self._worker, method)(*arguments)


class RayWorker:
    def __init__(self, load: Loader, cpus: int, gpus: int) -> None:
        self._kind: Any = ray.remote(num_cpus=cpus, num_gpus=gpus)(_Actor)
        self._load, self._folder = load, Path.cwd()
        self._actor: Any = None
        self._placed: Any = None
        self._loaded = False

    def start(self) -> Any:
        """Asks the cluster for an actor, and gives what becomes ready when that has a place."""
        if self._actor is None:
            actor = self._kind.remote(self._load, self._folder)
            self._actor, self._placed, self._loaded = actor, actor.placed.remote(), False
            actor.call.remote("signature", ())  # it loads its model meanwhile
        return self._placed

    def available(self, unneeded: threading.Event) -> bool:
        placed = self.start()
        while not unneeded.is_set():
            if ray.wait([placed], timeout=_POLL)[0]:
                return True
        return False

    def call(self, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        _first_placed([self])
        if not self._loaded:  # neither that wait nor loading counts against the timeout
            self._ask("signature", (), None)
            self._loaded = True
        return self._ask(method, arguments, timeout)

    def _ask(self, method: str, arguments: tuple[Any, ...], timeout: float | None) -> Any:
        if (actor := self._actor) is None:
            raise WorkerLost("the run was stopped")
        try:
            return ray.get(actor.call.remote(method, arguments), timeout=timeout)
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


def _first_placed(workers: list[RayWorker]) -> RayWorker:
    places, began = [worker.start() for worker in workers], time.monotonic()
    while not (ready := ray.wait(places, timeout=_POLL)[0]):
        if time.monotonic() - began > PATIENCE:
            warnings.warn("waiting for the Ray cluster to have a core or a GPU free", stacklevel=1)
            began = float("inf")
    return workers[places.index(ready[0])]


@contextmanager
def connected(**options: Any) -> Iterator[None]:
    """Joins the cluster that `RAY_ADDRESS` names or that runs here, or else starts a local one.

    That one listens on this machine only. It has no API server, which asks the clouds' metadata
    services where it runs, even when usage statistics are off. Ray has no setting for that.
    """
    if ray.is_initialized():
        yield
        return
    options = {"logging_level": logging.ERROR, "log_to_driver": False} | options
    try:
        if _joins(options.get("address")):
            ray.init(**options)
        else:
            with (
                patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
                patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
                patch.object(services, "start_api_server", return_value=(None, None)),
            ):
                ray.init(include_dashboard=False, **options)
    except (ConnectionError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise DeviceError(f"cannot use Ray: {cause}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _joins(address: Any) -> bool:
    through_client = "://" in (address or os.environ.get("RAY_ADDRESS", ""))
    return through_client or services.canonicalize_bootstrap_address(address) is not None


@contextmanager
def cluster(
    loader: Callable[[int], Loader], count: int | None, on_gpu: bool
) -> Iterator[list[RayWorker]]:
    """The first worker has a place. The others join in as other jobs leave room for them.

    `loader` takes the number of threads that a worker has.
    """
    with connected():
        resources = ray.cluster_resources()
        cpus, gpus = (int(resources.get(name, 0)) for name in ("CPU", "GPU"))
        most = gpus if on_gpu else cpus
        if not most:
            raise DeviceError(f"the Ray cluster has no {'GPU' if on_gpu else 'CPU'}")
        threads = max(1, cpus // gpus) if on_gpu else 1
        # An actor on a GPU reserves no cores, as nodes may differ in how many each GPU has.
        workers = [
            RayWorker(loader(threads), int(not on_gpu), int(on_gpu))
            for _ in range(min(count or most, most))
        ]
        try:
            first = _first_placed(workers)
            yield sorted(workers, key=lambda worker: worker is not first)
        finally:
            for worker in workers:
                worker.stop()
