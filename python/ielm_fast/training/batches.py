"""Packs examples of like length into tensors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ielm_fast.model.lexicon import Lexicon, subwords
from ielm_fast.model.shape import MOST_SUBWORDS
from ielm_fast.training.examples import Example
from ielm_fast.training.noise import noisy

TOKENS = 3072  # in a batch
# The matrix library compiles a routine for each new shape, so shapes are kept few.
_LENGTH_STEP = 4


class Worded(Protocol):
    text: list[str]


Item = TypeVar("Item", bound=Worded)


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
class Batch(Inputs):
    pooling: Tensor  # [batch, words, T]: averages each word's subwords
    words: NDArray[np.void]  # of those present
    syntax: Tensor
    anchors: tuple[Tensor, ...]  # each row's sentence and word
    rows: Tensor  # [anchors, words]


def inputs_of(items: Sequence[Worded], lexicon: Lexicon) -> Inputs:
    entries = [lexicon.look_up(item.text) for item in items]
    pieces, shapes = np.zeros((2, len(items), max(map(_length, entries))), np.int64)
    pieces[:, 0] = lexicon.start
    counts = np.zeros((len(items), max(map(len, entries))), np.int64)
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
    words = np.concatenate([example.words for example in examples])
    anchors = inputs.present.nonzero()[torch.from_numpy(words["role"] > 0)].T.contiguous()
    syntax = torch.from_numpy(np.concatenate([example.syntax for example in examples])).long()
    return Batch(
        inputs.pieces,
        inputs.shapes,
        inputs.counts,
        pooling,
        words,
        syntax,
        tuple(anchors),
        torch.from_numpy(rows),
    )


def by_length(items: Iterable[Item], lexicon: Lexicon, tokens: int) -> Iterator[list[Item]]:
    """Lists of about `tokens` subwords, from an endless stream."""
    waiting: dict[int, list[Item]] = {}
    for item in items:
        if (length := _length(lexicon.look_up(item.text))) <= MOST_SUBWORDS:
            waiting.setdefault(length, []).append(item)
            if len(waiting[length]) >= tokens // length:
                yield waiting.pop(length)


def stream(
    examples: Sequence[Example], lexicon: Lexicon, seed: int, tokens: int = TOKENS
) -> Iterator[Batch]:
    """Endless shuffled batches, with fresh noise on each pass."""
    random = Random(seed)

    def passes() -> Iterator[Example]:
        while True:
            yield from (noisy(e, examples, random) for e in random.sample(examples, len(examples)))

    return (collate(batch, lexicon) for batch in by_length(passes(), lexicon, tokens))


def _length(entries: NDArray[np.void]) -> int:
    """With the start token and the padding."""
    return -(-(int(entries["count"].sum()) + 1) // _LENGTH_STEP) * _LENGTH_STEP
