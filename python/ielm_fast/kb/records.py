"""A fact in a schema."""

from dataclasses import dataclass, field

from ielm_fast.records import Span


@dataclass
class Fact:
    doc_id: str
    source: str | None
    sentence_index: int
    sentence: str
    sentence_start: int
    predicate: str
    subject: str
    object: str
    subject_spans: list[Span]
    object_spans: list[Span]
    subject_id: str | None
    object_id: str | None
    confidence: float
    attribution: str | None
    subject_resolved: str | None
    object_resolved: str | None
    phrase: str | None  # the schema's phrase that matched, normalised; None if none did
    predicate_label: str | None = None
    subject_type: str | None = None
    object_type: str | None = None
    object_value: str | None = None  # a date in ISO 8601, or an amount's number
    object_unit: str | None = None
    time: str | None = None  # in ISO 8601
    page: int | None = None
    # Every name and pronoun in the sentence that stands for the argument.
    subject_mentions: list[Span] = field(default_factory=list)
    object_mentions: list[Span] = field(default_factory=list)
    # The stated facts from which it follows, and the index of each one's sentence.
    premises: list[str] = field(default_factory=list)
    premise_sentences: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        subject, _, object_, *_ = self.cells()
        return f"({subject}; {self.predicate}; {object_})"

    def cells(self) -> tuple[str, ...]:
        """For a table: the three slots, the confidence, and all the rest."""
        notes = [self.time] if self.time else []
        if self.subject_id or self.object_id:
            notes.append(f"{self.subject_id or 'NIL'} → {self.object_id or 'NIL'}")
        notes += [f"[according to {self.attribution}]"] if self.attribution else []
        notes += [f"[from {' and '.join(self.premises)}]"] if self.premises else []
        return (
            self.subject_resolved or self.subject,
            f"{self.predicate} {self.predicate_label or ''}".rstrip(),
            self.object_resolved or self.object,
            f"{self.confidence:.2f}",
            "; ".join(notes),
        )
