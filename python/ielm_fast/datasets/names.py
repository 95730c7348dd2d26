"""Sentences with their names marked: Universal NER and AnCora."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ielm_fast.datasets import locate
from ielm_fast.datasets.conll import sentences

_ANCORA_KINDS = {"p": "PER", "o": "ORG", "l": "LOC", "a": "MISC"}


class Named(NamedTuple):
    text: str
    names: list[tuple[int, int, str]]  # start, end and kind; the kind is "" where unknown


def uner(data: Path, name: str) -> Iterator[Named]:
    """`name` is a file's stem, such as en_pud-ud-test. Kinds are PER, ORG and LOC."""
    for sentence in sentences(
        locate(data, "uner", f"{name}.iob2", "https://github.com/UniversalNER")
    ):
        names: list[tuple[int, int, str]] = []
        for row, (start, end) in zip(sentence.rows, sentence.spans, strict=True):
            if row[2] != "O":
                names.append(
                    (names.pop()[0] if row[2][0] == "I" and names else start, end, row[2][2:])
                )
        yield Named(sentence.text, names)


def ancora(data: Path, split: str) -> Iterator[Named]:
    origin = "https://github.com/UniversalDependencies/UD_Spanish-AnCora"
    for sentence in sentences(locate(data, "ancora_es", f"es_ancora-ud-{split}.conllu", origin)):
        names: list[tuple[int, int, str]] = []
        for row, (start, end) in zip(sentence.rows, sentence.spans, strict=True):
            if row[4].startswith("np0") and not (names and start < names[-1][1]):
                whole = next(
                    (item[4:] for item in row[9].split("|") if item.startswith("MWE=")), ""
                )
                if whole and sentence.text[start:].replace(" ", "").startswith(
                    whole.replace("_", "")
                ):
                    letters = len(whole.replace("_", ""))
                    end = next(
                        e
                        for e in range(end, len(sentence.text) + 1)
                        if len(sentence.text[start:e].replace(" ", "")) >= letters
                    )
                names.append((start, end, _ANCORA_KINDS.get(row[4][-1], "")))
        yield Named(sentence.text, names)
