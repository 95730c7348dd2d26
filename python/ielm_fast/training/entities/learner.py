"""The entity model's batches and loss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic
from torch.nn.functional import cross_entropy

from ielm_fast.entities import mentions
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.model.network import Encoder
from ielm_fast.training import batches
from ielm_fast.training.entities.examples import Example
from ielm_fast.training.loop import mixed_precision

_TOKENS = 2048


@dataclass
class Batch(batches.Inputs):
    tags: Tensor  # of the words present
    feminine: Tensor  # 1, 0, or -1 where unknown
    subjects: Tensor  # [pairs, 2]: first and last word
    objects: Tensor
    targets: Tensor  # [pairs, relations]
    weights: Tensor


class Learner(nn.Module):
    def __init__(self, start: Encoder, relations: int) -> None:
        super().__init__()
        self.network = Encoder(start.size, mentions.COLUMNS)
        for name in ("pieces", "shapes", "positions", "norm", "layers"):
            setattr(self.network, name, getattr(start, name))
        width = mentions.PAIR_WIDTH
        self.pairs = nn.ParameterDict(
            {
                "distance": torch.zeros(len(mentions.DISTANCES) + 1, width),
                "matrix": torch.randn(width, relations) / width,
                "bias": torch.full([relations], -5.0),
            }
        )

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        with mixed_precision():
            (scores,) = self.network(batch.pieces, batch.shapes)
        present = batch.present
        scores = scores[present.nonzero()[:, 0], batch.starts[present]].float()
        running = scores[:, mentions.BETWEEN].cumsum(0)
        logits = mentions.pair_logits(scores, running, batch.subjects, batch.objects, self.pairs)
        known = batch.feminine >= 0
        sums = {
            "tags": cross_entropy(
                scores[:, : mentions.TAGS], batch.tags, ignore_index=-1, reduction="sum"
            ),
            "gender": 4
            * logistic(scores[known, mentions.FEMININE], batch.feminine[known], reduction="sum"),
            "pairs": 2 * logistic(logits, batch.targets, batch.weights, reduction="sum"),
        }
        return {name: total / len(scores) for name, total in sums.items()}


def stream(
    sources: Sequence[tuple[Sequence[Example], float]],
    relations: Sequence[str],
    lexicon: Lexicon,
    seed: int,
) -> Iterator[Batch]:
    """Draws from each list of examples by its share."""
    random = Random(seed)
    pools, shares = zip(*sources, strict=True)

    def drawn() -> Iterator[Example]:
        while True:
            example = random.choice(random.choices(pools, shares)[0])
            if random.random() < 0.03:
                case = random.choice([str.lower, str.upper])
                example = replace(example, text=list(map(case, example.text)))
            yield example

    return (
        _collate(batch, relations, lexicon)
        for batch in batches.by_length(drawn(), lexicon, _TOKENS)
    )


def _collate(examples: Sequence[Example], relations: Sequence[str], lexicon: Lexicon) -> Batch:
    columns = {name: column for column, name in enumerate(relations)}
    feminine = torch.full([sum(len(example.text) for example in examples)], -1.0)
    parts, start = [], 0
    for example in examples:
        count = len(example.mentions)
        targets = np.zeros((count, count, len(relations)), np.float32)
        weights = targets + np.array(
            [example.weights.get(name, 0) for name in relations], np.float32
        )
        for (one, other, name), value in example.pairs.items():
            if name in columns:
                targets[one, other, columns[name]] = value > 0
                weights[one, other, columns[name]] = value >= 0
        subjects, objects = np.nonzero(~np.eye(count, dtype=bool))
        words = np.array(example.mentions, np.int64).reshape(-1, 2) + start
        parts.append(
            (
                words[subjects],
                words[objects],
                targets[subjects, objects],
                weights[subjects, objects],
            )
        )
        for word, value in example.feminine.items():
            feminine[start + word] = float(value)
        start += len(example.text)
    tags = torch.tensor([tag for example in examples for tag in example.tags])
    pairs = (torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True))
    inputs = batches.inputs_of(examples, lexicon)
    return Batch(inputs.pieces, inputs.shapes, inputs.counts, tags, feminine, *pairs)
