"""Runs any torch model only as far as the last softmax that is needed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ielm_fast.errors import ModelError
from ielm_fast.paper.huggingface import LanguageModel, mean_of

_SOFTMAXES = (torch.softmax, torch.nn.functional.softmax, Tensor.softmax)


class _Enough(Exception):
    pass


class _Watcher(TorchFunctionMode):
    """Keeps the attention of the chosen layers. A mode belongs to one thread, unlike a hook."""

    def __init__(self, layers: range) -> None:
        self.layers = layers
        self.seen = 0
        self.kept: list[Tensor] = []

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if func in _SOFTMAXES and result.ndim == 4:
            if self.seen in self.layers:
                self.kept.append(result)
            self.seen += 1
            if self.seen == self.layers.stop:
                raise _Enough
        return result


@torch.inference_mode()
def attention(source: LanguageModel, batch: Sequence[Sequence[int]]) -> Tensor:
    inputs, watcher = source.inputs(batch), _Watcher(source.layers)
    with suppress(_Enough), watcher:
        source.model(**inputs)
    if len(watcher.kept) != len(source.layers):
        raise ModelError(f"{source.name} does not compute its attention by a softmax in each layer")
    return mean_of(watcher.kept)
