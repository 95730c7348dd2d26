"""Finds the sentences of a document, as offsets into the text as given."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

import sentencex

from ielm_fast.records import Span

Splitter = Callable[[str], Iterator[Span]]

# The splitter sees this many characters at a time, which bounds its memory and a sentence's length.
BLOCK = 20_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_ENDS = "\r\n\f\v\x85\u2028\u2029"
_LINE = re.compile(f"[^{_LINE_ENDS}]+")
_LINE_END = re.compile(f"\r\n|[{_LINE_ENDS}]")
_ITEM = re.compile(
    r"\s*(?:[•◦▪‣·]|#{1,6}|(?P<dash>[-*+])|\(?(?P<count>\d{1,3}|[a-z](?=\)))[.)])\s+"
)
# A mail's quoted lines. One ">" before a number compares, unless the line before is quoted too.
_QUOTED = re.compile(r"^[ \t]*>(?! ?[-\d$€£.=]).*(?:\n[ \t]*>.*)*(\n(?![a-z]))?", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"[ \t>]*>")
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?", re.DOTALL)
_DANGLING = re.compile(
    r"(?:[,;&(-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|as|and|or|that|is|was|are|were"
    r"|not|if|whether|than))$"
)
_CLOSED = re.compile(r"[.:;!?][\"'”’)\]]*$")
# What follows a footnote's mark, or a citation after "et al.", decides if its sentence ends there.
_NOTE = re.compile(r"[.!?]\s?(?:\[[^\[\]]{1,30}\]|[⁰¹²³⁴-⁹†‡]){1,20}\s*")
# The splitter takes some words for abbreviations, which before a capital they seldom are. And it
# does not know some titles, which never end a sentence before a name.
_MISJUDGED = re.compile(
    r"\.(?:(?:(?<=\bMay.)|(?<= no.)|(?<= art.)|(?<=\bWar I.))\s+(?=[A-Z][a-z ])"
    r"|(?P<title>(?<=\bM[sx].)|(?<=\bAmb.)|(?<=\b(?:Atty|Cllr).))\s+(?=\w))"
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
    if ">" in text:
        text = _QUOTED.sub(_unquoted, text)
    for start, end in _paragraphs(text):
        yield from split_with(_sentence_starts, text, start, end)


def _unquoted(quoted: re.Match[str]) -> str:
    """The lines with blanks for their marks. A paragraph ends wherever the speaker changes."""
    lines, depth = [], 0
    for line in quoted[0].removesuffix("\n").split("\n"):
        marks = _QUOTE_MARKS.match(line)
        assert marks
        changes, depth = marks[0].count(">") != depth, marks[0].count(">")
        lines.append(("\u2029" * changes).ljust(marks.end()) + line[marks.end() :])
    return "\n".join(lines) + "\u2029" * bool(quoted[1])


def split_with(
    find_starts: Callable[[str], list[int]], text: str, start: int, end: int
) -> Iterator[Span]:
    """Runs a splitter, which gives the offsets where sentences start, a block at a time."""
    while start < end:
        stop = end if end - start <= BLOCK else next(_blocks(text, start, end))[1]
        cuts = [start + offset for offset in find_starts(encodable(text[start:stop])) if offset]
        if stop == end or not cuts:  # otherwise the last sentence goes on in the next block
            cuts.append(stop)
        for cut in cuts:
            sentence = text[start:cut].rstrip()
            if sentence[:1].isalnum() and sentence[-1] < "\u200b":  # as nearly all are
                yield start, start + len(sentence)
            else:
                yield from _trimmed(text, start, cut)
            start = cut


def _sentence_starts(block: str) -> list[int]:
    block = block.replace("\r", " ").replace("\n", " ").replace("\f", " ")
    starts = set(accumulate(map(len, sentencex.segment("en", block)[:-1])))
    for stop in _MISJUDGED.finditer(block):
        (starts.discard if stop["title"] is not None else starts.add)(stop.end())
    if "[" in block or not block.isascii():
        for note in _NOTE.finditer(block):
            if note[0][1] == " " and block[note.end() : note.end() + 1].isupper():
                continue  # the mark may open the next sentence
            starts.difference_update(range(note.start() + 1, note.end() + 1))
            if note[0][-1] == " " and block[note.end() : note.end() + 1].isupper():
                starts.add(note.end())
    return sorted(starts)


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
    start = end = after = 0
    previous, listing = "", False
    for whole in text.splitlines(keepends=True):
        first, after = after, after + len(whole)
        if not (line := whole.strip()):
            continue
        last = first + len(whole.rstrip(_LINE_ENDS))
        item = _ITEM.match(text, first, last)
        fresh = not previous or _parts(text[end:first]) or previous.startswith("#")
        if fresh or (_opens_item(item, previous, listing) if item else _breaks(previous, line)):
            if previous:
                yield start, end
            start, listing = item.end() if item else first, bool(item)
        end, previous = last, line
    if previous:
        yield start, end


def _parts(gap: str) -> bool:
    """Whether the space between two lines ends a paragraph. A sentence may run over a page."""
    return "\u2029" in gap or ("\f" not in gap and len(_LINE_END.findall(gap)) > 1)


def _opens_item(item: re.Match[str], previous: str, listing: bool) -> bool:
    """Whether a line's first mark or number opens an item, and is no part of a wrapped sentence."""
    if not (item["count"] or item["dash"]) or _CLOSED.search(previous[-8:]):
        return True
    if _DANGLING.search(previous[-8:]):
        return listing and previous.endswith((",", " and", " or"))
    return bool(listing or item["dash"] or item["count"] == "1" or len(previous) < _WRAP_WIDTH)


def _breaks(line: str, following: str) -> bool:
    """Whether the break between two lines ends a heading, and is no hard wrap."""
    if following[0].islower() or _DANGLING.search(line[-8:]):
        return False
    return len(line) < _WRAP_WIDTH and (line.istitle() or len(line) < 0.7 * len(following))
