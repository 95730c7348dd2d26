"""The student's loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic
from torch.nn.functional import cross_entropy, pad

from ielm_fast.model import labels
from ielm_fast.model.labels import Cell, WordRole
from ielm_fast.model.network import Network
from ielm_fast.training import batches
from ielm_fast.training.examples import DEPS, TAGS
from ielm_fast.training.loop import mixed_precision

_ARC_WIDTH = 64


class Student(nn.Module):
    """The network, with heads for the teacher's parse that only training uses."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.syntax = nn.Linear(network.size.width, 2 * _ARC_WIDTH + len(DEPS) + len(TAGS))

    def forward(self, batch: batches.Batch) -> dict[str, Tensor]:
        with mixed_precision():
            states = self.network.encode(batch.pieces, batch.shapes)
            attention, scores = self.network.point(states)
            syntax = self.syntax(states)
        merged = batch.pooling @ torch.cat([scores, syntax], -1).float()
        scores, syntax = merged.split([labels.COLUMNS, syntax.shape[-1]], -1)
        sums = {
            **_row_losses(attention, batch),
            **_word_losses(scores[batch.present], batch),
            "syntax": 0.3 * _syntax_loss(syntax, batch),
        }
        return {name: total / len(batch.words) for name, total in sums.items()}


def _row_losses(attention: Tensor, batch: batches.Batch) -> dict[str, Tensor]:
    sentence, word = batch.anchors
    rank = torch.arange(len(sentence)) - torch.searchsorted(sentence, sentence)
    queries = attention.new_zeros(
        len(attention), max(rank.tolist(), default=0) + 1, attention.shape[2]
    )
    queries[sentence, rank] = batch.pooling[sentence, word].to(attention.dtype)
    rows = (queries @ attention.transpose(1, 2).flatten(2)).unflatten(2, (labels.HEADS, -1))
    present = batch.present[sentence]
    logits = (batch.pooling[sentence] @ rows[sentence, rank].float().mT)[present]
    cells = batch.rows[present]
    label = cells & Cell.LABEL
    coordinators = torch.zeros_like(batch.present)
    coordinators[batch.present] = torch.from_numpy(batch.words["role"] == WordRole.COORDINATOR)

    def flag(head: int, bit: Cell, where: Tensor) -> Tensor:
        return logistic(logits[where, head], (cells[where] & bit > 0).float(), reduction="sum")

    later = (torch.arange(present.shape[1]) > 0).expand_as(present)[present]
    return {
        "label": cross_entropy(pad(logits[:, : labels.START_HEAD], (1, 0)), label, reduction="sum"),
        "start": flag(labels.START_HEAD, Cell.STARTS, later),
        "split": 2
        * flag(labels.SPLIT_HEAD, Cell.SPLITS, coordinators[sentence][present] & (label > 0)),
        "clause": flag(labels.CLAUSE_HEAD, Cell.CLAUSE, (cells & Cell.STARTS > 0) & (label > 0)),
    }


def _word_losses(scores: Tensor, batch: batches.Batch) -> dict[str, Tensor]:
    def target(name: str) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(batch.words[name]))

    def choice(name: str, where: Tensor | slice = slice(None)) -> Tensor:
        wanted = target(name)[where].long()
        return cross_entropy(scores[where, labels.CHOICES[name]], wanted, reduction="sum")

    def odds(column: int, wanted: Tensor) -> Tensor:
        return logistic(scores[anchors, column], wanted[anchors].float(), reduction="sum")

    anchors = target("role") == WordRole.ANCHOR
    return {
        "role": 3 * choice("role"),
        "tag": 0.5 * choice("tag"),
        "implied": choice("implied", anchors),
        "stance": 3
        * (choice("modality", anchors) + odds(labels.NEGATED_COLUMN, target("negated"))),
        "quality": 6 * odds(labels.QUALITY_COLUMN, target("quality").sigmoid()),
    }


def _syntax_loss(syntax: Tensor, batch: batches.Batch) -> Tensor:
    child, head, deps, tags = syntax.split([_ARC_WIDTH, _ARC_WIDTH, len(DEPS), len(TAGS)], -1)
    arcs = (child @ head.mT / _ARC_WIDTH**0.5).masked_fill(~batch.present[:, None], -1e4)
    return sum(
        (
            cross_entropy(logits[batch.present], wanted, ignore_index=-1, reduction="sum")
            for logits, wanted in zip((arcs, deps, tags), batch.syntax.T, strict=True)
        ),
        torch.zeros(()),
    )
