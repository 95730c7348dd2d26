"""Sentences in CoNLL-U's layout, with each word's place in the text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ielm_fast.records import Span
from ielm_fast.runtime.files import text_lines


class Sentence(NamedTuple):
    text: str
    rows: list[list[str]]
    spans: list[Span]  # the words of a contraction such as "del" all have its span
    opens_document: bool
    title: str | None  # of the document that it opens


def sentences(path: Path) -> Iterator[Sentence]:
    text, opens, title = "", False, None
    rows: list[list[str]] = []
    for line in [*text_lines(path), ""]:
        if line.startswith("# text = "):
            text = line.removeprefix("# text = ").rstrip("\n")
        elif line.startswith("# meta::title = "):
            title = line.partition(" = ")[2].strip()
        elif line.startswith("#"):
            opens |= line.startswith("# newdoc")
        elif line.strip():
            rows.append(line.rstrip("\n").split("\t"))
        elif rows:
            words = [row for row in rows if row[0].isdecimal()]
            yield Sentence(text, words, list(_spans(text, rows)), opens, title)
            rows, opens, title = [], False, None


def _spans(text: str, rows: list[list[str]]) -> Iterator[Span]:
    cursor = shared_until = 0
    span = (0, 0)
    for index, (number, form, *_) in enumerate(rows):
        first, _, last = number.partition("-")
        if "." in number:
            continue
        if last and form == "".join(
            row[1] for row in rows[index + 1 : index + 2 + int(last) - int(first)]
        ):
            continue  # its words are in the text as they stand
        if int(first) > shared_until:
            start = text.find(form, cursor)
            span = (start, start + len(form)) if start >= 0 else (cursor, cursor)
            cursor = span[1]
        if last:
            shared_until = int(last)
        else:
            yield span
