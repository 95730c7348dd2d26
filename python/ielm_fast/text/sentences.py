"""Finds the sentences of a document, as offsets into the text as given."""

import re
from collections.abc import Callable, Iterator

import sentencex

from ielm_fast.records import Span

# The splitter sees this many characters at a time, which bounds its memory and a sentence's length.
BLOCK = 20_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]+")
_LINE_END = re.compile(r"\r\n|[\r\n\f\v\x85\u2028\u2029]")
_ITEM = re.compile(r"\s*(?:[-*+•◦▪‣·>]|#{1,6}|\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,3}\))\s+")
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?", re.DOTALL)
_DANGLING = re.compile(
    r"(?:[,;&(-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|as|and|or|that|is|was|are|were))$"
)
# The splitter takes these words for abbreviations, which before a capital they seldom are.
_NO_ABBREVIATION = re.compile(
    r"\.(?:(?<=\bMay.)|(?<= no.)|(?<= art.)|(?<=\bWar I.))\s+(?=[A-Z][a-z ])"
)
# A shorter line than this was not ended by a wrapping editor.
_WRAP_WIDTH = 45


def encodable(text: str) -> str:
    """`text` with each lone surrogate replaced, so that UTF-8 takes it and offsets hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def split_lines(text: str) -> Iterator[Span]:
    """The lines that are not blank, for input with one sentence a line."""
    for line in _LINE.finditer(text):
        for start, end in _blocks(text, *line.span()):
            yield from _trimmed(text, start, end)


def split_sentences(text: str) -> Iterator[Span]:
    """Sentences of running text. Headings and list items stand alone; hard wraps are joined."""
    for start, end in _paragraphs(text):
        yield from split_with(_sentence_starts, text, start, end)


def split_with(
    find_starts: Callable[[str], list[int]], text: str, start: int, end: int
) -> Iterator[Span]:
    """Runs a splitter, which gives the offsets where sentences start, a block at a time."""
    while start < end:
        stop = next(_blocks(text, start, end))[1]
        cuts = [start + offset for offset in find_starts(encodable(text[start:stop])) if offset]
        if stop == end or not cuts:  # otherwise the last sentence goes on in the next block
            cuts.append(stop)
        for cut in cuts:
            yield from _trimmed(text, start, cut)
            start = cut


def _sentence_starts(block: str) -> list[int]:
    found = sentencex.get_sentence_boundaries("en", block.replace("\r", " ").replace("\n", " "))
    starts = [sentence["start_index"] for sentence in found]
    return sorted({*starts, *(match.end() for match in _NO_ABBREVIATION.finditer(block))})


def _blocks(text: str, start: int, end: int) -> Iterator[Span]:
    """Cuts a stretch of text into pieces of at most `BLOCK` characters, at spaces if it can."""
    while end - start > BLOCK:
        stop = text.rfind(" ", start + 1, start + BLOCK) + 1 or start + BLOCK
        yield start, stop
        start = stop
    yield start, end


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The stretch without the white space around it, or nothing if it is blank."""
    if content := _CONTENT.search(text, start, end):
        yield content.span()


def _paragraphs(text: str) -> Iterator[Span]:
    start = end = 0
    previous = ""
    for match in _LINE.finditer(text):
        line = match.group().strip()
        if not line:
            continue
        item = _ITEM.match(text, *match.span())
        if not previous or item or _breaks(previous, line, text[end : match.start()]):
            if previous:
                yield start, end
            start = item.end() if item else match.start()
        end, previous = match.end(), line
    if previous:
        yield start, end


def _breaks(line: str, following: str, gap: str) -> bool:
    """Whether the break between two lines ends a paragraph or heading, and is no hard wrap."""
    if len(_LINE_END.findall(gap)) > 1 or "\u2029" in gap or line.startswith("#"):
        return True
    if following[0].islower() or _DANGLING.search(line[-8:]):
        return False
    return len(line) < _WRAP_WIDTH and (line.istitle() or len(line) < 0.7 * len(following))
