"""The labels of single words that come straight from the parse: syntax, names and noun phrases."""

import math
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ielm_fast.kernel import WORD
from ielm_fast.model.labels import DEPS, NAMES, POS
from ielm_fast.training.examples import UNKNOWN
from ielm_fast.training.teacher.tree import NOMINAL, Word

_DEPS = {name: number for number, name in enumerate(DEPS)} | {"contrast": DEPS.index("appos")}
_POS = {name: number for number, name in enumerate(POS)}
_NAMES = {
    "PERSON": "PER",
    "CARDINAL": "NUM",
    "WORK_OF_ART": "WORK",
    "PERCENT": "QUANTITY",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
    **dict.fromkeys(["LAW", "LANGUAGE"], "MISC"),
    **{name: name for name in "ORG DATE NORP PRODUCT EVENT MONEY QUANTITY TIME".split()},
}
_CALENDAR = re.compile(
    r"\b(?:\d{3,4}s?\b(?![ -](?:year|day|month|week|hour))|\d+/\d+|\w+(?:st|nd|rd|th)[ -]centur"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?!ade))"
)
_NOT_HEADS = ("compound", "nummod", "quantmod", "piece", "amod", "det", "nmod")
_BEFORE_NOUN = ("det", "predet", "amod", "compound", "nummod", "nmod", "quantmod", "advmod")

Name = tuple[int, int, str]
"""The first word, the word after the last, and one of NAMES."""


def word_labels(sentence: list[Word]) -> NDArray[np.void]:
    words = np.zeros(len(sentence), WORD)
    words["pos"] = [_POS.get(word.pos, 0) for word in sentence]
    words["dep"] = [_DEPS.get(word.dep, 0) for word in sentence]
    words["head"] = [word.head.i - word.i for word in sentence]
    words["plural"] = [word.plural and word.form != "you" for word in sentence]
    words["kind"], words["feminine"] = UNKNOWN, math.nan
    for name in names(sentence):
        mark_name(words, name)
    for first, end in _noun_phrases(sentence):
        words["phrase"][first:end] = [1] + [2] * (end - first - 1)
    return words


def mark_name(words: NDArray[np.void], name: Name) -> None:
    first, end, kind = name
    words["name"][first:end], words["name_starts"][first:end] = NAMES.index(kind), 0
    words["name_starts"][first] = 1


def names(sentence: list[Word]) -> Iterator[Name]:
    """Without an article or a possessive mark. A range of dates is two dates."""
    runs: list[list[Word]] = []
    for word in sentence:
        if word.entity in _NAMES and not (word.entity == "DATE" and _parts_dates(word)):
            goes_on = word.inside_entity and runs and runs[-1][-1].i == word.i - 1
            runs += [] if goes_on else [[]]
            runs[-1].append(word)
    for run in runs:
        kind = _NAMES[run[0].entity]
        if kind == "DATE" and not _CALENDAR.search(" ".join(word.form for word in run)):
            kind = "TIME"
        article = run[0].form == "the" and (kind != "WORK" or run[0].text == "the")
        first, end = run[0].i + (article or run[0].form == '"'), run[-1].i + 1
        end -= run[-1].form in ("'s", "'", ",", '"') and kind != "WORK"
        if first < end:
            yield first, end, kind


def _parts_dates(word: Word) -> bool:
    if word.form == "between":
        return True
    return (
        word.form in ("—", "-", "to", "and", "through")
        and len(word.neighbour(-1)) == 4
        and word.neighbour(-1).isdecimal()
    )


def _noun_phrases(sentence: list[Word]) -> Iterator[tuple[int, int]]:
    """An owner's phrase ends before the phrase of what it owns."""
    taken = 0
    for word in sentence:
        if (word.pos not in NOMINAL and word.dep != "poss") or word.dep in _NOT_HEADS:
            continue
        if (
            any(above.dep in _NOT_HEADS for above in word.lineage() if above.i > word.i)
            and word.dep != "poss"
        ):
            continue
        before = [c.subtree()[0] for c in word.kids(*_BEFORE_NOUN) if c.i < word.i]
        first = max(min(before, default=word.i), taken)
        first += sentence[first].dep == "case" and first < word.i
        taken = word.i + 1
        yield first, taken
