"""What both presets need to run on a GPU from several threads.

On the device `cpu`, which the tests use, the same calls just do their work in turn.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import torch

from ielm_fast.runtime.batching import Batching


def batching(tokens: int) -> Batching:
    """On a GPU a little padding costs less than many small launches."""
    return Batching(tokens, padding=0.35, exhausted=(torch.OutOfMemoryError, MemoryError))


class Stream:
    """A queue of work on the device, which does not wait for the other queues."""

    def __init__(self, device: torch.device) -> None:
        self._stream, self.place = None, (1, 0, 0)  # as the kernels take it
        if device.type == "cuda":
            self._stream, self._pool = torch.cuda.Stream(device), torch.cuda.graph_pool_handle()
            self._stream.wait_stream(torch.cuda.current_stream(device))  # for the weights' copy
            self.place = (1, self._stream.device.index, self._stream.cuda_stream)

    @contextmanager
    def use(self) -> Iterator[None]:
        """Makes the stream, and its device, the thread's current ones."""
        if self._stream is None:
            yield
            return
        with torch.cuda.device(self._stream.device), torch.cuda.stream(self._stream):
            yield

    def record(self, work: Callable[[], None]) -> Callable[[], None]:
        """A call that repeats the launches of `work` as one CUDA graph. Call both within `use`.

        The stream's graphs share their memory, so `work` must keep no tensor that it makes.
        """
        if self._stream is None:
            return work
        work()  # cuBLAS sets itself up on first use, which cannot be recorded
        self._stream.synchronize()
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin(self._pool, capture_error_mode="thread_local")
        try:
            work()
        finally:
            graph.capture_end()
        return graph.replay


class Streams:
    """A stream for each host thread, so that one thread's wait does not hold up the others."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._local = threading.local()

    def use(self) -> AbstractContextManager[Any]:
        if not hasattr(self._local, "stream"):
            self._local.stream = Stream(self._device)
        return self._local.stream.use()
