"""Keeps two runs from working on the same shards. A crash leaves nothing locked."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Protocol

import filelock

from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError

_FOLDER = "locks"
_PLANNING = "planning"
LEASE_SECONDS = 30.0


class _Lock(Protocol):
    def acquire(self) -> bool: ...
    def release(self) -> None: ...


class _FileLock:
    """The operating system lets go of it when its process ends."""

    def __init__(self, store: Store, name: str) -> None:
        self._lock = filelock.FileLock(store.path(name), blocking=False)

    def acquire(self) -> bool:
        try:
            self._lock.acquire()
        except filelock.Timeout:
            return False
        return True

    def release(self) -> None:
        self._lock.release()


class _Lease:
    """For storage without locks: a file that its holder keeps fresh, and that lapses otherwise."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name, self._holder = store, name, uuid.uuid4().hex
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def acquire(self) -> bool:
        lease = self._store.read_json(self._name)
        if lease and lease["until"] > time.time():
            return False
        self._renew()
        time.sleep(LEASE_SECONDS / 100)  # of two that came at once, the later write stands
        if (self._store.read_json(self._name) or {}).get("holder") != self._holder:
            return False
        self._keeper.start()
        return True

    def release(self) -> None:
        self._released.set()
        self._keeper.join()
        self._store.remove(self._name)

    def _renew(self) -> None:
        lease = {"holder": self._holder, "until": time.time() + LEASE_SECONDS}
        self._store.write_json(self._name, lease)

    def _keep(self) -> None:
        while not self._released.wait(LEASE_SECONDS / 3):
            self._renew()


def _lock(store: Store, name: str) -> _Lock:
    return (_FileLock if store.local else _Lease)(store, f"{_FOLDER}/{name}")


@contextmanager
def planning(store: Store) -> Iterator[None]:
    """Held while a job reads and changes the manifest. Other jobs wait their turn."""
    lock = _lock(store, _PLANNING)
    while not lock.acquire():
        time.sleep(0.1)
    try:
        yield
    finally:
        lock.release()


def running_jobs(store: Store) -> list[str]:
    """Call it while `planning`."""
    running = []
    for name in store.names(_FOLDER):
        if "-of-" in name and not name.startswith("."):
            lock = _lock(store, name)
            if lock.acquire():
                lock.release()
            else:
                running.append(name)
    return running


def claim(
    store: Store, index: int, count: int, running: list[str]
) -> AbstractContextManager[object]:
    """Takes job `index` of `count`, which may run beside the other jobs of the same count only."""
    name = f"{index}-of-{count}"
    lock = _lock(store, name)
    if any(not other.endswith(f"-of-{count}") for other in running) or not lock.acquire():
        raise InputError(f"another run is working in {store.url}")
    held = ExitStack()
    held.callback(lock.release)
    return held
