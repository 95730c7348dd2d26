"""Precision and recall over all confidence thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Gain(NamedTuple):
    """What lowering the threshold to `confidence` adds to the sums behind the scores."""

    confidence: float
    predictions: float
    precision: float
    recall: float


class Point(NamedTuple):
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0
    threshold: float = 0.0


@dataclass(frozen=True)
class Curve:
    """From the highest threshold down."""

    thresholds: Vector
    precision: Vector
    recall: Vector

    @property
    def f1(self) -> Vector:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / np.where(total > 0, total, 1)

    @property
    def best(self) -> Point:
        return self._point(int(self.f1.argmax())) if len(self.thresholds) else Point()

    def at(self, threshold: float) -> Point:
        """The scores of the predictions whose confidence is at least `threshold`."""
        reached = int((self.thresholds >= threshold).sum())
        return (self._point(reached - 1) if reached else Point())._replace(threshold=threshold)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(np.append(1, self.precision), np.append(0, self.recall)))

    def _point(self, index: int) -> Point:
        columns = (self.precision, self.recall, self.f1, self.thresholds)
        return Point(*(float(column[index]) for column in columns))


class Tally:
    """The gains and the number of gold items of each unit, such as a sentence or a document.

    A resample only weighs the units differently, so nothing is matched again.
    """

    def __init__(self, units: Iterable[tuple[Sequence[Gain], float]]) -> None:
        rows, gold = [], []
        for unit, (gains, wanted) in enumerate(units):
            rows += [(*gain, unit) for gain in gains]
            gold.append(wanted)
        table = np.array(rows, float).reshape(-1, 5)
        table = table[np.argsort(-table[:, 0], kind="stable")]
        self.gold = np.array(gold, float)
        self._sums, self._units = table[:, 1:4].T.copy(), table[:, 4].astype(np.intp)
        self._ends = np.flatnonzero(np.diff(table[:, 0], append=-np.inf))
        self._thresholds = table[self._ends, 0]

    @classmethod
    def of_counts(cls, units: Iterable[Sequence[float]]) -> "Tally":
        """For a measure with no confidences. A unit is (right, predicted, found, gold)."""
        return cls(([Gain(1, given, right, found)], gold) for right, given, found, gold in units)

    def curve(self, weights: NDArray[Any] | None = None) -> Curve:
        weights = np.ones(len(self.gold)) if weights is None else weights
        given, precision, recall = (self._sums * weights[self._units]).cumsum(1)[:, self._ends]
        some, gold = given > 0, max(float((self.gold * weights).sum()), 1)
        return Curve(self._thresholds[some], precision[some] / given[some], recall[some] / gold)
