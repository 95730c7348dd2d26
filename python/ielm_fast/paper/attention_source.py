"""What the paper's method reads its attention from: a language model, or a baseline with none."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ielm_fast.config import BASELINES, Settings
from ielm_fast.paper import backends
from ielm_fast.paper.huggingface import LanguageModel
from ielm_fast.paper.subwords import Aligner
from ielm_fast.runtime.batching import Batching
from ielm_fast.runtime.devices import thread_count

_Weights = Callable[[NDArray[np.int64]], NDArray[np.floating]]
# For each baseline, a step's weight from how many nodes it spans.
_WEIGHTS: tuple[_Weights, ...] = (
    lambda distance: np.full(distance.shape, 1 / len(distance)),
    lambda distance: 1 / (1 + distance),
)


@dataclass(frozen=True)
class AttentionSource:
    """It holds no more of the model than its backend needs, so a fused model's copy is freed."""

    aligner: Aligner
    backend: backends.Backend
    causal: bool
    revision: str
    parameters: int


def load(settings: Settings, loaded: LanguageModel | None = None) -> AttentionSource:
    if settings.model in BASELINES:
        attention = partial(_without_model, _WEIGHTS[BASELINES.index(settings.model)])
        backend = backends.Backend("no model", attention, Batching(4096), nullcontext, True)
        return AttentionSource(Aligner([], [], settings.max_subwords), backend, False, "none", 0)
    source = loaded or LanguageModel(settings)
    backend = backends.choose(source, settings.precision == "int8", thread_count(settings.threads))
    return of(source, backend)


def of(source: LanguageModel, backend: backends.Backend) -> AttentionSource:
    return AttentionSource(
        source.aligner, backend, source.causal, source.revision, source.parameters
    )


def _without_model(weights: _Weights, batch: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    steps = np.arange(len(batch[0]))
    square = weights(np.abs(steps - steps[:, None])).astype(np.float32)
    return np.tile(square, (len(batch), 1, 1, 1))
