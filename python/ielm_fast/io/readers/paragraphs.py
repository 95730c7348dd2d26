"""From the lines of pages to paragraphs, which go on across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median

from ielm_fast.io.readers.inline import LOWERED, RAISED, with_superscripts
from ielm_fast.io.readers.layout import Line

_BULLET = re.compile(r"[•◦▪▫■□●○‣·∙➢✓]\s*|[-–*] ")
_NUMBERED = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d+\]|\d+(?:\.\d+)+\.?) ")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Exhibit|Listing|Chart|Source) ?[\dIVX]*[.:\d]", re.I)
_ENDED = re.compile(rf"[.!?:][\"'”’)\]]*(?:{RAISED}[^{RAISED}]*{LOWERED})*$")
_DANGLING = re.compile(
    r"(?:[,&(-]|\b(?:an?|the|of|in|on|at|to|by|for|from|with|as|and|or|that|is|was|are|were))$"
)
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"\b(\w++)-\n(\w+)")
_LOOK_AHEAD = 60  # passages, such as the cells of a table, that may interrupt a sentence


@dataclass
class _Passage:
    """Lines that follow each other down one column."""

    page: int
    lines: list[Line]
    full: bool = False  # whether its last line reaches the column's edge

    @property
    def size(self) -> float:
        return self.lines[-1].size


def text_of(pages: list[list[Line]]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each page starts."""
    passages = [found for page, lines in enumerate(pages) for found in _passages(page, lines)]
    spelling = _Spelling(pages)
    parts: list[str] = []
    starts, length = [0], 0
    for paragraph in _paragraphs(passages):
        for passage, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            starts += [length] * (passage.page + 1 - len(starts))
            texts = [line.text for line in passage.lines]
            if passage is paragraph[0] and (bullet := _BULLET.match(texts[0])):
                texts[0] = texts[0][bullet.end() :]
            ahead = [*texts[1:], following.lines[0].text if following else ""]
            text = with_superscripts("".join(map(spelling.ended, texts, ahead)))
            parts.append(text := text.lstrip() + "\n\n" * (following is None))
            length += len(text)
    starts += [length] * (len(pages) - len(starts))
    text = "".join(parts).rstrip()
    return text, tuple(min(start, len(text)) for start in starts)


def heading_of(pages: list[list[Line]]) -> str | None:
    """The first page's largest type, if that is near its start and well above the usual size."""
    lines = [line for line in pages[0] if sum(map(str.isalpha, line.text)) > 2]
    if not lines:
        return None
    largest = max(line.size for line in lines)
    first = next(n for n, line in enumerate(lines) if line.size > 0.97 * largest)
    heading = list(takewhile(lambda line: line.size > 0.97 * largest, lines[first:]))
    usual = median(line.size for page in pages[:3] for line in page)
    if first > 5 or len(heading) > 3 or largest < 1.25 * usual or _NUMBERED.match(heading[0].text):
        return None
    return with_superscripts(" ".join(line.text for line in heading))


def _passages(page: int, lines: list[Line]) -> Iterator[_Passage]:
    steps = Counter(
        round((below.base - above.base) / above.size, 1)
        for above, below in pairwise(lines)
        if _under(above, below) and not _ENDED.search(above.text) and below.text[0].islower()
    )
    pitch = max(steps, key=steps.__getitem__, default=1.3)  # in font sizes
    passage = _Passage(page, [])
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], None], strict=False)):
        passage.lines.append(line)
        around = lines[max(number - 3, 0) : number + 4]
        edge = max(other.right for other in around if abs(other.left - line.left) < 3 * line.size)
        flush = sum(abs(o.right - line.right) + abs(o.left - line.left) < 2 for o in around)
        # A column of a table is no prose, though its cells may be of one width.
        wordy = line.text.count(" ") >= (1 if flush > 2 else 3) or len(passage.lines) > 2
        room = edge - line.right
        if following and _under(line, following):
            fits = room > following.lead + 1.5 * line.size
            if _goes_on(line, following, pitch, wordy and not fits):
                continue
        passage.full = (wordy or len(passage.lines) > 1) and room < 0.2 * (edge - line.left)
        yield passage
        passage = _Passage(page, [])


def _under(above: Line, below: Line) -> bool:
    step = (below.base - above.base) / above.size
    return 0.5 < step < 3 and below.left < above.right and above.left < below.right


