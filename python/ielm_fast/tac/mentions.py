"""Finds name and nominal mentions in any language: a small head on a frozen multilingual BERT."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ielm_fast.config import Settings
from ielm_fast.errors import ModelError, require_extra
from ielm_fast.io.readers.tac import AUTHOR
from ielm_fast.model import folder
from ielm_fast.records import Span
from ielm_fast.runtime.batching import Batching
from ielm_fast.tac.strings import unescaped

ENCODER, LAYER = "google-bert/bert-base-multilingual-cased", 6
SHIPPED = folder.SHIPPED / "mentions.npz"
KINDS = ("PER", "ORG", "GPE", "LOC", "FAC")
# MISC is any other name, which TAC does not ask for. A nominal is its head word alone.
CLASSES = [(kind, "NAM") for kind in (*KINDS, "MISC")] + [(kind, "NOM") for kind in KINDS]
TAGS = 1 + 2 * len(CLASSES)  # outside, then begin and inside for each class
DILATIONS = (1, 2, 1)

_MOST_SUBWORDS = 256
_BATCHING = Batching(384)
# Inside a mention there is at most a line break, and never a blanked tag.
_WIDE_GAP = re.compile(r"\s{4,}|[\t\u2029]")

Vectors = NDArray[np.float32]


class Found(NamedTuple):
    start: int
    end: int
    kind: str
    form: str  # NAM or NOM
    confidence: float


class Encoder:
    """The vector of each word's first subword. A Chinese character is a word."""

    def __init__(self, name: str | None = None) -> None:
        require_extra(
            "edl", "entity discovery", "torch", "transformers", "onnx", "pypinyin", "threadpoolctl"
        )
        from ielm_fast.paper.fused import Fused, States
        from ielm_fast.paper.huggingface import LanguageModel

        source = LanguageModel(Settings("paper", name or ENCODER, layer=LAYER))
        if not Fused.knows(source) or source.causal:
            raise ModelError(f"{source.name} is not a copy of {ENCODER}")
        self.revision, self._aligner, self._states = source.revision, source.aligner, States(source)

    def words(self, sentences: Sequence[str]) -> Iterator[tuple[int, list[Span], Vectors]]:
        """In no order, each stretch that fits the model: its sentence, and its words."""
        stretches = [(n, *one) for n, text in enumerate(sentences) for one in self._stretches(text)]
        for index, states in _BATCHING.each([ids for *_, ids in stretches], self._states):
            number, spans, starts, _ = stretches[index]
            yield number, spans, states[starts]

    def _stretches(self, sentence: str) -> Iterator[tuple[list[Span], list[int], list[int]]]:
        """The words' spans and first subwords, and the model's input."""
        aligner = self._aligner
        encoding = aligner.tokenizer.encode(sentence.replace(AUTHOR, " "), add_special_tokens=False)
        ids, offsets, owners = encoding.ids, encoding.offsets, encoding.word_ids
        starts = [at for at, owner in enumerate(owners) if at == 0 or owner != owners[at - 1]]
        bounds, first = [*starts, len(ids)], 0
        for last in range(1, len(bounds)):
            if last == len(starts) or bounds[last + 1] - bounds[first] > _MOST_SUBWORDS:
                own = bounds[first : last + 1]
                yield (
                    [(offsets[a][0], offsets[b - 1][1]) for a, b in pairwise(own)],
                    [at - own[0] + len(aligner.prefix) for at in own[:-1]],
                    [*aligner.prefix, *ids[own[0] : own[-1]], *aligner.suffix],
                )
                first = last


def head_logits(vectors: Any, weights: Any, roll: Any, inside: Any) -> Any:
    """Dilated convolutions over words, in NumPy or torch.

    `inside` is 0 for the padding rows, of which at least two must follow each sentence.
    """
    hidden = (vectors @ weights["in"] + weights["in bias"]).clip(0) * inside
    for layer, step in enumerate(DILATIONS):
        before, own, after = weights[f"mix {layer}"]
        mixed = roll(hidden, step, 0) @ before + hidden @ own + roll(hidden, -step, 0) @ after
        hidden = hidden + (mixed + weights[f"mix {layer} bias"]).clip(0) * inside
    return hidden @ weights["out"] + weights["out bias"]


class Finder:
    def __init__(self, encoder: Encoder, head: Path = SHIPPED) -> None:
        with np.load(head, allow_pickle=False) as stored:
            self._weights = {
                name: stored[name].astype(np.float32) for name in stored if name != "encoder"
            }
            if str(stored["encoder"]) != encoder.revision:
                raise ModelError(
                    f"the mention model needs the weights of {ENCODER}, and these are others"
                )
        self._encoder = encoder
        self.revision = f"{encoder.revision}+{zlib.crc32(head.read_bytes()):08x}"
        # A tag may follow any other, but an inside only its own class.
        classes = (np.arange(TAGS) + 1) // 2
        inside = (np.arange(TAGS) % 2 == 0) & (classes > 0)
        self._allowed = np.where(inside & (classes[:, None] != classes), -np.inf, 0)

    def find(self, sentences: Sequence[str]) -> list[list[Found]]:
        """The model reads "&amp;" as "&", and the offsets are those of the text as given."""
        decoded = list(map(unescaped, sentences))
        texts = [text for text, _ in decoded]
        results: list[list[Found]] = [[] for _ in sentences]
        for number, spans, vectors in self._encoder.words(texts):
            sentence, found = texts[number], results[number]
            padded = np.pad(vectors, ((0, 2), (0, 0)))
            logits = head_logits(
                padded, self._weights, np.roll, (np.arange(len(padded)) < len(spans))[:, None]
            )[:-2]
            logs = logits - np.logaddexp.reduce(logits, 1, keepdims=True)
            for (start, end), tag, row in zip(
                spans, self._best_tags(logs), np.exp(logs), strict=True
            ):
                if tag and tag % 2 == 0 and not _WIDE_GAP.search(sentence, found[-1].end, start):
                    found[-1] = found[-1]._replace(end=end)
                elif tag:
                    found.append(Found(start, end, *CLASSES[(tag - 1) // 2], float(row[tag])))
        return [
            sorted(m._replace(start=in_source(m.start), end=in_source(m.end)) for m in found)
            for found, (_, in_source) in zip(results, decoded, strict=True)
        ]

    def _best_tags(self, logs: NDArray[np.float32]) -> list[int]:
        total, back = self._allowed[0] + logs[0], []
        for row in logs[1:]:
            steps = total[:, None] + self._allowed
            back.append(steps.argmax(0))
            total = steps.max(0) + row
        tags = [int(total.argmax())]
        for pointers in reversed(back):
            tags.append(int(pointers[tags[-1]]))
        return tags[::-1]
