"""The default preset: a small encoder whose attention points from a relation to its arguments."""

from pathlib import Path

from ielm_fast import _core
from ielm_fast.config import Settings
from ielm_fast.model import backends, folder
from ielm_fast.runtime.results import Passage


class Default:
    """With `vectors`, an analysis keeps each word's vectors, from which relations are scored."""

    def __init__(self, settings: Settings, vectors: bool = False) -> None:
        path = Path(settings.model) if settings.model else folder.SHIPPED
        card = folder.Card.read(path)
        self.path, self.has_mentions = path, card.format > 1
        self.threshold = card.threshold if settings.threshold is None else settings.threshold
        self.own_threshold, self.revision = card.threshold, card.revision
        self.parameters = card.dimensions.parameters
        self.backend = backends.load(path, card.dimensions, settings.device)
        self.policy, self.lexicon = self.backend.policy, folder.read_lexicon(path)
        weights = list(card.evidence.values())
        self._options = _core.BatchOptions(
            weights, self.threshold, settings.binary, settings.pretokenized, vectors=vectors
        )

    def analyse(self, passages: list[Passage], titles: bool = False) -> _core.Analysis:
        """With `titles`, the model also reads each document's title, for coreference."""
        analysis = _core.Analysis(passages, titles)
        batch = _core.TokenBatch(analysis, self.lexicon, self._options)
        self.backend.label(batch)
        batch.finish()
        return analysis
