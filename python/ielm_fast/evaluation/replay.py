"""Runs a model once over some text, and gives its attention to any number of searches."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ielm_fast import kernel, presets
from ielm_fast.config import BASELINES, Heads, Settings
from ielm_fast.paper import attention_source
from ielm_fast.paper.backends import Backend
from ielm_fast.paper.chunks import Chunker
from ielm_fast.paper.engine import Paper
from ielm_fast.paper.huggingface import LanguageModel, mean_of, torch_threads
from ielm_fast.paper.subwords import Unit
from ielm_fast.runtime.batching import Batching
from ielm_fast.runtime.devices import thread_count

_TOKENS = 1024

View = tuple[int | str, Heads]
"""A layer from 0, or "mean", and how its heads are reduced."""


class _KeptChunks(Chunker):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.pipeline, settings.pretokenized)
        self._kept: dict[str, list[Unit]] = {}

    def units(self, sentences: Sequence[str]) -> list[list[Unit]]:
        new = [text for text in sentences if text not in self._kept]
        self._kept |= zip(new, super().units(new), strict=True)
        return [self._kept[text] for text in sentences]


class Replay:
    """Keeps one matrix for each window and each of `views`, which is set before the first run."""

    def __init__(self, settings: Settings, loaded: LanguageModel | None = None) -> None:
        self.model = loaded or LanguageModel(settings)
        self.views: Collection[View] = [self.view(settings)]
        self.windows_run = 0
        self._context = partial(torch_threads, thread_count(settings.threads))
        self._other = cache(presets.load)
        self._chunker: _KeptChunks | None = None
        self._kept: dict[tuple[int, ...], dict[View, NDArray[np.float32]]] = {}

    def view(self, settings: Settings) -> View:
        layer = settings.layer
        return layer if layer == "mean" else self.model.layer_number(layer), settings.heads

    def load(self, threshold: float, settings: Settings) -> presets.Engine:
        """The paper's engine gets `threshold` as its own. Any other, as for names, loads once."""
        if settings.preset != "paper":
            return self._other(settings)
        self._chunker = self._chunker or _KeptChunks(settings)
        if settings.model in BASELINES:
            source = attention_source.load(settings)
        else:
            attention = partial(self._attention, self.view(settings))
            backend = Backend("replay", attention, Batching(_TOKENS), self._context, False)
            source = attention_source.of(self.model, backend)
        if settings.threshold is None:
            settings = replace(settings, threshold=threshold)
        engine = Paper(settings, self._chunker, source)
        engine.own_threshold = threshold
        return engine

    def _attention(self, view: View, batch: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        if new := [ids for ids in dict.fromkeys(map(tuple, batch)) if ids not in self._kept]:
            self._run(new)
        return np.stack([self._kept[tuple(ids)][view] for ids in batch])[:, None]

    def _run(self, batch: list[tuple[int, ...]]) -> None:
        layers = self.model.attentions(batch)
        subwords = kernel.Layout.of([[kernel.Node(n, n + 1) for n in range(len(i))] for i in batch])
        for layer, heads in self.views:
            chosen = mean_of(layers) if isinstance(layer, str) else layers[layer]
            for ids, matrix in zip(batch, kernel.merge(chosen, subwords, heads), strict=True):
                self._kept.setdefault(ids, {})[layer, heads] = matrix.astype(np.float32)
        self.windows_run += len(batch)
