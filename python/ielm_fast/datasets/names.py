"""Sentences with their names marked: Universal NER and AnCora."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ielm_fast.datasets import expecting, locate
from ielm_fast.datasets.conll import sentences

_ANCORA_KINDS = {"p": "PER", "o": "ORG", "l": "LOC", "a": "MISC"}


class Named(NamedTuple):
    text: str
    names: list[tuple[int, int, str]]  # start, end and kind; the kind is "" where unknown


def uner(data: Path, name: str) -> Iterator[Named]:
    """`name` is a file's stem, such as en_pud-ud-test. Kinds are PER, ORG and LOC."""
    path = locate(data, "uner", f"{name}.iob2", "https://github.com/UniversalNER")
    with expecting(path):
        for sentence in sentences(path):
            names: list[tuple[int, int, str]] = []
            for row, (start, end) in zip(sentence.rows, sentence.spans, strict=True):
                if row[2] != "O":
                    names.append(
                        (names.pop()[0] if row[2][0] == "I" and names else start, end, row[2][2:])
                    )
            yield Named(sentence.text, names)


def ancora(data: Path, split: str) -> Iterator[Named]:
    origin = "https://github.com/UniversalDependencies/UD_Spanish-AnCora"
    with expecting(locate(data, "ancora_es", f"es_ancora-ud-{split}.conllu", origin)) as path:
        for sentence in sentences(path):
            names: list[tuple[int, int, str]] = []
            for row, (start, end) in zip(sentence.rows, sentence.spans, strict=True):
                if row[4].startswith("np0") and not (names and start < names[-1][1]):
                    end = _name_end(sentence.text, start, row[9]) or end
                    names.append((start, end, _ANCORA_KINDS.get(row[4][-1], "")))
            yield Named(sentence.text, names)


def _name_end(text: str, start: int, notes: str) -> int | None:
    """AnCora spells a name of several words out on its first."""
    whole = next((item[4:] for item in notes.split("|") if item.startswith("MWE=")), "")
    letters = whole.replace("_", "")
    if not letters or not text[start:].replace(" ", "").startswith(letters):
        return None
    return [at for at in range(start, len(text)) if text[at] != " "][len(letters) - 1] + 1
