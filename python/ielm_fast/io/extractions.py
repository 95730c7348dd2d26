"""The tabbed format of open extraction, which `--format carb` writes and the scorers read."""

import math
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import tabbed_rows
from ielm_fast.records import Triple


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
