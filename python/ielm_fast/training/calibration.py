"""Fits a model's confidences and its threshold to gold tuples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from ielm_fast.config import Settings
from ielm_fast.model.compose import compose
from ielm_fast.model.engine import Default
from ielm_fast.model.folder import Card
from ielm_fast.model.labels import EVIDENCE
from ielm_fast.records import Sentence, Triple
from ielm_fast.scoring import carb
from ielm_fast.scoring.tuples import BySentence, Extraction, by_sentence

# The threshold goes as low as it can for this much F1, since gold tuples leave out many true facts.
_F1_TO_SPARE = 0.009
# Full triples give no evidence on the ones that binary mode derives from their qualifiers.
_DERIVED = -0.3


def calibrate(folder: Path, gold: BySentence) -> None:
    """A confidence becomes the share of a triple's words that a gold tuple is expected to hold."""
    card = Card.read(folder)
    texts = [tuples[0].sentence.strip() for tuples in gold.values()]
    sentences = [Sentence("", None, 0, text, 0) for text in texts]
    labelling, sheet = Default(Settings(model=str(folder), pretokenized=True)).label(sentences)
    wording = sheet.wording
    found, evidence = compose(labelling, wording, list(card.evidence.values()), 0, binary=False)
    wanted = list(gold.values())
    predictions, precision = [], []
    for number, fields in zip(wording.windows[:, 0], found, strict=True):
        own = [Extraction.of(Triple(*sentences[number], *rest)) for rest in fields]
        predictions += own
        precision += _precision(own, wanted[number])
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
