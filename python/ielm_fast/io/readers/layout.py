"""From words at places on a page to its lines.

Lengths are in points, and `base` grows down the page.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import median_high
from typing import NamedTuple

from ielm_fast.io.readers.inline import LOWERED, RAISED

GUTTER = 0.7  # in font sizes: the narrowest gap between columns
APART = 3  # in font sizes: words this far apart are on no common line, nor lines in one passage
_LEFT = attrgetter("left")
_LABEL = re.compile(r"\W|\(?\w{1,2}[.)]|[\d.]+")  # of a list's item or a heading


class Word(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    size: float
    turn: int  # quarter turns of its text from upright


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    base: float
    size: float
    lead: float  # the width of its first word
    place: float  # from 0 at the page's top to 1 at its foot
    turn: int


def lines_of(words: list[Word], top: float, foot: float) -> list[Line]:
    """`words` run one way, and are in the order in which the file draws them."""
    return [_line(run, top, foot) for run in _runs(words)]


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """A file may draw a row straight across its columns, so rows are cut at gutters."""
    rows = [words[:1]]
    for before, word in pairwise(words):
        if not _level(before, word) or _gap(before, word) < -1:
            rows.append([])
        rows[-1].append(word)
    starts = Counter(round(b.left) for row in rows for a, b in pairwise(row) if _gap(a, b) > GUTTER)
    edges = sorted(edge for edge, count in starts.items() if count >= 3)
    for number, row in enumerate(rows):
        above, below = rows[max(number - 3, 0) : number][::-1], rows[number + 1 : number + 4]
        if _is_justified(row, above + below):
            yield row
            continue
        run = row[:1]
        for before, word in pairwise(row):
            labelled = len(run) == 1 and _LABEL.fullmatch(before.text)
            wide = _gap(before, word) > (APART if labelled else GUTTER)
            if wide and _is_gutter(before, word, edges, above, below):
                yield run
                run = []
            run.append(word)
        yield run


def _is_justified(row: list[Word], others: list[list[Word]]) -> bool:
    """Whether its gaps, however wide, are equal, and stretch it to the width of another row."""
    gaps = [_gap(before, after) for before, after in pairwise(row)]
    if max(gaps, default=0) > 1.1 * min(gaps, default=0) + 0.2:
        return False
    return (len(gaps) > 1 and max(gaps) < APART) or any(
        abs(other[-1].right - row[-1].right) < 1.5 and abs(other[0].left - row[0].left) < 1.5
        for other in others
    )


def _is_gutter(
    before: Word, after: Word, edges: list[int], above: list[list[Word]], below: list[list[Word]]
) -> bool:
    """Whether the rows above or below are blank at this gap too."""

    def blank(rows: list[list[Word]], x: float) -> int:
        """How many rows, from the first, are blank at `x`."""
        nearest = (row[max(bisect(row, x + slack, key=_LEFT) - 1, 0)] for row in rows)
        covered = (n for n, w in enumerate(nearest) if w.left - slack < x < w.right + slack)
        return next(covered, len(rows))

    slack, gap = GUTTER * after.size / 3, _gap(before, after)
    if gap > APART:
        near = [r for r in above[:1] + below[:1] if abs(r[0].base - after.base) < 2 * after.size]
        if blank(near, (before.right + after.left) / 2) == len(near):
            return True
    within = edges[bisect(edges, before.right + 2 * slack) : bisect(edges, after.left + 1)]
    places = (edge - 2 * slack for edge in within)
    return any(blank(above, x) + blank(below, x) >= (2 if gap > 1.2 else 3) for x in places)


def _level(one: Word, other: Word) -> bool:
    return abs(one.base - other.base) < 0.6 * max(one.size, other.size)


def _gap(before: Word, after: Word) -> float:
    return (after.left - before.right) / max(before.size, after.size)


def _line(words: list[Word], top: float, foot: float) -> Line:
    size = median_high(word.size for word in words)
    base = median_high(word.base for word in words)
    parts = []
    for before, word in zip([words[0], *words], words, strict=False):
        raised = word.base < base - 0.2 * size and word.size < 0.9 * size
        touching = _gap(before, word) < 0.1 and abs(before.base - word.base) > 0.1 * size
        parts += ["" if touching else " ", RAISED + word.text + LOWERED if raised else word.text]
    first, place = words[0], (base - top) / ((foot - top) or 1)
    text = "".join(parts).strip()
    lead = first.right - first.left
    return Line(text, first.left, words[-1].right, base, size, lead, place, first.turn)


def rows_of(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if rows and line.base - rows[-1][0].base < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows
