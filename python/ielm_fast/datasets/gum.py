"""GUM's mentions and coreference."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ielm_fast.datasets import expecting, locate
from ielm_fast.datasets.conll import Sentence, sentences
from ielm_fast.records import Span

_BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")
_TAC_KINDS = ("person", "organization", "place")
_SPECIFYING = ("the", "this", "that")


class GoldMention(NamedTuple):
    span: Span
    head: Span
    cluster: str
    kind: str
    form: str  # name, pronoun, nominal if it is singular and definite, or other

    @property
    def pronoun(self) -> bool:
        return self.form == "pronoun"


@dataclass
class Coreferent:
    """A document with a sentence on each line."""

    text: str = ""
    mentions: list[GoldMention] = field(default_factory=list)
    title: str | None = None

    @property
    def tac_mentions(self) -> list[GoldMention]:
        """People, organisations and places, by a name or by a specific and individual nominal."""
        found = {
            m.head: m
            for m in self.mentions
            if m.kind in _TAC_KINDS and m.form in ("name", "nominal")
        }
        return sorted(found.values())


def gum(data: Path, split: str) -> list[Coreferent]:
    origin = "https://github.com/amir-zeldes/gum (dep/*.conllu, joined by split)"
    documents: list[Coreferent] = []
    with expecting(locate(data, "gum", f"{split}.conllu", origin)) as path:
        for sentence in sentences(path):
            if sentence.opens_document or not documents:
                documents.append(Coreferent(title=sentence.title))
            _add_sentence(documents[-1], sentence)
    return documents


def _add_sentence(document: Coreferent, sentence: Sentence) -> None:
    rows, offset = sentence.rows, len(document.text)
    spans = [(offset + start, offset + end) for start, end in sentence.spans]
    opened: dict[str, list[tuple[int, str]]] = {}
    for last, row in enumerate(rows):
        marks = next((item for item in row[9].split("|") if item.startswith("Entity=")), "")
        for opening, kind, single, closing in _BRACKET.findall(marks):
            if opening:
                opened.setdefault(opening, []).append((last, kind))
            if (single or closing) and opened.get(cluster := opening or closing):
                first, kind = opened[cluster].pop()
                head, *_ = (
                    i for i in range(first, last + 1) if not first < int(rows[i][6]) <= last + 1
                )
                span = (spans[first][0], spans[last][1])
                document.mentions.append(
                    GoldMention(span, spans[head], cluster, kind, _form(rows, head))
                )
    document.text += sentence.text + "\n"


def _form(rows: list[list[str]], head: int) -> str:
    tag, children = rows[head][3], [row for row in rows if row[6] == str(head + 1)]
    definite = any(
        row[7] == "nmod:poss" or (row[7] == "det" and row[2] in _SPECIFYING) for row in children
    )
    if tag == "NOUN" and definite and "Number=Sing" in rows[head][5]:
        return "nominal"
    return {"PRON": "pronoun", "PROPN": "name"}.get(tag, "other")
