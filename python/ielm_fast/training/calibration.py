"""Fits a model's confidences and its threshold to gold tuples."""

from collections.abc import Sequence
from dataclasses import replace
from operator import ge
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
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
from ielm_fast.scoring.tuples import BySentence
from ielm_fast.training.examples import Example

# The share of triples that the threshold drops. Gold tuples leave out many true facts, so their
# best F1 would drop too many.
_DROPPED = 0.03
# Full triples give no evidence on the ones that binary mode derives from their qualifiers.
_DERIVED = -0.3
# A triple follows the teacher if a triple of the teacher's has this share of its words, slot for
# slot, and it has that share of the teacher's.
_FOLLOWS = (0.95, 0.6)


def calibrate(folder: Path, gold: BySentence, held_out: Sequence[Example]) -> None:
    """A confidence becomes the share of a triple's words that a gold tuple is expected to hold.

    The gold tuples are few, and forgive a wrong word. So the fit also takes sentences that the
    student has not seen, where a triple is worth the teacher's rating if it follows the teacher,
    and otherwise nothing.
    """
    texts = [tuples[0].sentence.strip() for tuples in gold.values()]
    texts += [" ".join(example.text) for example in held_out]
    found, evidence = _extract(folder, texts)
    if not any(found[: len(gold)]):
        return  # it has barely been trained, and there is nothing to fit to
    targets = [p for pair in zip(found, gold.values(), strict=False) for p in _precision(*pair)]
    worth = [w for pair in zip(found[len(gold) :], held_out, strict=True) for w in _worth(*pair)]
    # Scaled, so that these sentences say which triples are better, and the gold how good.
    scale = np.mean(targets) / max(np.mean(worth or [0]), 0.5 * np.mean(targets), 1e-3)
    right = np.concatenate([targets, scale * np.array(worth)])
    # Gold tuples leave out many a possessive and later item of a list that is true. So an item's
    # place counts for nothing, and an owned thing is as good as the average if the teacher has it.
    evidence[:, EVIDENCE.index("later conjunct")] = 0
    owned = evidence[:, EVIDENCE.index("owned thing")] > 0
    right[owned & (right > 0)] = np.mean(right[right > 0]) if right.any() else 0
    counted = np.tile(~owned | (np.arange(len(right)) >= len(targets)), 2)
    shares = np.append(right, np.maximum(1 - right, 0)) * counted
    model = LogisticRegression(C=1.0).fit(
        np.tile(evidence[:, 1:], (2, 1)), np.repeat([1, 0], len(right)), shares
    )
    weights = np.concatenate([model.intercept_, model.coef_[0]]).round(4)
    threshold = 1 / (1 + np.exp(-np.quantile(evidence @ weights, _DROPPED)))
    named = dict(zip(EVIDENCE, weights.tolist(), strict=True)) | {"derived": _DERIVED}
    replace(Card.read(folder), evidence=named, threshold=round(float(threshold), 2)).write(folder)


def _extract(folder: Path, texts: list[str]) -> tuple[list[list[Extraction]], NDArray[np.float64]]:
    """Each text's triples, and a row of evidence for every triple."""
    passages = [Passage(Document(text, ""), [(0, len(text))], 0, True) for text in texts]
    settings = Settings(model=str(folder), pretokenized=True, threshold=0)
    analysis = Default(settings).analyse(passages)
    evidence = analysis.evidence().view(np.float64).reshape(-1, len(EVIDENCE))
    chunk = ResultChunk(Triple, passages, analysis.counts(), analysis.triples(kind_of(Triple)))
    return [list(map(Extraction.of, triples)) for _, triples in chunk.by_passage()], evidence


def _worth(predictions: Sequence[Extraction], example: Example) -> list[float]:
    taught = list(map(Extraction.of, example.triples()))

    def follows(prediction: Extraction, own: Extraction) -> bool:
        return all(map(ge, carb.match(own, prediction), _FOLLOWS))

    return [max((t.confidence for t in taught if follows(p, t)), default=0) for p in predictions]


def _precision(predictions: Sequence[Extraction], gold: Sequence[Extraction]) -> list[float]:
    paired = carb.assign([[carb.match(g, p)[0] for g in gold] for p in predictions])
    return [paired.get(index, 0.0) for index in range(len(predictions))]
