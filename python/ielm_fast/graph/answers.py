"""What a graph answers with. Each answer cites its sentences."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    type: str
    kind: str  # name, concept, value, or local for an unresolved "he" or "the film"
    aliases: list[str]
    mentions: int
    documents: int
    kb_id: str | None
    value: float | None  # of an amount
    unit: str | None

    def __str__(self) -> str:
        return f"{self.label} ({self.type})"


@dataclass(frozen=True)
class Citation:
    doc_id: str
    source: str | None
    title: str | None
    page: int | None
    sentence_index: int
    sentence: str

    @property
    def place(self) -> str:
        return place_of(self.doc_id, self.title, self.page)


@dataclass(frozen=True)
class Edge(Citation):
    subject: str
    relation: str
    object: str
    subject_id: str
    object_id: str
    status: str
    attribution: str | None
    time: str | None
    qualifiers: list[str]
    confidence: float

    def __str__(self) -> str:
        caveats = [self.status] * (self.status not in ("asserted", "reported"))
        caveats += [f"according to {self.attribution}"] * (self.attribution is not None)
        text = f"({self.subject}; {self.relation}; {self.object})"
        text += f" {self.time}" * (self.time not in (None, self.object))
        return text + f" [{', '.join(caveats)}]" * bool(caveats)


@dataclass(frozen=True)
class Profile:
    """An entity with its facts."""

    node: Node
    edges: list[Edge]
    edge_count: int  # of which `edges` are the first
    citations: list[Citation]  # where it is mentioned, if it has no edges


@dataclass(frozen=True)
class Passage:
    doc_id: str
    source: str | None
    title: str | None
    page: int | None
    sentence_index: int  # of the first of its sentences
    sentences: list[str]
    score: float  # from 0 to 1
    via: str | None  # the entity that leads to it from another passage

    @property
    def place(self) -> str:
        return place_of(self.doc_id, self.title, self.page)


def place_of(doc_id: str, title: str | None, page: int | None) -> str:
    return doc_id + f", {title}" * bool(title) + f", page {page}" * (page is not None)
