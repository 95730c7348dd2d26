"""The default preset: a small encoder whose attention points from a relation to its arguments."""

from copy import copy
from pathlib import Path
from typing import Self

from ielm_fast import _core
from ielm_fast.config import Settings
from ielm_fast.model import backends, folder
from ielm_fast.runtime.results import Passage


class Default:
    def __init__(self, settings: Settings) -> None:
        path = Path(settings.model) if settings.model else folder.SHIPPED
        card = folder.Card.read(path)
        self.path, self.has_mentions = path, card.format > 1
        self.threshold = card.threshold if settings.threshold is None else settings.threshold
        self.own_threshold, self.revision = card.threshold, card.revision
        self.parameters = card.dimensions.parameters
        self.backend = backends.load(path, card.dimensions, settings.device)
        self.policy, self.lexicon = self.backend.policy, folder.read_lexicon(path)
        weights = list(card.evidence.values())
        self._given = (weights, self.threshold, settings.binary, settings.pretokenized)
        self._options = _core.BatchOptions(*self._given)

    def with_vectors(self) -> Self:
        """The same model, whose analyses keep the words' vectors that relations are scored from."""
        twin = copy(self)
        twin._options = _core.BatchOptions(*self._given, vectors=True)
        return twin

    def analyse(self, passages: list[Passage], titles: bool = False) -> _core.Analysis:
        """With `titles`, the model also reads each document's title, for coreference."""
        analysis = _core.Analysis(passages, titles)
        batch = _core.TokenBatch(analysis, self.lexicon, self._options)
        self.backend.label(batch)
        batch.finish()
        return analysis
