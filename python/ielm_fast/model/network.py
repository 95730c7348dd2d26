"""The default model in torch, for training and for GPUs."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ielm_fast.model.labels import COLUMNS, DISTANCES, HEADS, Shape
from ielm_fast.model.pairs import PAIR_WIDTH
from ielm_fast.model.shape import (
    MOST_SUBWORDS,
    NORM_EPSILON,
    POINTER_WIDTH,
    REACH,
    ROTARY_BASE,
    Dimensions,
)


class Layer(nn.Module):
    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.heads = size.heads
        self.qkv = nn.Linear(size.width, 3 * size.width)
        self.distance = nn.Parameter(torch.zeros(size.heads, 2 * REACH + 1))
        self.mix = nn.Linear(size.width, size.width)
        self.mix_norm = nn.LayerNorm(size.width, NORM_EPSILON)
        self.up = nn.Linear(size.width, size.feed_forward)
        self.down = nn.Linear(size.feed_forward, size.width)
        self.down_norm = nn.LayerNorm(size.width, NORM_EPSILON)

    def forward(self, states: Tensor, distances: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            self.qkv(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        logits = (query * query.shape[-1] ** -0.5) @ key.mT
        logits = logits.add_(self.distance[:, distances].to(query.dtype)).add_(mask)
        context = (logits.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(context))
        return self.down_norm(states + self.down(functional.relu(self.up(states))))


class Network(nn.Module):
    """A small transformer whose top heads point from an anchor to the words of its triple.

    It also gives `columns` scores for each subword. Piece 0 pads.
    """

    cos: Tensor
    sin: Tensor

    def __init__(
        self, size: Dimensions, columns: int = COLUMNS, pointers: int = HEADS, relations: int = 0
    ) -> None:
        super().__init__()
        self.size = size
        self.pieces: nn.Module = nn.Embedding(size.vocabulary, size.width)
        self.shapes = nn.Embedding(len(Shape), size.width)
        self.positions = nn.Embedding(MOST_SUBWORDS, size.width)
        self.norm = nn.LayerNorm(size.width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.layers))
        self.scores = nn.Linear(size.width, columns)
        self.query = nn.Linear(size.width, pointers * POINTER_WIDTH)
        self.key = nn.Linear(size.width, pointers * POINTER_WIDTH)
        self.distance = nn.Parameter(torch.zeros(pointers, 2 * REACH + 1))
        scorer = {
            "distance": torch.zeros(len(DISTANCES) + 1, PAIR_WIDTH),
            "matrix": torch.randn(PAIR_WIDTH, relations) / PAIR_WIDTH,
            "bias": torch.full([relations], -6.0),
        }
        self.pairs = nn.ParameterDict(scorer if relations else {})
        rates = ROTARY_BASE ** -(torch.arange(0, POINTER_WIDTH, 2) / POINTER_WIDTH)
        angles = torch.outer(torch.arange(MOST_SUBWORDS), rates)
        self.register_buffer("cos", angles.cos(), persistent=False)
        self.register_buffer("sin", angles.sin(), persistent=False)

    def forward(self, pieces: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        """Attention logits `[batch, HEADS, T, T]` and scores `[batch, T, COLUMNS]`."""
        return self.point(self.encode(pieces, shapes))

    def encode(self, pieces: Tensor, shapes: Tensor) -> Tensor:
        positions = self.positions.weight[: pieces.shape[1]]
        states: Tensor = self.norm(self.pieces(pieces) + self.shapes(shapes) + positions)
        if torch.is_autocast_enabled("cpu"):
            states = states.bfloat16()
        mask = (pieces == 0)[:, None, None].to(states.dtype) * -1e4
        distances = _distances(states)
        for layer in self.layers:
            states = layer(states, distances, mask)
        return states

    def point(self, states: Tensor) -> tuple[Tensor, Tensor]:
        query, key = self._rotate(self.query(states)), self._rotate(self.key(states))
        bias = self.distance[:, _distances(states)].to(query.dtype)
        return (query * POINTER_WIDTH**-0.5) @ key.mT + bias, self.scores(states)

    def _rotate(self, vectors: Tensor) -> Tensor:
        first, second = vectors.unflatten(2, (-1, POINTER_WIDTH)).transpose(1, 2).chunk(2, -1)
        cos, sin = (table[: vectors.shape[1]].to(vectors.dtype) for table in (self.cos, self.sin))
        return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)


def _distances(states: Tensor) -> Tensor:
    steps = torch.arange(states.shape[1], device=states.device)
    return (steps[None] - steps[:, None]).clamp(-REACH, REACH) + REACH


def dequantised(weights: Path, size: Dimensions) -> Network:
    """The network in a model folder, whose matrices are int8, inputs by outputs, with scales."""
    stored = load_file(weights)
    columns, relations = len(stored["scores.bias"]), len(stored.get("pairs.bias", ()))
    network = Network(size, columns, len(stored["distance"]), relations)
    state = {name: stored.get(name) for name in network.state_dict()}
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            state[f"{name}.weight"] = (stored[f"{name}.matrix"] * stored[f"{name}.scales"]).T
    state["pieces.weight"] = stored["pieces.rows"] * stored["pieces.scales"]
    network.load_state_dict(state)
    return network.eval()
