"""The default model on a GPU, fed by many host threads.

The network runs in torch, in float16. Its launches are recorded once for each of a few shapes of
batch, so a batch costs its thread one launch for the network, one for the search, and one wait.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.dlpack import to_dlpack

from ielm_fast._core import TokenBatch
from ielm_fast.errors import DeviceError, NotFiniteError
from ielm_fast.model.folder import WEIGHTS
from ielm_fast.model.network import dequantised
from ielm_fast.model.shape import MOST_SUBWORDS, Dimensions
from ielm_fast.runtime import devices, gpu
from ielm_fast.runtime.pipeline import BatchPolicy

_TOKENS = 32_768  # in a batch, with its padding
_WIDTHS = (16, 24, 32, 40, 48, 64, 80, 104, MOST_SUBWORDS)
# Attention's memory grows with the square of the width, so wider batches have fewer tokens.
_FULL_WIDTH = 40
_LANES = 4  # while one lane's thread waits for the GIL, the others keep the device at work


class GpuBackend:
    policy = BatchPolicy(4096)

    def __init__(self, folder: Path, size: Dimensions, device: str, tokens: int = _TOKENS) -> None:
        self._device = torch.device(device)
        network = dequantised(folder / WEIGHTS, size).to(self._device, torch.float16)
        self._rows, lanes = _fitting_lanes(network, self._device, tokens)
        self._idle: SimpleQueue[_Lane] = SimpleQueue()
        for lane in lanes:
            self._idle.put(lane)

    def label(self, batch: TokenBatch) -> None:
        for first, last, width in cut(batch.lengths(), self._rows):
            nodes, offsets = (array.view(np.int32) for array in batch.layout(first, last))
            # The rows that only pad the batch have no words.
            offsets = np.pad(offsets, (0, self._rows[width] - (last - first)), "edge")
            lane = self._idle.get()
            try:
                found = lane.label(batch, first, last, width, nodes.reshape(-1, 3), offsets)
            finally:
                self._idle.put(lane)
            if found:
                batch.accept(first, last, *found)


def cut(lengths: Sequence[int], rows: dict[int, int]) -> Iterator[tuple[int, int, int]]:
    """The windows and width of each batch. `lengths` rise, and `rows` has each width's room.

    Shorter windows fill a batch up, so only the last has empty rows.
    """
    last = len(lengths)
    while last:
        width = min(width for width in rows if width >= lengths[last - 1])
        first = max(0, last - rows[width])
        yield first, last, width
        last = first


def _fitting_lanes(
    network: nn.Module, device: torch.device, tokens: int
) -> tuple[dict[int, int], list["_Lane"]]:
    """All memory is taken here, so batches are halved now if it is short, and never fail later."""
    while tokens >= MOST_SUBWORDS:
        rows = {w: math.ceil(tokens / w * min(1, _FULL_WIDTH / w)) for w in _WIDTHS}
        try:
            with suppress(torch.OutOfMemoryError):
                return rows, [_Lane(network, device, rows) for _ in range(_LANES)]
        finally:
            torch.cuda.empty_cache()
        tokens //= 2
    raise DeviceError("the device has too little memory for the model")


@dataclass(frozen=True)
class _Recording:
    inputs: NDArray[np.int32]  # `[2, rows, width]`, pinned
    replay: Callable[[], None]
    outputs: list[Tensor]
    capsules: list[Any]  # of the outputs; the search only borrows them


class _Lane:
    """A stream and its memory, for one thread at a time. All the shapes share that memory."""

    @torch.no_grad()
    def __init__(self, network: nn.Module, device: torch.device, rows: dict[int, int]) -> None:
        self._network, self._stream = network, gpu.Stream(device)
        with self._stream.use():
            logits, scores = network(*torch.ones((2, 1, 1), dtype=torch.int32, device=device))
            shapes = {
                w: [(2, n, w), (n, logits.shape[1], w, w), (n, w, scores.shape[2])]
                for w, n in rows.items()
            }
            sizes = [max(map(math.prod, own)) for own in zip(*shapes.values(), strict=True)]
            memory = [torch.zeros(sizes[0], dtype=torch.int32, pin_memory=device.type == "cuda")]
            memory += [logits.new_empty(size) for size in sizes[1:]]
            self._recordings = {}
            for width, own in shapes.items():
                views = [m[: math.prod(s)].view(s) for m, s in zip(memory, own, strict=True)]
                self._recordings[width] = self._record(*views)

    def _record(self, inputs: Tensor, *outputs: Tensor) -> _Recording:
        network = self._network

        @torch.no_grad()
        def work() -> None:
            found = network(*inputs.to(outputs[0].device, non_blocking=True))
            for kept, fresh in zip(outputs, found, strict=True):
                kept.copy_(fresh)

        capsules = [to_dlpack(output) for output in outputs]
        return _Recording(inputs.numpy(), self._stream.record(work), list(outputs), capsules)

    def label(
        self, batch: TokenBatch, first: int, last: int, width: int, *layout: NDArray[np.int32]
    ) -> tuple[Any, Any] | None:
        """The windows' words and cells, or None if the batch has been given its labels here."""
        recording = self._recordings[width]
        batch.write_inputs(first, last, recording.inputs)
        with self._stream.use():
            recording.replay()
            if kernels := devices.cuda_extension():
                # After a NaN, the search on the CPU singles the sentence out.
                with suppress(NotFiniteError):
                    words, cells = kernels.label(*recording.capsules, *layout, self._stream.place)
                    if batch.keeps_vectors:
                        scores = recording.outputs[1][: last - first].cpu()
                        batch.keep_vectors(first, last, to_dlpack(scores))
                    return words, cells
            on_host = [output[: last - first].cpu() for output in recording.outputs]
            batch.label(first, last, *map(to_dlpack, on_host))
        return None
