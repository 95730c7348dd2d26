"""The student's loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic
from torch.nn.functional import cross_entropy, pad

from ielm_fast.model import labels, pairs
from ielm_fast.model.labels import Cell, WordRole
from ielm_fast.model.network import Network
from ielm_fast.training import batches
from ielm_fast.training.examples import UNKNOWN
from ielm_fast.training.loop import mixed_precision

# Of each decision about single words, in the loss.
_WEIGHTS = {
    "role": 3, "implied": 1, "modality": 3, "negated": 3, "quality": 6, "tag": 0.4,
    "essential": 0.6, "paired": 3, "pos": 0.2, "dep": 0.35, "name": 1.2, "name_starts": 1.2,
    "phrase": 0.25, "kind": 0.4, "plural": 0.15, "feminine": 1,
}  # fmt: skip


class Student(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: batches.Batch) -> dict[str, Tensor]:
        with mixed_precision():
            attention, scores = self.network(batch.pieces, batch.shapes)
        sentence, subword = batch.present.nonzero()[:, 0], batch.starts[batch.present]
        averaged = (batch.pooling @ scores[..., : labels.AVERAGED_COLUMNS].float())[batch.present]
        firsts = scores.flatten(0, 1).index_select(0, sentence * scores.shape[1] + subword)
        _, decisions, vectors = firsts.float().tensor_split(
            [labels.AVERAGED_COLUMNS, labels.VECTOR_COLUMN], 1
        )
        rows, pointers = attention.tensor_split([labels.ARC_HEAD], 1)
        sums = {
            **_row_losses(rows, batch),
            **_word_losses(torch.cat([averaged, decisions], 1), batch),
            **_pointer_losses(pointers.transpose(1, 2)[sentence, subword].float(), batch),
        }
        if own := batch.pairs:
            running = vectors[:, pairs.BETWEEN].cumsum(0)
            weights = self.network.pairs
            logits = pairs.pair_logits(vectors, running, own.subjects, own.objects, weights)
            sums["pairs"] = 2 * logistic(logits, own.targets, own.weights, reduction="sum")
        return {name: total / len(batch.words) for name, total in sums.items()}


def _row_losses(attention: Tensor, batch: batches.Batch) -> dict[str, Tensor]:
    sentence, word = batch.anchors
    rank = torch.arange(len(sentence)) - torch.searchsorted(sentence, sentence)
    queries = attention.new_zeros(
        len(attention), max(rank.tolist(), default=0) + 1, attention.shape[2]
    )
    queries[sentence, rank] = batch.pooling[sentence, word].to(attention.dtype)
    rows = (queries @ attention.transpose(1, 2).flatten(2)).unflatten(2, (attention.shape[1], -1))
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


def _target(batch: batches.Batch, name: str) -> Tensor:
    return torch.from_numpy(np.array(batch.words[name]))


def _word_losses(scores: Tensor, batch: batches.Batch) -> dict[str, Tensor]:
    role, name = _target(batch, "role"), _target(batch, "name")
    known = {
        **dict.fromkeys(["implied", "modality", "negated", "quality"], role == WordRole.ANCHOR),
        "paired": role == WordRole.COORDINATOR,
        "name_starts": (name > 0) & (name != UNKNOWN),
        "feminine": ~_target(batch, "feminine").isnan(),
    }
    everywhere, losses = torch.ones_like(role, dtype=torch.bool), {}
    order = [column for columns in labels.CHOICES.values() for column in columns]
    choices = scores[:, order].split([len(columns) for columns in labels.CHOICES.values()], 1)
    for field, logits in zip(labels.CHOICES, choices, strict=True):
        wanted = _target(batch, field).long().where(known.get(field, everywhere), UNKNOWN)
        losses[field] = cross_entropy(logits, wanted, ignore_index=UNKNOWN, reduction="sum")
    odds = scores[:, list(labels.ODDS.values())].unbind(1)
    for field, logits in zip(labels.ODDS, odds, strict=True):
        wanted = _target(batch, field)
        wanted = wanted.nan_to_num().sigmoid() if wanted.is_floating_point() else wanted.float()
        losses[field] = logistic(logits, wanted, known.get(field, everywhere), reduction="sum")
    return {field: _WEIGHTS[field] * loss for field, loss in losses.items()}


def _pointer_losses(logits: Tensor, batch: batches.Batch) -> dict[str, Tensor]:
    """`logits` is [words, 2, T]: from each word to every subword, for its head and antecedent."""
    sentence, word = batch.present.nonzero().T
    firsts = batch.starts.clamp(max=logits.shape[2] - 1)[sentence]
    logits = logits.gather(2, firsts[:, None].expand(-1, 2, -1))
    arcs, antecedents = logits.masked_fill(~batch.present[sentence, None], -1e4).unbind(1)

    def loss(own: Tensor, field: str, known: Tensor) -> Tensor:
        wanted = (word + _target(batch, field)).where(known, -1)
        return cross_entropy(own, wanted, ignore_index=-1, reduction="sum")

    return {
        "head": 0.5 * loss(arcs, "head", _target(batch, "dep") != UNKNOWN),
        "antecedent": 2 * loss(antecedents, "antecedent", _target(batch, "antecedent_share") > 0),
    }
