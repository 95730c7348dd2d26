"""CaRB's tuple match (Bhardwaj, Aggarwal and Mausam, 2019), and OpenIE6's one-to-one variant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.scoring.curve import Curve, Gain
from ielm_fast.scoring.tuples import BySentence, Extraction, tabbed_rows

_BE = frozenset(["be", "is", "am", "are", "was", "were", "been", "being"])
_SAYING = ("said", "told", "added", "adds", "says")

Match = tuple[float, float]
"""The precision and the recall of one prediction against one gold tuple."""


def read_gold(path: Path) -> list[Extraction]:
    """Reads sentence, relation and arguments from each line. Context arguments are dropped."""
    gold = []
    for number, columns in tabbed_rows(path):
        if len(columns) < 2:
            raise InputError(
                f"{path}, line {number}: expected a sentence, a relation and arguments, "
                "with tabs between them"
            )
        arguments = tuple(argument for argument in columns[2:] if "C: " not in argument)
        gold.append(Extraction(columns[0], columns[1], arguments))
    return gold


def match(gold: Extraction, prediction: Extraction) -> Match:
    wanted, given = _slots(gold), _slots(prediction)
    best = _overlap(wanted, given)
    if len(given) == 3 and any(word in gold.relation for word in _SAYING):
        best = max(best, _overlap(wanted, [given[0], given[2], given[1]]))
    return best


def assign(scores: Sequence[Sequence[float]]) -> dict[int, float]:
    """Greedily pairs columns (gold) with rows (predictions), and gives each paired row's score."""
    cells = sorted(
        (-score, column, row)
        for row, line in enumerate(scores)
        for column, score in enumerate(line)
        if score
    )
    paired: dict[int, float] = {}
    taken = set()
    for score, column, row in cells:
        if row not in paired and column not in taken:
            paired[row] = -score
            taken.add(column)
    return paired


def sums(matches: Sequence[Sequence[Match]], one_to_one: bool = False) -> tuple[float, float]:
    """One sentence's summed precision and recall. `matches` has a row for each prediction."""
    precision = sum(assign([[m[0] for m in row] for row in matches]).values())
    recalls = [[m[1] for m in row] for row in matches]
    if one_to_one:
        return precision, sum(assign(recalls).values())
    return precision, sum(map(max, zip(*recalls, strict=True)))


def curve(gold: BySentence, predicted: BySentence, one_to_one: bool = False) -> Curve:
    gains = (
        gain
        for key, tuples in gold.items()
        for gain in _gains(tuples, predicted.get(key, []), one_to_one)
    )
    return Curve.of(gains, sum(map(len, gold.values())))


def _gains(
    gold: list[Extraction], predictions: list[Extraction], one_to_one: bool
) -> Iterator[Gain]:
    rows = [(p.confidence, [match(wanted, p) for wanted in gold]) for p in predictions]
    counts = Counter(prediction.confidence for prediction in predictions)
    before = (0.0, 0.0)
    for threshold in sorted(counts, reverse=True):
        now = sums([row for confidence, row in rows if confidence >= threshold], one_to_one)
        yield Gain(threshold, counts[threshold], now[0] - before[0], now[1] - before[1])
        before = now


def _slots(extraction: Extraction) -> list[list[str]]:
    """The words of the relation, the first argument, and all further arguments together."""
    slots = [extraction.relation, *extraction.arguments[:1]]
    if len(extraction.arguments) > 1:
        slots.append(" ".join(extraction.arguments[1:]))
    return [slot.split() for slot in slots]


def _overlap(wanted: list[list[str]], given: list[list[str]]) -> Match:
    if len(given) < len(wanted):
        return 0.0, 0.0
    shared = _shared(wanted[0], given[0])
    shared += given[0].count("be") > wanted[0].count("be") and not _BE.isdisjoint(wanted[0])
    if not shared:
        return 0.0, 0.0
    shared += sum(map(_shared, wanted[1:], given[1:]))
    return shared / sum(map(len, given[: len(wanted)])), shared / sum(map(len, wanted))


def _shared(wanted: list[str], given: list[str]) -> int:
    return sum(min(wanted.count(word), given.count(word)) for word in set(wanted) & set(given))
