"""Scores facts against gold facts by the overlap of their arguments' spans."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ielm_fast.records import Span


class Predicted(Protocol):
    sentence: str
    predicate: str
    subject_spans: list[Span]
    object_spans: list[Span]


Gold = tuple[str, Sequence[Span], Sequence[Span]]
"""A predicate, and all the mentions of its subject and of its object."""


class Counts(NamedTuple):
    right: int
    predicted: int
    found: int
    gold: int
    exact: int  # right predictions that have just the gold's spans


def measures(right: float, predicted: float, found: float, gold: float) -> dict[str, float]:
    precision, recall = right / (predicted or 1), found / (gold or 1)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return {"precision": precision, "recall": recall, "f1": f1}


def count(gold: Sequence[Gold], predictions: Sequence[Predicted]) -> Counts:
    """Predictions that match the same gold facts as an earlier one count once."""
    seen: set[int] = set()
    right = predicted = exact = 0
    for fact in predictions:
        matched = {index for index, wanted in enumerate(gold) if matches(wanted, fact)}
        if matched and matched <= seen:
            continue
        right, predicted = right + bool(matched), predicted + 1
        exact += any(
            fact.subject_spans[0] in gold[i][1] and fact.object_spans[0] in gold[i][2]
            for i in matched
        )
        seen |= matched
    return Counts(right, predicted, len(seen), len(gold), exact)


def matches(gold: Gold, fact: Predicted) -> bool:
    same = gold[0] == fact.predicate
    return same and overlap(gold[1], fact.subject_spans) and overlap(gold[2], fact.object_spans)


def overlap(some: Sequence[Span], others: Sequence[Span]) -> bool:
    return any(a < d and c < b for a, b in some for c, d in others)
