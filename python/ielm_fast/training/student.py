"""The student's loss, and the loop that lowers it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic
from torch.nn.functional import cross_entropy, pad

from ielm_fast import labels
from ielm_fast.files import replacing
from ielm_fast.labels import Cell, WordRole
from ielm_fast.models.network import Network
from ielm_fast.text.lexicon import Lexicon
from ielm_fast.training import batches
from ielm_fast.training.examples import DEPS, TAGS, Example

_ARC_WIDTH = 64
_CHECKPOINT_STEPS = 200
_HIDDEN_WORDS = 0.02  # the share of subwords that the student must do without


@dataclass(frozen=True)
class Schedule:
    steps: int
    tokens: int = 3072  # in a batch
    rate: float = 3e-3
    warm_up: int = 60
    decay: float = 0.6  # the last share of the steps, over which the rate falls to zero

    def factor(self, step: int) -> float:
        return min((step + 1) / self.warm_up, 1, (self.steps - step) / (self.decay * self.steps))


class Student(nn.Module):
    """The network, with heads for the teacher's parse that only training uses."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.syntax = nn.Linear(network.size.width, 2 * _ARC_WIDTH + len(DEPS) + len(TAGS))

    def losses(self, batch: batches.Batch) -> dict[str, Tensor]:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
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


def fit(
    student: Student,
    examples: Sequence[Example],
    lexicon: Lexicon,
    schedule: Schedule,
    checkpoint: Path,
) -> Iterator[tuple[int, dict[str, float]]]:
    """Trains on from `checkpoint`, if it exists, and yields each step's number and losses."""
    optimizers = _optimizers(student, schedule.rate)
    groups = [(group, group["lr"]) for one in optimizers for group in one.param_groups]
    done = _restore(student, optimizers, checkpoint) if checkpoint.exists() else 0
    source = batches.stream(examples, lexicon, schedule.tokens, seed=done + schedule.steps)
    for step, batch in zip(range(done, schedule.steps), source, strict=False):
        for group, rate in groups:
            group["lr"] = rate * schedule.factor(step)
        hidden = (torch.rand(batch.pieces.shape) < _HIDDEN_WORDS) & (batch.pieces > 2500)
        batch.pieces[hidden] = lexicon.unknown
        losses = student.losses(batch)
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(student.parameters(), 2.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == schedule.steps:
            _save(student, optimizers, step + 1, checkpoint)
        yield step + 1, {name: loss.item() for name, loss in losses.items()}


def _optimizers(student: Student, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the encoder's matrices, and AdamW for the rest."""
    matrices, distances, rest = [], [], []
    for name, parameter in student.named_parameters():
        if name.endswith("distance"):
            distances.append(parameter)
        elif ".layers." in name and parameter.ndim == 2:
            matrices.append(parameter)
        else:
            rest.append(parameter)
    groups: list[dict[str, Any]] = [{"params": rest}, {"params": distances, "lr": 10 * rate}]
    return [
        torch.optim.Muon(matrices, rate, 0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, rate, (0.9, 0.98), weight_decay=0.0, fused=True),
    ]


def _save(student: Student, optimizers: list[torch.optim.Optimizer], step: int, path: Path) -> None:
    tensors = {f"weights/{name}": value for name, value in student.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{index}/{name}": value for name, value in state.items()}
    with replacing(path) as file:
        file.write(
            save({k: v.contiguous() for k, v in tensors.items()}, {"step": json.dumps(step)})
        )


def _restore(student: Student, optimizers: list[torch.optim.Optimizer], path: Path) -> int:
    with safe_open(path, "pt") as stored:
        student.load_state_dict(
            {k: stored.get_tensor(f"weights/{k}") for k in student.state_dict()}
        )
        for number, optimizer in enumerate(optimizers):
            saved = optimizer.state_dict()
            for key in stored.keys():  # noqa: SIM118 (not a dict)
                if key.startswith(f"{number}/"):
                    _, index, name = key.split("/")
                    saved["state"].setdefault(int(index), {})[name] = stored.get_tensor(key)
            optimizer.load_state_dict(saved)
        return int(stored.metadata()["step"])
