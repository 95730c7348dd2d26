"""Puts the lines of a page in reading order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from ielm_fast.io.readers.layout import APART, GUTTER, Line, rows_of

_MOST_DEPTH = 8  # of columns within columns
_MOST_COLUMNS = 50


@dataclass
class _Band:
    """Lines over some height of the page, and the stretches of its width that they cover."""

    lines: list[Line]
    spans: list[tuple[float, float]]


def in_order(lines: list[Line]) -> list[Line]:
    """Text that is turned another way than the most comes last."""
    turns = Counter(line.turn for line in lines).most_common()
    groups = ([line for line in lines if line.turn == turn] for turn, _ in turns)
    return [line for group in groups for line in _in_order(group, 0)]


def _in_order(lines: list[Line], depth: int) -> Iterator[Line]:
    """Rows that leave a common gutter form a band, which is read column by column."""
    bands: list[_Band] = []
    for row in rows_of(lines):
        band = _band(row)
        while bands and (joined := _joined(bands[-1], band)):
            bands[-1].lines += band.lines
            band = _Band(bands.pop().lines, joined)
        bands.append(band)
    for above, below in pairwise(bands):  # a row that suits both goes with the larger
        rows = rows_of(above.lines) if len(above.lines) < len(below.lines) else []
        while len(rows) > 1 and (joined := _joined(_band(rows[-1]), below)):
            below.lines, below.spans = rows.pop() + below.lines, joined
            above.lines = above.lines[: sum(map(len, rows))]
    for band in bands:
        if len(band.spans) == 1 or depth == _MOST_DEPTH or len(band.spans) > _MOST_COLUMNS:
            for row in rows_of(band.lines):
                yield from sorted(row, key=attrgetter("left"))
            continue
        for left, right in band.spans:
            yield from _in_order([ln for ln in band.lines if left <= ln.left <= right], depth + 1)


def _band(row: list[Line]) -> _Band:
    return _Band(row, _covered([(line.left, line.right) for line in row], row[0].size))


def _joined(above: _Band, below: _Band) -> list[tuple[float, float]] | None:
    last, first = above.lines[-1], below.lines[0]
    size = min(last.size, first.size)
    columns = len(above.spans) > 1 and len(above.lines) > 10  # both may pause at once
    if not columns and first.base - last.base > APART * max(last.size, first.size):
        return None
    spans = _covered(above.spans + below.spans, size)
    return spans if len(spans) > 1 else None


def _covered(spans: list[tuple[float, float]], size: float) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if merged and left - merged[-1][1] < GUTTER * size / 2:
            merged[-1] = merged[-1][0], max(right, left, merged[-1][1])
        else:
            merged.append((left, max(left, right)))
    return merged
