"""Markdown, by way of HTML."""

import re
from collections.abc import Iterator

import pyromark

from ielm_fast.io.readers.blocks import Page, text_of
from ielm_fast.io.readers.decoding import decoded
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_MARKUP, Prose, Record

# The parser's own option for front matter would take the text between any two rules for it.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=(?:#.*\n|\n)*+(?:[\w\"'.-]+ *[:=]|\[))"
    r"(?s:(.*?))\n(?:\1|\.\.\.) *(?:\n|$)"
)
_TITLE = re.compile(r"^title *[:=] *(\S.*)", re.MULTILINE | re.IGNORECASE)
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_GFM
)


def records(file: Input) -> Iterator[Record]:
    yield file.record(decoded(file.text().read(MOST_MARKUP + 1)), prose)


def prose(markdown: str) -> Prose:
    markdown, title = markdown.replace("\r\n", "\n").replace("\r", "\n"), None
    if front := _FRONT_MATTER.match(markdown):
        markdown, named = markdown[front.end() :], _TITLE.search(front[2])
        title = named[1].strip("\"' ") if named else None
    blocks = Page(pyromark.html(markdown, options=_OPTIONS), typed=True).blocks()
    if not title and blocks and blocks[0].element.tag == "h1":
        title = blocks[0].text
    return Prose(text_of(blocks), title)
