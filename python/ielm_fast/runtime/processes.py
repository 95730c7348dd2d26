"""Child processes, for work that holds the GIL."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from ielm_fast.errors import IelmError

Result = TypeVar("Result")
_JOBS_ALONE = 3  # so little work is done before a process could start
_MOST_PROCESSES = 8  # one parent cannot feed more
_THREADS = Path("/proc/self/task")
_LEAN = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # with Arrow's own, a worker grows by 20 MB more
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    "OPENBLAS_NUM_THREADS": "1",
}


@contextmanager
def lean_libraries() -> Iterator[None]:
    """Libraries that load meanwhile, here or in a child, start no threads and hoard no memory."""
    added = {name: value for name, value in _LEAN.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def can_fork() -> bool:
    """A forked child has nothing to import. That is safe only if this process has one thread."""
    return len(list(_THREADS.glob("*"))) == 1


def follow_parent() -> None:
    """In a child: leaves Ctrl-C to the parent, and ends when the parent does."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


class Pool:
    """Its processes start only when there is enough to do."""

    def __init__(self, size: int) -> None:
        self._size, self._jobs = min(size, _MOST_PROCESSES), 0
        self._executor: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def results(self, jobs: Iterable[Result | Callable[[], Result]]) -> Iterator[Result]:
        """In the order of the jobs, of which few are held at a time. A result stands for itself."""
        waiting: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                if callable(job) and (executor := self._helpers()):
                    waiting.append(executor.submit(job))
                    if len(waiting) > 3 * self._size:
                        yield waiting.popleft().result()
                else:
                    while waiting:
                        yield waiting.popleft().result()
                    yield job() if callable(job) else job
            while waiting:
                yield waiting.popleft().result()
        except BrokenExecutor as error:
            raise IelmError("a worker process died, perhaps for lack of memory") from error

    def _helpers(self) -> ProcessPoolExecutor | None:
        self._jobs += 1
        if self._executor is None and self._size > 1 and self._jobs > _JOBS_ALONE:
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._size, context, follow_parent)
        return self._executor
