"""CaRB's tuple match (Bhardwaj, Aggarwal and Mausam, 2019), and OpenIE6's one-to-one variant."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.extractions import Extraction
from ielm_fast.io.textfiles import tabbed_rows
from ielm_fast.scoring.curve import Gain, Tally
from ielm_fast.scoring.tuples import BySentence

_BE = frozenset((word, 0) for word in "be is am are was were been being".split())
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


class _Slot(NamedTuple):
    # Each word with how often it came before, so that shared words are an intersection of sets.
    words: frozenset[tuple[str, int]]
    be: int


def match(gold: Extraction, prediction: Extraction) -> Match:
    return _match(_slots(gold), _reports(gold), _slots(prediction))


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


def sums(matches: Sequence[Sequence[Match]]) -> tuple[float, float]:
    """One sentence's summed precision and recall. `matches` has a row for each prediction."""
    precision = sum(assign([[m[0] for m in row] for row in matches]).values())
    return precision, sum(max(m[1] for m in column) for column in zip(*matches, strict=True))


def tallies(gold: BySentence, predicted: BySentence) -> dict[str, Tally]:
    found = [(list(_gains(own, predicted.get(key, []))), len(own)) for key, own in gold.items()]
    return {
        name: Tally(([both[index] for both in gains], size) for gains, size in found)
        for index, name in enumerate(("official", "one_to_one"))
    }


def _gains(gold: list[Extraction], predictions: list[Extraction]) -> Iterator[tuple[Gain, Gain]]:
    """At each confidence, by the official recall and by the one-to-one."""

    def confidence(number: int) -> float:
        return predictions[number].confidence

    wanted = [(_slots(one), _reports(one)) for one in gold]
    precision, one_to_one, covered = _Pairing(), _Pairing(), [0.0] * len(gold)
    order = sorted(range(len(predictions)), key=confidence, reverse=True)
    for threshold, group in groupby(order, confidence):
        count, precise, paired, before = 0, 0.0, 0.0, sum(covered)
        for number in group:
            given, count = _slots(predictions[number]), count + 1
            precisions, recalls = zip(*(_match(*one, given) for one in wanted), strict=True)
            if any(precisions):
                precise += precision.add(number, precisions)
                paired += one_to_one.add(number, recalls)
                covered = list(map(max, covered, recalls))
        gain = Gain(threshold, count, precise, sum(covered) - before)
        yield gain, Gain(threshold, count, precise, paired)


class _Pairing:
    """`assign` over rows that come one at a time. A row that goes unpaired stays so among more."""

    def __init__(self) -> None:
        self._rows: dict[int, Sequence[float]] = {}
        self._total = 0.0

    def add(self, number: int, scores: Sequence[float]) -> float:
        """What the row adds to the paired scores."""
        rows, before = sorted([*self._rows.items(), (number, scores)]), self._total
        paired = assign([row for _, row in rows])
        self._rows, self._total = dict(rows[index] for index in paired), sum(paired.values())
        return self._total - before


def _reports(gold: Extraction) -> bool:
    return any(word in gold.relation for word in _SAYING)


def _match(wanted: list[_Slot], reports: bool, given: list[_Slot]) -> Match:
    best = _overlap(wanted, given)
    if reports and len(given) == 3:
        best = max(best, _overlap(wanted, [given[0], given[2], given[1]]))
    return best


def _slots(extraction: Extraction) -> list[_Slot]:
    """The relation, the first argument, and all further arguments together."""
    slots = [extraction.relation, *extraction.arguments[:1]]
    if len(extraction.arguments) > 1:
        slots.append(" ".join(extraction.arguments[1:]))
    return list(map(_slot, slots))


def _slot(text: str) -> _Slot:
    seen: dict[str, int] = {}
    words = []
    for word in text.split():
        words.append((word, before := seen.get(word, 0)))
        seen[word] = before + 1
    return _Slot(frozenset(words), seen.get("be", 0))


def _overlap(wanted: list[_Slot], given: list[_Slot]) -> Match:
    if len(given) < len(wanted):
        return 0.0, 0.0
    shared = len(wanted[0].words & given[0].words)
    shared += given[0].be > wanted[0].be and not _BE.isdisjoint(wanted[0].words)
    if not shared:
        return 0.0, 0.0
    shared += sum(len(a.words & b.words) for a, b in zip(wanted[1:], given[1:], strict=False))
    sizes = (sum(len(slot.words) for slot in slots[: len(wanted)]) for slots in (given, wanted))
    return shared / next(sizes), shared / next(sizes)
