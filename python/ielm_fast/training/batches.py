"""Packs examples of like length into tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ielm_fast.models.shape import MOST_SUBWORDS
from ielm_fast.text.lexicon import Lexicon, subwords
from ielm_fast.training.examples import Example
from ielm_fast.training.noise import noisy

# The matrix library compiles a routine for each new shape, so shapes are kept few.
_LENGTH_STEP = 4


@dataclass
class Batch:
    pieces: Tensor  # [batch, T]
    shapes: Tensor
    pooling: Tensor  # [batch, words, T]: averages each word's subwords
    present: Tensor  # [batch, words]: which words are not padding
    words: NDArray[np.void]  # of those present
    syntax: Tensor
    anchors: tuple[Tensor, Tensor]  # each row's sentence and word
    rows: Tensor  # [anchors, words]


def collate(examples: Sequence[Example], lexicon: Lexicon) -> Batch:
    entries = [lexicon.look_up(example.text) for example in examples]
    length = _padded(max(int(found["count"].sum()) + 1 for found in entries))
    most = max(map(len, entries))
    pieces, shapes = np.zeros((2, len(examples), length), np.int64)
    pieces[:, 0] = lexicon.start
    counts = np.zeros((len(examples), most), np.int64)
    rows = np.zeros((sum(len(example.rows) for example in examples), most), np.uint8)
    row = 0
    for index, (example, found) in enumerate(zip(examples, entries, strict=True)):
        ids, kinds = subwords(found)
        pieces[index, 1 : len(ids) + 1], shapes[index, 1 : len(ids) + 1] = ids, kinds
        counts[index, : len(found)] = found["count"]
        rows[row : row + len(example.rows), : len(found)] = example.rows
        row += len(example.rows)
    ends, steps = counts.cumsum(1)[..., None] + 1, np.arange(length)
    pooling = ((steps >= ends - counts[..., None]) & (steps < ends)) / np.maximum(counts, 1)[
        ..., None
    ]
    words = np.concatenate([example.words for example in examples])
    sentence, word = (torch.from_numpy(axis[words["role"] > 0]) for axis in np.nonzero(counts))
    return Batch(
        torch.from_numpy(pieces),
        torch.from_numpy(shapes),
        torch.from_numpy(pooling).float(),
        torch.from_numpy(counts > 0),
        words,
        torch.from_numpy(np.concatenate([example.syntax for example in examples])).long(),
        (sentence, word),
        torch.from_numpy(rows).long(),
    )


def stream(
    examples: Sequence[Example], lexicon: Lexicon, tokens: int, seed: int
) -> Iterator[Batch]:
    """Endless shuffled batches of about `tokens` subwords, with fresh noise on each pass."""
    random = Random(seed)
    waiting: dict[int, list[Example]] = {}
    while True:
        for example in random.sample(examples, len(examples)):
            example = noisy(example, examples, random)
            length = _padded(int(lexicon.look_up(example.text)["count"].sum()) + 1)
            if length <= MOST_SUBWORDS:
                waiting.setdefault(length, []).append(example)
                if len(waiting[length]) >= tokens // length:
                    yield collate(waiting.pop(length), lexicon)


def _padded(length: int) -> int:
    return -(-length // _LENGTH_STEP) * _LENGTH_STEP
