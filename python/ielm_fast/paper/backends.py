"""Chooses the fastest way to a language model's attention that agrees with the plain one."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from ielm_fast.errors import ModelError, SettingsError
from ielm_fast.paper import early_stop
from ielm_fast.paper.huggingface import LanguageModel, torch_threads
from ielm_fast.runtime import gpu
from ielm_fast.runtime.batching import Batching

Attention = Callable[[Sequence[Sequence[int]]], Any]

_CPU_TOKENS = 512
_GPU_TOKENS = 65_536
_FLOAT_TOLERANCE = 1e-3
_HALF_TOLERANCE = 0.05


@dataclass(frozen=True)
class Backend:
    name: str
    attention: Attention
    batching: Batching
    context: Callable[[], AbstractContextManager[Any]]  # around the model and the kernel
    single_threaded: bool  # a call keeps one core busy at most, so run one for each core


def choose(source: LanguageModel, int8: bool, threads: int) -> Backend:
    if source.device.type == "cuda":
        return half_precision(source)
    from ielm_fast.paper.fused import Fused

    # Batches on the CPU have no padding, so the check's has none.
    samples = [ids[: min(map(len, source.samples))] for ids in source.samples]
    expected = source.attention(samples)
    if Fused.knows(source):
        fused = Fused(source, int8=False)
        if _agrees(fused, samples, expected, _FLOAT_TOLERANCE):
            if int8:
                del fused
                fused = Fused(source, int8=True)
            return Backend(
                "fused" + " int8" * int8, fused, Batching(_CPU_TOKENS), nullcontext, True
            )
    if int8:
        raise SettingsError(
            f"int8 is for plain BERT-like and GPT-2 models, and {source.name} is none"
        )
    name, attention = _in_torch(source, samples, expected)
    return Backend(
        name, attention, Batching(2 * _CPU_TOKENS), partial(torch_threads, threads), False
    )


def half_precision(source: LanguageModel) -> Backend:
    """float16, unless that changes the attention, as it does in models that overflow it."""
    expected = source.attention(source.samples)
    name, attention = _in_torch(source, source.samples, expected)
    state = list(source.model.parameters())
    exact = [tensor.data.cpu() for tensor in state]
    for weight in state:
        weight.data = weight.data.half()
    if _agrees(attention, source.samples, expected, _HALF_TOLERANCE):
        name += " float16"
    else:
        warnings.warn(f"{source.name} is inexact in float16, so it runs in float32", stacklevel=2)
        for tensor, values in zip(state, exact, strict=True):
            tensor.data = values.to(source.device)
    return Backend(name, attention, gpu.batching(_GPU_TOKENS), gpu.Streams(source.device).use, True)


def _in_torch(
    source: LanguageModel, samples: list[list[int]], expected: torch.Tensor
) -> tuple[str, Attention]:
    stopping = partial(early_stop.attention, source)
    with suppress(ModelError):
        if _agrees(stopping, samples, expected, _FLOAT_TOLERANCE):
            return "early stop", stopping
    return "eager", source.attention


def _agrees(
    attention: Attention, samples: list[list[int]], expected: torch.Tensor, tolerance: float
) -> bool:
    found = torch.as_tensor(attention(samples)).float()
    return found.shape == expected.shape and all(
        torch.allclose(a[:, : len(ids)], b[:, : len(ids)], rtol=0, atol=tolerance)
        for a, b, ids in zip(found, expected, samples, strict=True)
    )
