"""Finds the headers, footers and page numbers among the lines of pages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ielm_fast.io.readers.layout import Line, rows_of

_MARGIN = 0.17  # of the page's height, where running heads are looked for
_NEARBY = 4  # pages, within which a running head recurs
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)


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
    rows = rows_of(page)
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
