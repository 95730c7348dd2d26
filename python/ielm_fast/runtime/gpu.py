"""What both presets need to run on a GPU from several threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ielm_fast.runtime.batching import Batching


def batching(tokens: int) -> Batching:
    """On a GPU a little padding costs less than many small launches."""
    return Batching(tokens, padding=0.35, exhausted=(torch.OutOfMemoryError, MemoryError))


class Streams:
    """A stream for each host thread, so that one thread's wait does not hold up the others."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._local = threading.local()
        if device.type == "cuda":
            torch.cuda.synchronize(device)  # the weights were copied on the default stream

    @contextmanager
    def use(self) -> Iterator[None]:
        if self._device.type != "cuda":
            yield
            return
        if not hasattr(self._local, "stream"):
            self._local.stream = torch.cuda.Stream(self._device)
        with torch.cuda.device(self._device), torch.cuda.stream(self._local.stream):
            yield
