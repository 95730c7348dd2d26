"""The training loop, with checkpoints."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import nn

from ielm_fast.model.lexicon import Lexicon
from ielm_fast.runtime.files import replacing
from ielm_fast.training.batches import Inputs

_CHECKPOINT_STEPS = 200
_HIDDEN_WORDS = 0.02  # the share of subwords that the student must do without


def mixed_precision() -> torch.autocast:
    """bfloat16, where the processor has it: about three times as fast."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float = 3e-3
    warm_up: int = 60
    decay: float = 0.6  # the last share of the steps, over which the rate falls to zero

    def factor(self, step: int) -> float:
        return min((step + 1) / self.warm_up, 1, (self.steps - step) / (self.decay * self.steps))


def fit(
    student: nn.Module,
    stream: Callable[[int], Iterator[Inputs]],
    lexicon: Lexicon,
    schedule: Schedule,
    checkpoint: Path,
) -> Iterator[tuple[int, dict[str, float]]]:
    """Trains on from `checkpoint`, if it exists, and yields each step's number and losses.

    `stream` gives batches for a seed, and `student` gives a batch's losses by name.
    """
    optimizers = _optimizers(student, schedule.rate)
    done = _restore(student, optimizers, checkpoint) if checkpoint.exists() else 0
    # Only now, since restoring replaces the groups.
    groups = [(group, group["lr"]) for one in optimizers for group in one.param_groups]
    source = stream(done + schedule.steps)
    for step, batch in zip(range(done, schedule.steps), source, strict=False):
        for group, rate in groups:
            group["lr"] = rate * schedule.factor(step)
        hidden = (torch.rand(batch.pieces.shape) < _HIDDEN_WORDS) & (batch.pieces > 2500)
        batch.pieces[hidden] = lexicon.unknown
        losses = student(batch)
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(student.parameters(), 2.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == schedule.steps:
            _save(student, optimizers, step + 1, checkpoint)
        yield step + 1, {name: loss.item() for name, loss in losses.items()}


def _optimizers(student: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the encoder's matrices, and AdamW for the rest."""
    matrices, distances, rest = [], [], []
    for name, parameter in student.named_parameters():
        if name.endswith("distance") and "pairs" not in name:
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


def _save(
    student: nn.Module, optimizers: list[torch.optim.Optimizer], step: int, path: Path
) -> None:
    tensors = {f"weights/{name}": value for name, value in student.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{index}/{name}": value for name, value in state.items()}
    with replacing(path) as file:
        file.write(
            save({k: v.contiguous() for k, v in tensors.items()}, {"step": json.dumps(step)})
        )


def _restore(student: nn.Module, optimizers: list[torch.optim.Optimizer], path: Path) -> int:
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
