"""Labelled sentences: what the teacher gives and the student learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ielm_fast import _core
from ielm_fast.model.labels import EVIDENCE
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.records import Document, Triple
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.files import replacing
from ielm_fast.runtime.results import Passage

DEPS = """dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp
    compound conj csubj dative det dobj expl mark neg nmod npadvmod nsubj nsubjpass nummod
    oprd parataxis pcomp pobj poss preconj prep prt punct quantmod relcl xcomp""".split()
TAGS = """XX CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS POS PRP PRP$ RB RBR RP TO VB VBD
    VBG VBN VBP VBZ WDT WP WRB""".split()

_BY_QUALITY = [float(name == "quality") for name in EVIDENCE]
_NO_WORDS = Lexicon(["[CLS]", "[UNK]"], {})


@dataclass
class Example:
    text: list[str]  # the words
    words: NDArray[np.void]  # a kernel.WORD for each
    rows: NDArray[np.uint8]  # a row of labels.Cell for each word that has a role, in order
    # For each word, its head and its place in DEPS and TAGS. Predicting them speeds up learning.
    syntax: NDArray[np.int16]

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


def save(examples: Sequence[Example], path: Path) -> None:
    text = "\n".join(" ".join(example.text) for example in examples)
    with replacing(path) as file:
        np.savez(
            file,
            text=np.frombuffer(text.encode(), np.uint8),
            words=np.concatenate([example.words for example in examples]),
            syntax=np.concatenate([example.syntax for example in examples]),
            rows=np.concatenate([example.rows.ravel() for example in examples]),
        )


def load(path: Path) -> list[Example]:
    with np.load(path, allow_pickle=False) as stored:
        lines, words, cells = stored["text"].tobytes().decode(), stored["words"], stored["rows"]
        syntax = stored["syntax"]
    examples, word, cell = [], 0, 0
    for line in lines.split("\n"):
        text = line.split(" ")
        own = words[word : word + len(text)]
        size = int(np.count_nonzero(own["role"])) * len(text)
        rows = cells[cell : cell + size].reshape(-1, len(text))
        examples.append(Example(text, own, rows, syntax[word : word + len(text)]))
        word, cell = word + len(text), cell + size
    return examples
