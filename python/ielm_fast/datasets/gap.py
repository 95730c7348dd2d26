"""GAP: which of two names a pronoun stands for."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ielm_fast.datasets import expecting, locate
from ielm_fast.records import Span
from ielm_fast.runtime.files import text_lines


class Puzzle(NamedTuple):
    text: str
    pronoun: Span
    names: list[tuple[Span, bool]]  # two, each with whether the pronoun stands for it
    title: str  # of the article that the text is from


def gap(data: Path, split: str) -> list[Puzzle]:
    """`split` is development, validation or test."""

    def span(word: str, offset: str) -> Span:
        return int(offset), int(offset) + len(word)

    origin = "https://github.com/google-research-datasets/gap-coreference"
    with expecting(locate(data, "gap", f"{split}.tsv", origin)) as path:
        _, *rows = (line.split("\t") for line in text_lines(path) if line.strip())
        return [
            Puzzle(
                row[1],
                span(*row[2:4]),
                [(span(*row[at : at + 2]), row[at + 2].upper() == "TRUE") for at in (4, 7)],
                unquote(row[10].strip().partition("/wiki/")[2]).replace("_", " "),
            )
            for row in rows
        ]