def _goes_on(line: Line, following: Line, pitch: float, full: bool) -> bool:
    step, growth = (following.base - line.base) / line.size, abs(following.size / line.size - 1)
    ended = _ENDED.search(line.text)
    if _BULLET.match(following.text) and (ended or not full or following.text[0] not in "-–*"):
        return False
    if _NUMBERED.match(following.text) and not (full and _DANGLING.search(line.text[-8:])):
        return bool(full and not ended and step < 1.1 * pitch and following.text[0].isdecimal())
    if not ended and (following.text[0].islower() or _DANGLING.search(line.text[-8:])):
        return growth < 0.15 and step < max(1.6 * pitch, 2.5 * full)
    # A line may be mostly code, in smaller type, while its sentence goes on.
    unbroken = not ended and abs(step - pitch) < 0.15 * pitch
    return full and growth < (0.15 if unbroken else 0.07) and step < 1.2 * pitch


def _paragraphs(passages: list[_Passage]) -> Iterator[list[_Passage]]:
    """Footnotes and captions that interrupt a paragraph are put before or after it, by page."""
    waiting = passages[::-1]
    while waiting:
        paragraph, later = [waiting.pop()], []
        while (skipped := _continuation(paragraph[-1], waiting[: -_LOOK_AHEAD - 1 : -1])) >= 0:
            crosses = waiting[-skipped - 1].page > paragraph[0].page
            for aside in (waiting.pop() for _ in range(skipped)):
                if aside.page == paragraph[0].page and crosses:
                    yield [aside]
                else:
                    later.append(aside)
            paragraph.append(waiting.pop())
        yield paragraph
        waiting += later[::-1]


def _continuation(passage: _Passage, following: list[_Passage]) -> int:
    """Which of those that follow goes on with the passage's last sentence, or else -1."""
    last = passage.lines[-1]
    dangling = _DANGLING.search(last.text[-8:])
    if _ENDED.search(last.text) or not (passage.full or dangling):
        return -1
    for number, other in enumerate(following):
        first = other.lines[0]
        if other.page > passage.page + 2:
            break
        same_column = other.page == passage.page and first.base > last.base - last.size / 2
        if abs(first.size / last.size - 1) > 0.07 or _CAPTION.match(first.text):
            if first.size > 1.1 * last.size and not dangling and not same_column:
                break  # a heading
            continue
        spaces = sum(line.text.count(" ") for line in other.lines)
        prose = _ENDED.search(other.lines[-1].text) or spaces > min(3 * len(other.lines), 6)
        if first.text[0].islower() and prose:
            return -1 if same_column and number > 3 else number
        if prose and not (same_column and len(other.lines) == 1):
            listed = _BULLET.match(first.text) or _NUMBERED.match(first.text)
            wrapped = dangling or len(passage.lines) > 1 or other.page > passage.page
            return number if wrapped and not same_column and not listed else -1
    return -1


class _Spelling:
    """Tells by the document's other words whether a hyphen at a line's end is part of its word."""

    def __init__(self, pages: list[list[Line]]) -> None:
        text = "\n".join(line.text for page in pages for line in page).lower()
        halves = _BROKEN_WORD.findall(text) if "-\n" in text else []
        self._words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text) if halves else text))
        self._hyphenates = sum(head + tail in self._words for head, tail in halves) >= 3

    def ended(self, line: str, following: str) -> str:
        """The line, with what joins it to the next."""
        if not following or line.endswith("\xad"):
            return line.removesuffix("\xad")
        if not line.endswith(("-", "–", "—", "/")) or not line[-2:-1].strip():
            return f"{line} "
        if not (found := _BROKEN_WORD.search(f"{line[-40:]}\n{following[:40]}")):
            return line
        head, tail = found[1].lower(), found[2].lower()
        if f"{head}-{tail}" not in self._words and head + tail in self._words:
            return line[:-1]
        if following.startswith(("and ", "or ")):
            return f"{line} "  # "pre- and post-war"
        if f"{head}-{tail}" in self._words or not (found[2].islower() and head.isalpha()):
            return line
        if self._hyphenates and not (head in self._words and tail in self._words):
            return line[:-1]
        return f"{line}\n"  # left to the rule for plain text
