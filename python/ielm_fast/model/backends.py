"""Runs the shipped models."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ielm_fast.errors import ModelError
from ielm_fast.model.folder import GRAPH, WEIGHTS
from ielm_fast.model.shape import Dimensions
from ielm_fast.runtime.batching import Batching

Ids = NDArray[np.int32]

_CPU_TOKENS = 1024
_GPU_TOKENS = 131_072


class Pointer(NamedTuple):
    run: Callable[[Ids, Ids], Any]  # from subwords and their shapes to the outputs
    batching: Batching
    context: Callable[[], AbstractContextManager[Any]]  # around the model and the kernel


def load(folder: Path, size: Dimensions, device: str) -> Pointer:
    return in_onnx(folder) if device == "cpu" else in_torch(folder, size, device)


def in_onnx(folder: Path) -> Pointer:
    """int8 with fixed scales, so a sentence's result does not depend on its batch."""
    from ielm_fast.runtime.session import Session

    try:
        session = Session(str(folder / GRAPH))
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"the model in {folder} is damaged: {error}") from error
    return Pointer(
        lambda pieces, shapes: session.run(pieces=pieces, shapes=shapes),
        Batching(_CPU_TOKENS),
        nullcontext,
    )


def in_torch(folder: Path, size: Dimensions, device_name: str) -> Pointer:
    """The same weights, dequantised to float16."""
    import torch

    from ielm_fast.model.network import dequantised
    from ielm_fast.runtime import gpu

    device = torch.device(device_name)
    network = dequantised(folder / WEIGHTS, size).to(device, torch.float16)

    @torch.inference_mode()
    def run(pieces: Ids, shapes: Ids) -> Any:
        return network(*torch.from_numpy(np.stack([pieces, shapes])).to(device))

    return Pointer(run, gpu.batching(_GPU_TOKENS), gpu.Streams(device).use)
