"""Runs the default model's encoder on a batch of words, and searches its outputs."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ielm_fast._core import TokenBatch
from ielm_fast.errors import ModelError, NotFiniteError
from ielm_fast.model.folder import GRAPH, WEIGHTS
from ielm_fast.model.shape import Dimensions
from ielm_fast.runtime.batching import Batching
from ielm_fast.runtime.pipeline import BatchPolicy

_CPU_TOKENS = 1024
_GPU_TOKENS = 131_072


class EncoderBackend(Protocol):
    @property
    def policy(self) -> BatchPolicy: ...

    def label(self, batch: TokenBatch) -> None:
        """Gives each of the batch's windows its labels."""


@dataclass(frozen=True)
class TensorBackend:
    """A library runs the encoder, and its tensors cross to the search by DLPack."""

    run: Callable[[Any], Any]  # from subwords and their shapes, `[2, windows, T]`, to the outputs
    batching: Batching
    policy: BatchPolicy
    context: Callable[[], AbstractContextManager[Any]] = nullcontext  # around it and the search

    def label(self, batch: TokenBatch) -> None:
        lengths = batch.lengths()
        with self.context():
            for _ in self.batching.run(lengths, partial(self._label, batch, lengths)):
                pass

    def _label(self, batch: TokenBatch, lengths: list[int], first: int, last: int) -> None:
        import numpy as np

        from ielm_fast import kernel

        inputs = np.empty((2, last - first, lengths[last - 1]), np.int32)
        batch.write_inputs(first, last, inputs)
        attention, scores = self.run(inputs)
        if getattr(attention, "is_cuda", False):
            nodes, offsets = (array.view(np.int32) for array in batch.layout(first, last))
            try:
                found = kernel.label(
                    attention, scores, kernel.Layout(nodes.reshape(-1, 3), offsets)
                )
            except NotFiniteError:  # the search on the CPU singles the sentence out
                attention, scores = attention.cpu(), scores.cpu()
            else:
                return batch.accept(first, last, found.words.view(np.uint8), found.cells)
        batch.label(first, last, attention.__dlpack__(), scores.__dlpack__())


def load(folder: Path, size: Dimensions, device: str) -> TensorBackend:
    return in_onnx(folder) if device == "cpu" else in_torch(folder, size, device)


def in_onnx(folder: Path) -> TensorBackend:
    """int8 with fixed scales, so a sentence's result does not depend on its batch."""
    from ielm_fast.runtime.session import Session

    try:
        session = Session(str(folder / GRAPH))
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"the model in {folder} is damaged: {error}") from error
    return TensorBackend(
        lambda inputs: session.run(pieces=inputs[0], shapes=inputs[1]),
        Batching(_CPU_TOKENS),
        BatchPolicy(1024),
    )


def in_torch(folder: Path, size: Dimensions, device_name: str) -> TensorBackend:
    """The same weights, dequantised to float16."""
    import torch

    from ielm_fast.model.network import dequantised
    from ielm_fast.runtime import gpu

    device = torch.device(device_name)
    network = dequantised(folder / WEIGHTS, size).to(device, torch.float16)

    @torch.inference_mode()
    def run(inputs: Any) -> Any:
        return network(*torch.from_numpy(inputs).to(device))

    return TensorBackend(run, gpu.batching(_GPU_TOKENS), BatchPolicy(4096), gpu.Streams(device).use)
