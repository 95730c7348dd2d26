"""What extraction takes and gives."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Span = tuple[int, int]
"""`[start, end)` in code points of the document as given."""

Role = Literal["time", "place", "other"]
Modality = Literal["asserted", "possible", "conditional", "question"]


@dataclass(slots=True)
class Document:
    """A text, and the names that its triples will carry.

    A document too large to hold may come in parts, each saying how many characters and sentences
    went before it.
    """

    text: str
    id: str
    source: str | None = None
    offset: int = 0
    first_sentence: int = 0


class Sentence(NamedTuple):
    doc_id: str
    source: str | None
    number: int
    text: str
    offset: int


@dataclass
class Qualifier:
    """A further argument of a triple, such as its time or place."""

    text: str
    spans: list[Span]
    role: Role


@dataclass
class Triple:
    """One fact. The `paper` preset leaves `negated`, `modality` and `attribution` as None."""

    doc_id: str
    source: str | None
    sentence_index: int
    sentence: str
    subject: str
    relation: str
    object: str
    subject_spans: list[Span]
    relation_spans: list[Span]
    object_spans: list[Span]
    qualifiers: list[Qualifier]
    confidence: float
    negated: bool | None = None
    modality: Modality | None = None
    attribution: str | None = None
    subject_resolved: str | None = None
    object_resolved: str | None = None

    def __str__(self) -> str:
        slots = [self.subject, self.relation, self.object, *(q.text for q in self.qualifiers)]
        text = f"({'; '.join(slots)})"
        return f"{text} [{', '.join(self.caveats)}]" if self.caveats else text

    @property
    def caveats(self) -> list[str]:
        """Why the triple is not a plain assertion; empty when it is one."""
        found = ["negated"] if self.negated else []
        if self.modality not in (None, "asserted"):
            found.append(str(self.modality))
        if self.attribution is not None:
            found.append(f"according to {self.attribution}")
        return found
