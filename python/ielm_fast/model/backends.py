"""Runs the default model's encoder on a batch of words, and searches its outputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ielm_fast._core import Encoder, TokenBatch
from ielm_fast.errors import ModelError
from ielm_fast.model.encoder import open_encoder
from ielm_fast.model.folder import GRAPH
from ielm_fast.model.shape import Dimensions
from ielm_fast.runtime.batching import Batching
from ielm_fast.runtime.pipeline import BatchPolicy


class EncoderBackend(Protocol):
    @property
    def policy(self) -> BatchPolicy: ...

    def label(self, batch: TokenBatch) -> None:
        """Gives each of the batch's windows its labels."""


@dataclass(frozen=True)
class NativeBackend:
    encoder: Encoder
    policy = BatchPolicy(256)

    def label(self, batch: TokenBatch) -> None:
        batch.encode(self.encoder)


@dataclass(frozen=True)
class OnnxBackend:
    """For the processors and the shapes of model that the native encoder does not cover."""

    run: Callable[[Any], Any]  # from subwords and their shapes, `[2, windows, T]`, to the outputs
    batching = Batching(1024)
    policy = BatchPolicy(1024)

    def label(self, batch: TokenBatch) -> None:
        lengths = batch.lengths()
        for _ in self.batching.run(lengths, partial(self._label, batch, lengths)):
            pass

    def _label(self, batch: TokenBatch, lengths: list[int], first: int, last: int) -> None:
        import numpy as np

        inputs = np.empty((2, last - first, lengths[last - 1]), np.int32)
        batch.write_inputs(first, last, inputs)
        batch.label(first, last, *(output.__dlpack__() for output in self.run(inputs)))


def load(folder: Path, size: Dimensions, device: str) -> EncoderBackend:
    """On a CPU the scales are fixed, so a sentence's result does not depend on its batch."""
    if device != "cpu":
        from ielm_fast.model.gpu import GpuBackend

        return GpuBackend(folder, size, device)
    encoder = open_encoder(folder)
    return NativeBackend(encoder) if encoder else in_onnx(folder)


def in_onnx(folder: Path) -> OnnxBackend:
    from ielm_fast.runtime.session import Session

    try:
        session = Session(str(folder / GRAPH))
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"the model in {folder} is damaged: {error}") from error
    return OnnxBackend(lambda inputs: session.run(pieces=inputs[0], shapes=inputs[1]))
