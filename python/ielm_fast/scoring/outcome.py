"""What a system did on a data set."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ielm_fast.io.extractions import Extraction
from ielm_fast.scoring.curve import Tally
from ielm_fast.scoring.mistakes import Mistake


@dataclass
class Outcome:
    scores: dict[str, Any]  # as `ielm benchmark --json` prints them
    tally: Tally
    threshold: float | None = 0.0  # that the system stands by; None for the best one
    mistakes: Callable[[], Iterable[Mistake]] = tuple  # found on request
    predictions: Sequence[Extraction] | None = None  # of open extraction
    uncut: "Outcome | None" = None  # the same system at threshold 0, if it has a threshold

    @property
    def whole(self) -> "Outcome":
        """The one with the whole curve."""
        return self.uncut or self
