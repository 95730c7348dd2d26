"""Precision and recall over all confidence thresholds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple


class Gain(NamedTuple):
    """What lowering the threshold to `confidence` adds to the sums behind the scores."""

    confidence: float
    predictions: int
    precision: float
    recall: float


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


@dataclass(frozen=True)
class Curve:
    points: list[Point]  # from the highest threshold down

    @classmethod
    def of(cls, gains: Iterable[Gain], gold: int) -> "Curve":
        steps = defaultdict(list)
        for gain in gains:
            steps[gain.confidence].append(gain)
        points, predictions, precision, recall = [], 0, 0.0, 0.0
        for threshold in sorted(steps, reverse=True):
            for gain in steps[threshold]:
                predictions += gain.predictions
                precision += gain.precision
                recall += gain.recall
            points.append(Point(threshold, precision / predictions, recall / gold))
        return cls(points)

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.f1, default=Point(0.0, 0.0, 0.0))

    def at(self, threshold: float) -> Point:
        """The scores of the predictions whose confidence is at least `threshold`."""
        reached = [point for point in self.points if point.threshold >= threshold]
        return (reached[-1] if reached else Point(0.0, 0.0, 0.0))._replace(threshold=threshold)

    @property
    def auc(self) -> float:
        corners = [Point(1.0, 1.0, 0.0), *self.points]
        return sum(
            (b.recall - a.recall) * (a.precision + b.precision) / 2 for a, b in pairwise(corners)
        )
