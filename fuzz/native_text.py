"""The native path from text to columns, with random labels in the encoder's place."""

import json
import zlib

import numpy as np

from ielm_fast import Document, Triple, _core
from ielm_fast.kernel import WORD
from ielm_fast.model import folder, labels
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage
from ielm_fast.text.sentences import split_sentences

SEEDS = [
    "> The mill[3] of A&amp;B isnt a ware-\n> house² at -$4 (Li et al., 2009), .5 \ufffc.",
    "Dr. O'Neil can´t pay ≥ 10^-6 % or O- for caf&#xE9;s [2, 5-7], x[1] and 王明. “No,” ΟΔΟΣ said.",
]
_CLASSES = {"implied": labels.IMPLIED, "modality": labels.MODALITIES, "tag": labels.Tag}


def run(content, _):
    text, chance = content[:2000].decode(errors="surrogateescape"), zlib.crc32(content)
    random = np.random.default_rng(chance)
    analysis = _core.Analysis([Passage(Document(text, "d"), split_sentences(text), 0, True)])
    weights = [0.0] * len(labels.EVIDENCE)
    options = _core.BatchOptions(weights, 0, bool(chance & 1), chance & 14 == 0, english_only=False)
    batch = _core.TokenBatch(analysis, folder.read_lexicon(folder.SHIPPED), options)
    if count := len(batch.lengths()):
        sizes = np.diff(batch.layout(0, count)[1].view(np.int32))
        words = np.zeros(sizes.sum(), WORD)
        words["role"] = random.choice(len(labels.WordRole), len(words), p=[0.9, 0.07, 0.03])
        for name, classes in _CLASSES.items():
            words[name] = random.integers(0, len(classes), len(words))
        cells = random.integers(0, 64, (sizes**2).sum(), np.uint8)
        batch.accept(0, count, words.view(np.uint8), cells)
    batch.finish()
    for line in bytes(analysis.triples(kind_of(Triple)).json_lines()).split(b"\n")[:-1]:
        row = json.loads(line)
        first, last = row["sentence_start"], row["sentence_start"] + len(row["sentence"])
        assert all(first <= start < end <= last for start, end in row["subject_spans"])
