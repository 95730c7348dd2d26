"""Labelled sentences: what the teacher gives and the student learns from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ielm_fast import _core
from ielm_fast.model.labels import EVIDENCE
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.records import Document, Triple
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage

UNKNOWN = 255  # a class that no label gives; a log-odds that none gives is NaN

_BY_QUALITY = [float(name == "quality") for name in EVIDENCE]
_NO_WORDS = Lexicon(["[CLS]", "[UNK]"], {})


@dataclass
class Pairs:
    """What is known of the relations between a sentence's mentions."""

    mentions: NDArray[np.int64]  # the first and the last word of each
    # How surely a relation fails where nothing says that it holds, by relation and by pair.
    by_relation: NDArray[np.float32]
    by_pair: NDArray[np.float32]
    # Rows of subject, object, relation, and 1 if it holds, 0 if it does not or -1 if unknown.
    known: NDArray[np.int64]


@dataclass
class Example:
    """A word's antecedent is known where its `antecedent_share` is 1."""

    text: list[str]  # the words
    words: NDArray[np.void]  # a kernel.WORD for each
    rows: NDArray[np.uint8]  # a row of labels.Cell for each word that has a role, in order
    pairs: Pairs | None = None

    @property
    def anchors(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.words["role"])

    def triples(self, binary: bool = False) -> list[Triple]:
        """What the extractor would give if its model labelled exactly so."""
        size, sentence = len(self.text), " ".join(self.text)
        cells = np.zeros((size, size), np.uint8)
        cells[self.anchors] = self.rows
        analysis = _core.Analysis([Passage(Document(sentence, "0"), [(0, len(sentence))], 0, True)])
        options = _core.BatchOptions(
            _BY_QUALITY, 0, binary, True, english_only=False, window=1 << 20
        )
        batch = _core.TokenBatch(analysis, _NO_WORDS, options)
        batch.accept(0, 1, np.ascontiguousarray(self.words).view(np.uint8), cells)
        batch.finish()
        return analysis.triples(kind_of(Triple)).objects(kind_of(Triple))
