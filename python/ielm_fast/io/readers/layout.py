"""From words at places on a page to its lines in reading order, without running heads.

Lengths are in points, and `base` grows down the page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from ielm_fast.io.readers.inline import LOWERED, RAISED

_GUTTER = 0.7  # in font sizes: the narrowest gap between columns
_APART = 3  # in font sizes: words this far apart are on no common line, nor lines in one passage
_MARGIN = 0.15  # of the page's height, where running heads are looked for
_NEARBY = 4  # pages, within which a running head recurs
_MOST_DEPTH = 8  # of columns within columns
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_LABEL = re.compile(r"\W|\(?\w{1,2}[.)]|[\d.]+")  # of a list's item or a heading


class Word(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    size: float


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    base: float
    size: float
    lead: float  # the width of its first word
    place: float  # from 0 at the page's top to 1 at its foot


def lines_of(words: list[Word], top: float, foot: float) -> list[Line]:
    """`words` are in the order in which the file draws them."""
    lines = [_line(run, top, foot) for run in _runs(words)]
    return list(_in_order(lines, 0))


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """A file may draw a row straight across its columns. Their edges show as aligned gaps."""
    pairs = list(pairwise(words))
    edges = Counter(round(b.left) for a, b in pairs if _level(a, b) and _gap(a, b) > _GUTTER)
    starts = Counter(round(word.left) for word in words)
    run = words[:1]
    for before, word in pairs:
        gap, edge = _gap(before, word), round(word.left)
        aligned = gap > _GUTTER and edges[edge] >= max(3, starts[edge] / 3)
        labelled = len(run) == 1 and _LABEL.fullmatch(before.text)
        if not _level(before, word) or not -1 < gap < _APART or (aligned and not labelled):
            yield run
            run = []
        run.append(word)
    yield run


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
    return Line(text, first.left, words[-1].right, base, size, first.right - first.left, place)


@dataclass
class _Band:
    """Lines over some height of the page, and the stretches of its width that they cover."""

    lines: list[Line]
    spans: list[tuple[float, float]]


def _in_order(lines: list[Line], depth: int) -> Iterator[Line]:
    """Rows that leave a common gutter form a band, which is read column by column."""
    bands: list[_Band] = []
    for row in _rows(lines):
        band = _Band(row, _covered([(line.left, line.right) for line in row], row[0].size))
        while bands and (joined := _joined(bands[-1], band)):
            bands[-1].lines += band.lines
            band = _Band(bands.pop().lines, joined)
        bands.append(band)
    for band in bands:
        if len(band.spans) == 1 or depth == _MOST_DEPTH or len(band.spans) > 50:
            for row in _rows(band.lines):
                yield from sorted(row, key=lambda line: line.left)
            continue
        for left, right in band.spans:
            yield from _in_order([ln for ln in band.lines if left <= ln.left <= right], depth + 1)


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if rows and line.base - rows[-1][0].base < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _joined(above: _Band, below: _Band) -> list[tuple[float, float]] | None:
    last, first = above.lines[-1], below.lines[0]
    size = min(last.size, first.size)
    if first.base - last.base > _APART * max(last.size, first.size):
        return None
    spans = _covered(above.spans + below.spans, size)
    return spans if len(spans) > 1 else None


def _covered(spans: list[tuple[float, float]], size: float) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if merged and left - merged[-1][1] < _GUTTER * size / 2:
            merged[-1] = merged[-1][0], max(right, left, merged[-1][1])
        else:
            merged.append((left, max(left, right)))
    return merged


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head stands apart in a margin, and recurs nearby or holds the page's number."""
    margins = [list(_marginal(page)) for page in pages]
    seen = defaultdict(set)
    for number, lines in enumerate(margins):
        for line in lines:
            for key in _keys(line, number):
                seen[key].add(number)
    kept = []
    for number, (page, lines) in enumerate(zip(pages, margins, strict=True)):
        near = set(range(number - _NEARBY, number + _NEARBY + 1)) - {number}
        heads = {
            line
            for line in lines
            if _PAGE_NUMBER.fullmatch(line.text)
            or any(not seen[key].isdisjoint(near) for key in _keys(line, number))
        }
        # What stands level with a page number in the outer margin names the chapter.
        levels = {round(line.base) for line in heads if not 0.1 < line.place < 0.9}
        heads |= {line for line in lines if round(line.base) in levels}
        kept.append([line for line in page if line not in heads] or page)
    return kept


def _marginal(page: list[Line]) -> Iterator[Line]:
    """Up to three rows at the top and at the foot, with a gap between them and the body."""
    rows = _rows(page)
    for side in (rows[:4], rows[:-5:-1]):
        apart = 0
        for count, (row, inner) in enumerate(pairwise(side), 1):
            outer = not _MARGIN < row[0].place < 1 - _MARGIN
            if not outer and not (count == 1 and _PAGE_NUMBER.fullmatch(row[0].text)):
                break
            if abs(inner[0].base - row[0].base) > 1.6 * min(row[0].size, inner[0].size):
                apart = count
        for row in side[:apart]:
            yield from row


def _keys(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    """What a running head shares with those of other pages."""
    level = round(line.base / 4)
    is_sentence = line.text.endswith(".") and "page" not in line.text.lower()
    yield level, line.text if is_sentence else _NUMBER.sub("#", line.text)
    words = line.text.split()
    for word in (words[0], words[-1]):
        if _NUMBER.fullmatch(word):
            yield level, int(word) - page
