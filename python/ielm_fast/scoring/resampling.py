"""Bootstrap intervals and paired tests."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ielm_fast.errors import SettingsError
from ielm_fast.scoring.curve import Vector
from ielm_fast.scoring.outcome import Outcome

RESAMPLES, MOST_RESAMPLES = 1000, 100_000
SEED = 0
_MEASURES = ("precision", "recall", "f1", "best_f1", "auc")


class Estimate(NamedTuple):
    """A measure on the whole data set, and on each resample of it."""

    value: float
    resampled: Vector

    @property
    def interval(self) -> list[float]:
        """The middle 95% of the resamples."""
        return list(np.percentile(self.resampled, [2.5, 97.5]).tolist())


def check_resamples(count: int) -> None:
    if not 100 <= count <= MOST_RESAMPLES:
        raise SettingsError(f"resamples must be from 100 to {MOST_RESAMPLES:,}, not {count}")


def estimates(outcome: Outcome, resamples: int = RESAMPLES) -> dict[str, Estimate]:
    """Precision, recall and F1; and where the whole curve is known, the best F1 and AUC.

    Outcomes on one data set get the same resamples, which is what pairs them. One with no
    threshold of its own takes the best in each resample.
    """

    def measures(weights: NDArray[np.intp] | None) -> tuple[float, ...]:
        curve = outcome.tally.curve(weights)
        whole = outcome.uncut.tally.curve(weights) if outcome.uncut else curve
        best = whole.best
        point = best if outcome.threshold is None else curve.at(outcome.threshold)
        return point.precision, point.recall, point.f1, best.f1, whole.auc

    size, random = len(outcome.tally.gold), np.random.default_rng(SEED)
    draws = (random.integers(size, size=size) for _ in range(resamples))
    table = np.array([measures(np.bincount(units, minlength=size)) for units in draws])
    names = _MEASURES[: 3 if outcome.predictions is None else None]
    return dict(zip(names, map(Estimate, measures(None), table.T), strict=False))


def summary(found: dict[str, Estimate]) -> dict[str, object]:
    intervals = {measure: estimate.interval for measure, estimate in found.items()}
    return {**{measure: one.value for measure, one in found.items()}, "intervals": intervals}


def paired_test(one: Estimate, other: Estimate) -> dict[str, object]:
    """`one` less `other`, and the two-sided chance of such a gap between equal systems."""
    gap = Estimate(one.value - other.value, one.resampled - other.resampled)
    as_large = int((np.abs(gap.resampled - gap.value) >= abs(gap.value)).sum())
    p = (as_large + 1) / (len(gap.resampled) + 1)
    return {"difference": gap.value, "interval": gap.interval, "p": p}
