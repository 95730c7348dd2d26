"""The default preset: a small encoder whose attention points from a relation to its arguments."""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from ielm_fast import kernel
from ielm_fast.config import Settings
from ielm_fast.model import backends, folder
from ielm_fast.model.compose import compose
from ielm_fast.model.sheet import Sheet
from ielm_fast.presets import Pace
from ielm_fast.records import Sentence, Triple

_CONFIDENCE = attrgetter("confidence")


class Default:
    def __init__(self, settings: Settings) -> None:
        path = Path(settings.model) if settings.model else folder.SHIPPED
        card = folder.Card.read(path)
        self._settings, self._lexicon = settings, folder.read_lexicon(path)
        self._weights = list(card.evidence.values())
        self.threshold = card.threshold if settings.threshold is None else settings.threshold
        self.own_threshold, self.revision = card.threshold, card.revision
        self.parameters = card.dimensions.parameters
        self.pointer = backends.load(path, card.dimensions, settings.device)
        self.pace = Pace(2048, 128_000) if settings.device == "cpu" else Pace(32_768, 250_000)

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple] | None]:
        labelling, sheet = self.label(sentences)
        wording = sheet.wording
        found, _ = compose(labelling, wording, self._weights, self.threshold, self._settings.binary)
        triples: list[list[Triple]] = [[] for _ in sentences]
        for number, fields in zip(wording.windows[:, 0].tolist(), found, strict=True):
            sentence = sentences[number]
            triples[number] += [Triple(*sentence, *rest) for rest in fields]
        return [
            sorted(own, key=_CONFIDENCE, reverse=True) if wanted else None
            for own, wanted in zip(triples, sheet.english.tolist(), strict=True)
        ]

    def label(self, sentences: Sequence[Sentence]) -> tuple[kernel.Labelling, Sheet]:
        sheet = Sheet(sentences, self._lexicon, self._settings.pretokenized)
        parts = sheet.run(self.pointer, lambda out, at: kernel.label(out[0], out[1], at, threads=1))
        return kernel.Labelling.joined(parts), sheet
