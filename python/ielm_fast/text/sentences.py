"""Finds the sentences of a document, as offsets into the text as given."""

import re
from collections.abc import Callable
from functools import partial

import sentencex

from ielm_fast import _core
from ielm_fast.records import Span

Splitter = Callable[[str], list[Span]]

_SURROGATE = re.compile("[\ud800-\udfff]")
_segment = partial(sentencex.segment, "en")


def encodable(text: str) -> str:
    """`text` with each lone surrogate replaced, so that UTF-8 takes it and offsets hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def split_lines(text: str) -> list[Span]:
    """The lines that are not blank, for input with one sentence a line."""
    return _core.sentences_of_lines(text)


def split_sentences(text: str) -> list[Span]:
    """Sentences of running text. Headings and list items stand alone; hard wraps are joined."""
    return _core.sentences_of_prose(text, _segment)
