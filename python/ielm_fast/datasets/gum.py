"""GUM's coreference, from CoNLL-U."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ielm_fast.datasets import locate
from ielm_fast.files import text_lines
from ielm_fast.records import Span

_BRACKET = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")


class GoldMention(NamedTuple):
    span: Span
    head: Span
    cluster: str
    pronoun: bool


@dataclass
class Coreferent:
    """A document with a sentence on each line."""

    text: str = ""
    mentions: list[GoldMention] = field(default_factory=list)


def gum(data: Path, split: str) -> list[Coreferent]:
    path = locate(
        data,
        "gum",
        f"{split}.conllu",
        "https://github.com/amir-zeldes/gum (dep/*.conllu, joined by split)",
    )
    documents: list[Coreferent] = []
    rows: list[list[str]] = []
    sentence = ""
    for line in [*text_lines(path), ""]:
        if line.startswith("# newdoc"):
            documents.append(Coreferent())
        elif line.startswith("# text = "):
            sentence = line.removeprefix("# text = ").rstrip("\n")
        elif line.partition("\t")[0].isdecimal():
            rows.append(line.rstrip("\n").split("\t"))
        elif not line.strip() and rows:
            _add_sentence(documents[-1], sentence, rows)
            rows = []
    return documents


def _add_sentence(document: Coreferent, sentence: str, rows: list[list[str]]) -> None:
    spans, cursor = [], 0
    for row in rows:
        start = sentence.find(row[1], cursor)
        start, cursor = (start, start + len(row[1])) if start >= 0 else (cursor, cursor)
        spans.append((len(document.text) + start, len(document.text) + cursor))
    opened: dict[str, list[int]] = {}
    for last, row in enumerate(rows):
        marks = next((item for item in row[9].split("|") if item.startswith("Entity=")), "")
        for opening, single, closing in _BRACKET.findall(marks):
            if opening:
                opened.setdefault(opening, []).append(last)
            if (single or closing) and opened.get(opening or closing):
                first = opened[opening or closing].pop()
                head = next(
                    i for i in range(first, last + 1) if not first < int(rows[i][6]) <= last + 1
                )
                span = (spans[first][0], spans[last][1])
                document.mentions.append(
                    GoldMention(span, spans[head], opening or closing, rows[head][3] == "PRON")
                )
    document.text += sentence + "\n"
