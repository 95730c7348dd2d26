"""What the entity model finds, and the layout of its outputs."""

from typing import Any, NamedTuple

import numpy as np

from ielm_fast.records import CAPITAL_NAMES, Span

# NORP is a nationality, a faith or a party as an adjective; MISC a work, an event or a product.
KINDS = ("PER", "ORG", "LOC", "DATE", "NORP", "NUM", "MISC")
VALUES = ("DATE", "NUM")  # these stand for no entity
# Each pronoun's family. Relative pronouns are left out, since their antecedent is beside them.
PRONOUNS = {
    word: words.split()[0]
    for words in (
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves",
        "i me my myself",
        "we us our ourselves",
    )
    for word in words.split()
}
_PRONOUN_KINDS = {
    **dict.fromkeys(["he", "she", "i"], ("PER",)),
    **dict.fromkeys(["they", "we"], ("PER", "ORG")),
    "it": ("ORG", "LOC", "MISC"),
}

# A word's scores: outside, then begin and inside for each kind; the log-odds that a person is
# called "she"; and its vectors as a relation's subject, as its object, and as a word between them.
TAGS = 1 + 2 * len(KINDS)
FEMININE = TAGS
PAIR_WIDTH = 96
SUBJECT, OBJECT, BETWEEN = (
    slice(TAGS + 1 + n * PAIR_WIDTH, TAGS + 1 + (n + 1) * PAIR_WIDTH) for n in range(3)
)
COLUMNS = BETWEEN.stop
DISTANCES = np.array([-24, -12, -7, -4, -2, -1, 1, 2, 3, 5, 8, 13, 25])  # edges of buckets


def family_of(text: str) -> str | None:
    """The family of a pronoun, which "US" and "IT" are not."""
    return None if text in CAPITAL_NAMES else PRONOUNS.get(text.lower())


def is_pronoun(text: str) -> bool:
    return family_of(text) is not None


class Mention(NamedTuple):
    start: int  # in its document
    end: int
    text: str
    kind: str  # one of KINDS, a pronoun's family, or NOUN for any other phrase
    feminine: float = 0.0

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def pronoun(self) -> bool:
        return self.kind in _PRONOUN_KINDS

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of thing that it may stand for."""
        return _PRONOUN_KINDS.get(self.kind, (self.kind,))

    def overlaps(self, spans: list[Span]) -> bool:
        return any(start < self.end and self.start < end for start, end in spans)


class Relation(NamedTuple):
    name: str
    subject: Mention
    object: Mention
    probability: float


def pair_logits(scores: Any, running: Any, subjects: Any, objects: Any, weights: Any) -> Any:
    """Each relation's log-odds for pairs of mentions, in NumPy or torch.

    `scores` has a row for each word, and `running` the sum of its BETWEEN columns so far. A mention
    is a row of its first and last word; `weights` has distance, matrix and bias.
    """
    subject = (scores[subjects[:, 0], SUBJECT] + scores[subjects[:, 1], SUBJECT]) / 2
    object_ = (scores[objects[:, 0], OBJECT] + scores[objects[:, 1], OBJECT]) / 2
    gap = objects[:, 0] - subjects[:, 0]
    between = (running[objects[:, 0]] - running[subjects[:, 0]]) / gap[:, None]
    distance = weights["distance"][np.searchsorted(DISTANCES, np.asarray(gap), "right")]
    hidden = subject + object_ + subject * object_ + between + distance
    return hidden.clip(0) @ weights["matrix"] + weights["bias"]
