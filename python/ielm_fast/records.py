"""What extraction takes and gives."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ielm_fast import cards

Span = tuple[int, int]
"""`[start, end)` in code points of the document as given."""

# An argument that matches this, in any letter case, means something else in each document.
POINTING = (
    r"^(?:(?:i|me|you|he|him|she|it|we|us|they|them|there|one|who|which|mine|yours|hers|ours|theirs"
    r"|\w+sel(?:f|ves))$|(?:my|your|his|her|its|our|their|this|that|these|those)(?: |$))"
)

CAPITAL_NAMES = ("US", "IT")  # which are no pronouns
Role = Literal["time", "place", "other"]
Modality = Literal["asserted", "possible", "conditional", "question", "planned", "required"]


@dataclass(slots=True)
class Document:
    """A text, and the names that its triples will carry.

    A document too large to hold may come in parts, each saying how many characters and sentences
    went before it.
    """

    text: str
    id: str
    source: str | None = None
    kept: dict[str, str | None] = field(default_factory=dict)  # fields for the writers to carry
    offset: int = 0
    first_sentence: int = 0
    title: str | None = None  # names the document's topic
    pages: tuple[int, ...] = ()  # the offset in the whole document at which each page starts


class Sentence(NamedTuple):
    """The first five fields of each of its triples."""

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
    sentence_start: int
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
    page: int | None = None

    def __str__(self) -> str:
        slots = [self.subject, self.relation, self.object, *(q.text for q in self.qualifiers)]
        text = f"({'; '.join(slots)})"
        return f"{text} [{', '.join(self.caveats)}]" if self.caveats else text

    def cells(self) -> tuple[str, ...]:
        """For a table: the three slots, the confidence, and all the rest."""
        notes = [q.text for q in self.qualifiers] + [f"[{caveat}]" for caveat in self.caveats]
        return self.subject, self.relation, self.object, f"{self.confidence:.2f}", "; ".join(notes)

    def card(self) -> cards.Card:
        """For a notebook."""
        slots = [
            cards.Slot("subject", self.subject_resolved or self.subject, self.subject_spans),
            cards.Slot("relation", self.relation, self.relation_spans),
            cards.Slot("object", self.object_resolved or self.object, self.object_spans),
            *(cards.Slot("qualifier", q.text, q.spans) for q in self.qualifiers),
        ]
        page = None if self.page is None else f"page {self.page}"
        place = [self.source, self.doc_id, page, f"sentence {self.sentence_index}"]
        notes = [f"{self.confidence:.2f}", *place]
        return cards.Card(slots, self.caveats, self.sentence, self.sentence_start, notes)

    def _repr_html_(self) -> str:
        return Triples([self])._repr_html_()

    @property
    def caveats(self) -> list[str]:
        """Why the triple is not a plain assertion; empty when it is one."""
        return caveats_of(self.negated, self.modality, self.attribution)


def caveats_of(negated: bool | None, modality: str | None, attribution: str | None) -> list[str]:
    found = ["negated"] if negated else []
    if modality not in (None, "asserted"):
        found.append(str(modality))
    if attribution is not None:
        found.append(f"according to {attribution}")
    return found


class Triples(list[Triple]):
    """A list that a notebook shows as highlighted sentences."""

    def _repr_html_(self) -> str:
        return cards.fragment(map(Triple.card, self), len(self))
