"""Scores facts against gold facts by the overlap of their arguments' spans."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from ielm_fast.records import Span
from ielm_fast.scoring.curve import Point


class Predicted(Protocol):
    predicate: str
    subject_spans: list[Span]
    object_spans: list[Span]


Gold = tuple[str, Sequence[Span], Sequence[Span]]
"""A predicate, and all the mentions of its subject and of its object."""


def measures(right: float, predicted: float, found: float, gold: float) -> dict[str, float]:
    point = Point(0, right / predicted if predicted else 0.0, found / gold if gold else 0.0)
    return {"precision": point.precision, "recall": point.recall, "f1": point.f1}


def score(passages: Iterable[tuple[Sequence[Gold], Sequence[Predicted]]]) -> dict[str, Any]:
    """Micro-averaged. Predictions that match the same gold facts as an earlier one count once.

    `exact` is the share of the right predictions that have just the gold's spans.
    """
    counts: Counter[str] = Counter()
    for gold, predictions in passages:
        seen: set[int] = set()
        for fact in predictions:
            matched = {index for index, wanted in enumerate(gold) if matches(wanted, fact)}
            if matched and matched <= seen:
                continue
            counts.update(predicted=1, right=bool(matched))
            counts["exact"] += any(
                fact.subject_spans[0] in gold[i][1] and fact.object_spans[0] in gold[i][2]
                for i in matched
            )
            seen |= matched
        counts.update(found=len(seen), gold=len(gold))
    result = measures(counts["right"], counts["predicted"], counts["found"], counts["gold"])
    return {
        **result,
        "exact": counts["exact"] / max(counts["right"], 1),
        "predictions": counts["predicted"],
        "gold": counts["gold"],
    }


def matches(gold: Gold, fact: Predicted) -> bool:
    same = gold[0] == fact.predicate
    return same and _overlap(gold[1], fact.subject_spans) and _overlap(gold[2], fact.object_spans)


def _overlap(some: Sequence[Span], others: Sequence[Span]) -> bool:
    return any(a < d and c < b for a, b in some for c, d in others)
