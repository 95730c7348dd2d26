"""Fits a model's confidences and its threshold to gold tuples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from ielm_fast.config import Settings
from ielm_fast.io.extractions import Extraction
from ielm_fast.model.engine import Default
from ielm_fast.model.folder import Card
from ielm_fast.model.labels import EVIDENCE
from ielm_fast.records import Document, Triple
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage, ResultChunk
from ielm_fast.scoring import carb
from ielm_fast.scoring.tuples import BySentence, by_sentence

# The threshold goes as low as it can for this much F1, since gold tuples leave out many true facts.
_F1_TO_SPARE = 0.009
# Full triples give no evidence on the ones that binary mode derives from their qualifiers.
_DERIVED = -0.3


def calibrate(folder: Path, gold: BySentence) -> None:
    """A confidence becomes the share of a triple's words that a gold tuple is expected to hold."""
    card = Card.read(folder)
    texts = [tuples[0].sentence.strip() for tuples in gold.values()]
    passages = [Passage(Document(text, ""), [(0, len(text))], 0, True) for text in texts]
    settings = Settings(model=str(folder), pretokenized=True, threshold=0)
    analysis = Default(settings).analyse(passages)
    evidence = analysis.evidence().view(np.float64).reshape(-1, len(EVIDENCE))
    chunk = ResultChunk(Triple, passages, analysis.counts(), analysis.triples(kind_of(Triple)))
    predictions, precision = [], []
    for (_, triples), wanted in zip(chunk.by_passage(), gold.values(), strict=True):
        own = list(map(Extraction.of, triples))
        predictions += own
        precision += _precision(own, wanted)
    model = LogisticRegression(C=1.0).fit(
        np.tile(evidence[:, 1:], (2, 1)),
        np.repeat([1, 0], len(precision)),
        np.concatenate([precision, 1 - np.array(precision)]),
    )
    weights = np.concatenate([model.intercept_, model.coef_[0]]).round(4)
    confidences = 1 / (1 + np.exp(-evidence @ weights))
    scored = (p._replace(confidence=c) for p, c in zip(predictions, confidences, strict=True))
    curve = carb.tallies(gold, by_sentence(scored))["official"].curve()
    enough = curve.best.f1 - _F1_TO_SPARE
    threshold = min(curve.thresholds[curve.f1 >= enough], default=0)
    named = dict(zip(EVIDENCE, weights.tolist(), strict=True)) | {"derived": _DERIVED}
    replace(card, evidence=named, threshold=round(float(threshold), 2)).write(folder)


def _precision(predictions: Sequence[Extraction], gold: Sequence[Extraction]) -> list[float]:
    paired = carb.assign([[carb.match(g, p)[0] for g in gold] for p in predictions])
    return [paired.get(index, 0.0) for index in range(len(predictions))]
