"""A lock for storage that has none, such as S3. It lapses unless its holder keeps renewing it.

A lease is a chain of numbered files, of which the last one counts. Taking, renewing and releasing
all create the next number with a conditional write, so two who race cannot both succeed.
"""

import threading
import time
import uuid
from contextlib import suppress
from typing import NamedTuple

from ielm_fast.corpus.store import Store, StoreError
from ielm_fast.errors import InputError

SECONDS = 30.0
_MARGIN = 0.2  # of a lease, left unused: for work to stop, and for clocks that differ
_RENEWAL = 0.2  # of a lease, between renewals
_READINGS = 5


class _Link(NamedTuple):
    number: int
    holder: str = ""
    until: float = 0


class Lease:
    def __init__(self, store: Store, folder: str, name: str) -> None:
        self._store, self._folder, self._name = store, folder, name
        self._holder, self._until = uuid.uuid4().hex, 0.0
        self._lost = "it could not be renewed in time"
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def held(self) -> bool:
        """By anyone."""
        return self._last().until > time.time()

    def acquire(self) -> bool:
        last = self._last()
        if last.until > time.time() or not self._extend(last, SECONDS):
            return False
        # After a slow write little of the lease is left, and another may have taken it.
        if self._until - time.time() < SECONDS / 2 and not self._renew(SECONDS):
            return False
        self._keeper.start()
        return True

    def check(self) -> None:
        """Raises once another run could hold the lease."""
        if time.time() > self._until - _MARGIN * SECONDS:
            raise StoreError(
                f"this run has lost its lease on {self._store.url}, as {self._lost}: run it again"
            )

    def release(self) -> None:
        self._released.set()
        self._keeper.join(SECONDS)
        with suppress(StoreError):  # it will lapse
            if not self._keeper.is_alive():
                self._renew(-SECONDS)

    def _keep(self) -> None:
        pause = _RENEWAL * SECONDS
        while not self._released.wait(pause):
            try:
                if not self._renew(SECONDS):
                    self._until, self._lost = 0, "another run has taken it"
                    return
                pause = _RENEWAL * SECONDS
            except StoreError as error:
                self._lost = f"it could not be renewed ({error.__cause__})"
                pause = _RENEWAL * SECONDS / 4

    def _renew(self, seconds: float) -> bool:
        last = self._last()
        return last.holder == self._holder and self._extend(last, seconds)

    def _extend(self, last: _Link, seconds: float) -> bool:
        until = time.time() + seconds
        try:
            lease = {"holder": self._holder, "until": until}
            self._store.create_json(self._path(last.number + 1), lease)
        except StoreError:
            if self._last().number == last.number:  # otherwise a race, or only the answer was lost
                raise
        # A very slow write may have made a number again that was already cleared away.
        if (latest := self._last()).holder != self._holder:
            return False
        self._until = latest.until
        with suppress(StoreError):
            for number in self._numbers():
                if number < latest.number:
                    self._store.remove(self._path(number))
        return True

    def _last(self) -> _Link:
        for attempt in range(_READINGS):  # it may be replaced, or still be written, as it is read
            time.sleep(attempt * SECONDS / 300)
            if not (number := max(self._numbers(), default=0)):
                break
            with suppress(InputError, LookupError, TypeError, ValueError):
                stored = self._store.read_json(self._path(number))
                return _Link(number, stored["holder"], float(stored["until"]))
        return _Link(number)

    def _numbers(self) -> list[int]:
        parts = (name.partition(".") for name in self._store.names(self._folder))
        return [
            int(number) for name, _, number in parts if name == self._name and number.isdecimal()
        ]

    def _path(self, number: int) -> str:
        return f"{self._folder}/{self._name}.{number}"
