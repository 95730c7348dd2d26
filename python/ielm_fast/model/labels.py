"""The default preset's labels. The headers in `cpp/core/openie` hold the same numbers."""

from enum import IntEnum, IntFlag

import numpy as np


class Label(IntEnum):
    """What a word is to an anchor. In a coordinator's row, each conjunct is an `OBJECT`."""

    NONE = 0
    SUBJECT = 1
    RELATION = 2
    OBJECT = 3
    TIME = 4
    PLACE = 5
    OTHER = 6
    ATTRIBUTION = 7


class Cell(IntFlag):
    """A cell of an anchor's row: a label in its low bits, and three flags."""

    LABEL = 7
    STARTS = 8  # a segment starts at this word
    SPLITS = 16  # this coordinator gives the anchor one triple for each conjunct
    CLAUSE = 32  # the segment that starts here is a clause


class WordRole(IntEnum):
    PLAIN = 0
    ANCHOR = 1
    COORDINATOR = 2


class Tag(IntEnum):
    """Where binary triples cut an argument."""

    NONE = 0
    PREPOSITION = 1
    PHRASE_TAIL = 2  # starts a prepositional phrase that hangs on a noun
    CLAUSE_TAIL = 3  # starts a clause or an appositive that hangs on a noun
    ADVERB = 4


class Spelling(IntEnum):
    CONTENT = 0
    SEPARATOR = 1
    OPENING = 2
    CLOSING = 3
    QUOTE = 4
    NEGATOR = 5
    QUESTION_MARK = 6
    CONJUNCTION = 7
    APOSTROPHE = 8
    FULL_STOP = 9
    JOINER = 10  # the "and" of a fixed name, such as Trinidad and Tobago


QUALIFIER_ROLES = ("time", "place", "other")
MODALITIES = ("asserted", "possible", "conditional", "question")
# Words that a relation holds without a span; "_" stands for its words from the text.
IMPLIED = ("_", "is _", "are _", "was _", "were _", "has _", "have _", "is in _", "is _ of")

# Head h scores label h + 1; the last three score the flags.
START_HEAD, SPLIT_HEAD, CLAUSE_HEAD = 7, 8, 9
HEADS = 10

# The encoder's scores for single words: a run of columns for each choice, then two log-odds.
CHOICES = {
    "role": slice(0, 3),
    "implied": slice(3, 12),
    "modality": slice(12, 16),
    "tag": slice(16, 21),
}
NEGATED_COLUMN, QUALITY_COLUMN = 21, 22
COLUMNS = 23

WORD = np.dtype(
    [(name, np.uint8) for name in ("role", "implied", "modality", "negated", "tag")]
    + [(name, np.float32) for name in ("salience", "quality", "fit")],
    align=True,
)

# What a confidence is computed from.
EVIDENCE = ("bias", "salience", "quality", "fit", "split", "later conjunct", "implied", "derived")
