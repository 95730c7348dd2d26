"""What is stored for the graph: a row for each sentence. `cpp/core/graph` fills these columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from ielm_fast._core import DocumentPass
from ielm_fast.entities.values import amount, iso_date
from ielm_fast.records import Span
from ielm_fast.runtime.columns import Unsigned, kind_of
from ielm_fast.runtime.results import GraphRows, Passage


@dataclass
class EntityRow:
    """An entity as one document knows it.

    Its `key` is a digest of all that tells it from others. Two documents give one key to a concept,
    or to a name with equal marks, and to nothing else. A document's own things have odd keys.
    """

    key: Unsigned
    label: str
    type: str
    kind: str  # name, concept, value, or local for an unresolved "he" or "the film"
    aliases: list[str]
    mentions: int
    edges: int
    topic: bool  # the document's title names it
    firm: bool  # more than the name's own looks speak for its type
    born: str | None  # a person's year of birth
    within: str | None  # "Ohio" in "Dover, Ohio"
    sense: str | None  # what parts it from namesakes: a title's "(planet)", a middle name, or ""
    value: float | None
    unit: str | None


@dataclass
class MentionRow:
    key: Unsigned
    start: int
    end: int


@dataclass
class ArgumentRow:
    text: str
    role: str


@dataclass
class EdgeRow:
    subject: Unsigned
    relation: str
    object: Unsigned
    negated: bool
    modality: str
    attribution: str | None
    time: str | None
    object_date: str | None  # the object's label, if that is an ISO date
    qualifiers: list[ArgumentRow]
    confidence: float
    subject_spans: list[Span]
    relation_spans: list[Span]
    object_spans: list[Span]


@dataclass
class SentenceRow:
    document: Unsigned  # a digest of its id and its text
    doc_id: str
    source: str | None
    title: str | None
    page: int | None
    sentence_index: int
    sentence: str
    sentence_start: int
    entities: list[EntityRow]  # those that this sentence is the first to mention
    mentions: list[MentionRow]  # of all but concepts
    edges: list[EdgeRow]


def finished_rows(state: DocumentPass, passages: Sequence[Passage]) -> GraphRows:
    """Those of the documents that ended among these passages, which `state` has run over."""
    table, sizes = state.graph_rows(kind_of(SentenceRow), iso_date, amount)
    return GraphRows(table, [(passages[place].document, size) for place, size in sizes])
