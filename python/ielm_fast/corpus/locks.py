"""Keeps two runs from working on the same shards. A crash leaves nothing locked."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import filelock

from ielm_fast.corpus.lease import Lease
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError

FOLDER = "locks"
_PLANNING = "planning"


class Lock(Protocol):
    def acquire(self) -> bool: ...
    def release(self) -> None: ...

    def held(self) -> bool:
        """By anyone."""

    def check(self) -> None:
        """Raises if its holder has lost it."""


class _FileLock:
    """The operating system lets go of it when its process ends."""

    def __init__(self, store: Store, name: str) -> None:
        self._lock = filelock.FileLock(store.path(f"{FOLDER}/{name}"), blocking=False)

    def acquire(self) -> bool:
        try:
            self._lock.acquire()
        except filelock.Timeout:
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def held(self) -> bool:
        if free := self.acquire():
            self.release()
        return not free

    def check(self) -> None:
        """It cannot be lost."""


def _lock(store: Store, name: str) -> Lock:
    return _FileLock(store, name) if store.local else Lease(store, FOLDER, name)


@contextmanager
def planning(store: Store) -> Iterator[Lock]:
    """Held while a job reads and changes the manifest. Other jobs wait their turn."""
    lock = _lock(store, _PLANNING)
    while not lock.acquire():
        time.sleep(0.1 if store.local else 0.5)
    try:
        yield lock
    finally:
        lock.release()


def running_jobs(store: Store) -> list[str]:
    """Call it while `planning`."""
    names = {name.partition(".")[0] for name in store.names(FOLDER)}
    return [name for name in sorted(names) if "-of-" in name and _lock(store, name).held()]


@contextmanager
def claim(store: Store, index: int, count: int, running: list[str]) -> Iterator[Lock]:
    """Takes job `index` of `count`, which may run beside the other jobs of the same count only."""
    lock = _lock(store, f"{index}-of-{count}")
    if any(not other.endswith(f"-of-{count}") for other in running) or not lock.acquire():
        raise InputError(f"another run is working in {store.url}")
    try:
        yield lock
    finally:
        lock.release()
