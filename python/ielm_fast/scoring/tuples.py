"""Gold and predicted tuples, and the files that hold them."""

import math
import string
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.records import Triple
from ielm_fast.runtime.files import text_lines

_BRACKETS = ("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-")
_IGNORED = str.maketrans("", "", string.punctuation + " ")


class Extraction(NamedTuple):
    sentence: str
    relation: str
    arguments: tuple[str, ...]
    confidence: float = 1.0

    @classmethod
    def of(cls, triple: Triple) -> "Extraction":
        """The triple as the tabbed format holds it, with single spaces for all white space."""
        slots = [triple.subject, triple.object, *(q.text for q in triple.qualifiers)]
        sentence, relation, *arguments = (
            " ".join(text.split()) for text in (triple.sentence, triple.relation, *slots)
        )
        return cls(sentence, relation, tuple(arguments), triple.confidence)

    def line(self) -> str:
        return (
            "\t".join((self.sentence, str(self.confidence), self.relation, *self.arguments)) + "\n"
        )


BySentence = dict[str, list[Extraction]]


def sentence_key(sentence: str) -> str:
    """What the official scorers join on: the sentence without spaces and ASCII punctuation."""
    sentence = sentence.replace(" ", "")
    for bracket in _BRACKETS:
        sentence = sentence.replace(bracket, "")
    return sentence.translate(_IGNORED)


def by_sentence(extractions: Iterable[Extraction]) -> BySentence:
    grouped: BySentence = {}
    for extraction in extractions:
        grouped.setdefault(sentence_key(extraction.sentence), []).append(extraction)
    return grouped


def tabbed_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the columns of each line that is not blank."""
    for number, line in enumerate(text_lines(path), 1):
        if line.strip():
            yield number, line.strip().split("\t")


def read_predictions(path: Path) -> list[Extraction]:
    """Reads the tabbed format: sentence, confidence, relation, arguments."""
    predictions = []
    for number, columns in tabbed_rows(path):
        try:
            sentence, confidence, relation, *arguments = columns
            if not math.isfinite(float(confidence)):
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected a sentence, a confidence, a relation and "
                "arguments, with tabs between them and no header (ielm extract --format carb)"
            ) from None
        predictions.append(Extraction(sentence, relation, tuple(arguments), float(confidence)))
    return predictions
