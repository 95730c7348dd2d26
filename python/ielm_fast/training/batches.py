"""Packs examples of like length into tensors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ielm_fast.kernel import WORD
from ielm_fast.model.lexicon import Lexicon, subwords
from ielm_fast.model.shape import MOST_SUBWORDS
from ielm_fast.training.examples import Example
from ielm_fast.training.noise import Noise

TOKENS = 2560  # in a batch
# The matrix library compiles a routine for each new shape, so shapes are kept few.
_LENGTH_STEP = 4
# Of the sentences drawn.
_SHARES = {
    "text": 0.52, "variants": 0.16, "uds": 0.06, "knowledgenet": 0.1, "redocred": 0.09,
    "gum": 0.025, "litbank": 0.025, "gap": 0.02,
}  # fmt: skip


@dataclass
class Inputs:
    pieces: Tensor  # [batch, T]
    shapes: Tensor
    counts: Tensor  # [batch, words]: each word's subwords, or 0 for padding

    @property
    def present(self) -> Tensor:
        return self.counts > 0

    @property
    def starts(self) -> Tensor:
        return self.counts.cumsum(1) - self.counts + 1


@dataclass
class PairBatch:
    subjects: Tensor  # [pairs, 2]: the first and the last word, among those present
    objects: Tensor
    targets: Tensor  # [pairs, relations]
    weights: Tensor


@dataclass
class Batch(Inputs):
    pooling: Tensor  # [batch, words, T]: averages each word's subwords
    words: NDArray[np.void]  # of those present
    anchors: tuple[Tensor, ...]  # each row's sentence and word
    rows: Tensor  # [anchors, words]
    pairs: PairBatch | None


def inputs_of(examples: Sequence[Example], lexicon: Lexicon) -> Inputs:
    entries = [lexicon.look_up(example.text) for example in examples]
    pieces, shapes = np.zeros((2, len(examples), max(map(_length, entries))), np.int64)
    pieces[:, 0] = lexicon.start
    counts = np.zeros((len(examples), max(map(len, entries))), np.int64)
    for index, found in enumerate(entries):
        ids, kinds = subwords(found)
        pieces[index, 1 : len(ids) + 1], shapes[index, 1 : len(ids) + 1] = ids, kinds
        counts[index, : len(found)] = found["count"]
    return Inputs(*map(torch.from_numpy, (pieces, shapes, counts)))


def collate(examples: Sequence[Example], lexicon: Lexicon) -> Batch:
    inputs = inputs_of(examples, lexicon)
    starts, counts = inputs.starts[..., None], inputs.counts[..., None]
    steps = torch.arange(inputs.pieces.shape[1])
    pooling = ((steps >= starts) & (steps < starts + counts)) / counts.clamp(min=1)
    rows = np.zeros((sum(len(example.rows) for example in examples), counts.shape[1]), np.int64)
    row = 0
    for example in examples:
        rows[row : row + len(example.rows), : len(example.text)] = example.rows
        row += len(example.rows)
    words = np.frombuffer(b"".join(example.words.tobytes() for example in examples), WORD)
    anchors = inputs.present.nonzero()[torch.from_numpy(words["role"] > 0)].T.contiguous()
    return Batch(
        inputs.pieces, inputs.shapes, inputs.counts, pooling, words, tuple(anchors),
        torch.from_numpy(rows), _pairs(examples),
    )  # fmt: skip


def _pairs(examples: Sequence[Example]) -> PairBatch | None:
    parts, start = [], 0
    for example in examples:
        if pairs := example.pairs:
            weights = pairs.by_pair[..., None] * pairs.by_relation
            targets = np.zeros_like(weights)
            *cells, values = pairs.known.T
            targets[*cells], weights[*cells] = values > 0, values >= 0
            subjects, objects = chosen = np.nonzero(~np.eye(len(weights), dtype=bool))
            words = pairs.mentions + start
            parts.append((words[subjects], words[objects], targets[chosen], weights[chosen]))
        start += len(example.text)
    columns = (torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True))
    return PairBatch(*columns) if parts else None


def stream(
    sets: Mapping[str, Sequence[Example]], lexicon: Lexicon, seed: int, tokens: int = TOKENS
) -> Iterator[Batch]:
    """Endless batches of about `tokens` subwords, with fresh noise on each pass."""
    random = Random(seed)
    names = [name for name, examples in sets.items() if examples]
    noise = Noise(sets["text"], random)

    def passes(examples: Sequence[Example]) -> Iterator[Example]:
        while True:
            yield from map(noise, random.sample(examples, len(examples)))

    sources, shares = [passes(sets[name]) for name in names], [_SHARES[name] for name in names]
    waiting: dict[int, list[Example]] = {}
    while True:
        for example in map(next, random.choices(sources, shares, k=100)):
            if (length := _length(lexicon.look_up(example.text))) <= MOST_SUBWORDS:
                waiting.setdefault(length, []).append(example)
                if len(waiting[length]) >= tokens // length:
                    yield collate(waiting.pop(length), lexicon)


def _length(entries: NDArray[np.void]) -> int:
    """With the start token and the padding."""
    return -(-(int(entries["count"].sum()) + 1) // _LENGTH_STEP) * _LENGTH_STEP
