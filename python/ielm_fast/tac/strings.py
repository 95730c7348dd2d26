"""Strings as TAC's documents write them, and as its run files do."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable

from ielm_fast.entities.values import iso_date, padded_date
from ielm_fast.records import Span
from ielm_fast.tac.slots import DATE_VALUED

_ESCAPE = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_JOINED = re.compile(r"(?<=[A-Za-z0-9])[A-Za-z0-9]")
_DATE = re.compile(r"-?[0-9X]{4}-[0-9X]{2}-[0-9X]{2}")


def plain(mention: str) -> str:
    """LDC's rule for a mention's string: single spaces, none for a line break after a hyphen."""
    return " ".join(re.sub(r"-\r?\n", "-", mention).split())


def column(name: str) -> str:
    """An id as a run file can hold it."""
    return "_".join(name.split())


def readable(mention: str) -> str:
    """A mention's string as a person reads it: AT&T, where its document has AT&amp;T."""
    return plain(unescaped(mention)[0])


def unescaped(source: str) -> tuple[str, Callable[[int], int]]:
    """The text with its escapes decoded, and what takes an offset in it back to the source."""
    parts, ends, source_ends = [], [0], [0]
    for escape in _ESCAPE.finditer(source):
        parts.append(source[source_ends[-1] : escape.start()] + html.unescape(escape[0]))
        ends.append(ends[-1] + len(parts[-1]))
        source_ends.append(escape.end())

    def in_source(offset: int) -> int:
        before = bisect_right(ends, offset) - 1
        return source_ends[before] + offset - ends[before]

    return "".join([*parts, source[source_ends[-1] :]]), in_source


def places(name: str, source: str) -> list[Span]:
    """Where a document has a name, however it escapes and wraps it. Whole words, if any."""
    text, in_source = unescaped(source)
    pattern = r"\s+".join(map(re.escape, name.split())).replace(r"\-", r"\-(?:\r?\n)?")
    spans = [found.span() for found in re.finditer(pattern, text)] if pattern else []
    whole = [(a, b) for a, b in spans if not _JOINED.match(text, a) and not _JOINED.match(text, b)]
    return [(in_source(start), in_source(end)) for start, end in whole or spans]


def normalised(slot: str, filler: str) -> str | None:
    """A filler as 2013 wants it. None for a date, such as "Tuesday", that does not say when."""
    filler = readable(filler)
    if slot not in DATE_VALUED or _DATE.fullmatch(filler):
        return filler
    date = iso_date(filler)
    return padded_date(date) if date else None
