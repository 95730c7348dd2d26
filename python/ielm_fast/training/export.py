"""Writes a trained network as a model folder: int8 weights, and a fused graph that reads them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save
from torch import Tensor, nn

from ielm_fast.model import folder as files
from ielm_fast.model.labels import EVIDENCE, HEADS
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.model.network import Network
from ielm_fast.model.shape import NORM_EPSILON, POINTER_WIDTH, REACH
from ielm_fast.runtime.files import replacing
from ielm_fast.runtime.onnx_graph import Graph, quantise
from ielm_fast.training.batches import Inputs

# Activations rarer than this are clipped, which leaves finer steps for the rest.
_CLIPPED = 2e-5


def export(
    network: Network,
    sample: Iterable[Inputs],
    lexicon: Lexicon,
    relations: list[str],
    folder: Path,
) -> None:
    """Writes a default model, whose confidences are not calibrated yet."""
    (folder / files.CONFIG).unlink(missing_ok=True)  # it is written last, and marks a whole model
    revision = _export_network(network, sample, folder)
    files.write_lexicon(lexicon, folder)
    evidence = {name: float(name == "quality") for name in EVIDENCE}
    files.Card(network.size, revision, evidence, 0.0, relations).write(folder)


def _export_network(network: Network, sample: Iterable[Inputs], folder: Path) -> str:
    """`sample` fixes the scales of the activations. Returns a digest of the weights."""
    writer = _Writer(network, _ranges(network, sample))
    outputs = writer.outputs()
    ranges = {f"{name}.range": np.array([top], np.float32) for name, top in writer.ranges.items()}
    pairs = {f"pairs.{name}": values.detach().numpy() for name, values in network.pairs.items()}
    weights = save(writer.graph.weights | ranges | pairs)
    header = int.from_bytes(weights[:8], "little")
    layout = json.loads(weights[8 : 8 + header])
    offsets = {name: 8 + header + entry["data_offsets"][0] for name, entry in layout.items()}
    contents = {
        files.WEIGHTS: weights,
        files.GRAPH: writer.graph.serialise(["pieces", "shapes"], outputs, files.WEIGHTS, offsets),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        with replacing(folder / name) as file:
            file.write(content)
    return hashlib.sha256(weights).hexdigest()[:12]


@torch.no_grad()
def _ranges(network: Network, sample: Iterable[Inputs]) -> dict[str, float]:
    """How large the input of each linear layer gets."""
    seen: dict[nn.Module, list[Tensor]] = {
        m: [] for m in network.modules() if isinstance(m, nn.Linear)
    }
    hooks = [m.register_forward_pre_hook(lambda m, x: seen[m].append(x[0])) for m in seen]
    masks = []
    for batch in sample:
        masks.append(batch.pieces != 0)
        network(batch.pieces, batch.shapes)
    for hook in hooks:
        hook.remove()
    ranges = {}
    for name, module in network.named_modules():
        if module in seen:
            values = torch.cat(
                [x[mask].flatten() for x, mask in zip(seen[module], masks, strict=True)]
            )
            ranges[name] = float(values.abs().topk(int(len(values) * _CLIPPED) + 1).values[-1])
    return ranges


class _Writer:
    def __init__(self, network: Network, ranges: dict[str, float]) -> None:
        self.network, self.ranges = network, ranges
        self.graph = Graph()
        self.steps = self.graph.steps("pieces")

    def outputs(self) -> list[str]:
        graph, op, constant = self.graph, self.graph.op, self.graph.constant
        gaps = op("Sub", self.steps, op("Unsqueeze", self.steps, constant([1])))
        distances = op("Add", op("Clip", gaps, constant(-REACH), constant(REACH)), constant(REACH))
        distances = op("Unsqueeze", distances, constant([0]))
        states = self._embeddings()
        for index in range(len(self.network.layers)):
            states = self._layer(f"layers.{index}", states, distances)
        whole = self._quantised(states, "scores")
        tables = [graph.weight(t.numpy()) for t in (self.network.cos, self.network.sin)]
        query, key = (
            op("RotaryEmbedding", self._dense(whole, name), constant([0]), *tables, num_heads=HEADS,
               rotary_embedding_dim=POINTER_WIDTH)
            for name in ("query", "key")
        )  # fmt: skip
        logits = op(
            "Mul", graph.products(query, key, HEADS), constant(POINTER_WIDTH**-0.5, np.float32)
        )
        return [op("Add", logits, self._bias("distance", distances)), self._dense(whole, "scores")]

    def _embeddings(self) -> str:
        graph, op = self.graph, self.graph.op
        with torch.no_grad():
            table = self.network.pieces(torch.arange(self.network.size.vocabulary)).numpy()
        rows, scales = quantise(table.T, levels=127)
        vectors = op("Cast", op("Gather", graph.weight(rows.T, "pieces.rows"), "pieces"), to=1)
        vectors = op(
            "Mul", vectors, op("Gather", graph.weight(scales[:, None], "pieces.scales"), "pieces")
        )
        vectors = op("Add", vectors, op("Gather", self._plain("positions.weight"), self.steps))
        return self._norm("norm", vectors, op("Gather", self._plain("shapes.weight"), "shapes"))

    def _layer(self, name: str, states: str, distances: str) -> str:
        graph, op = self.graph, self.graph.op
        qkv = self._dense(self._quantised(states, f"{name}.qkv"), f"{name}.qkv")
        heads, bias = self.network.size.heads, self._bias(f"{name}.distance", distances)
        parts = graph.ops(3, "Split", qkv, axis=2, num_outputs=3)
        context = op("Attention", *parts, bias, q_num_heads=heads, kv_num_heads=heads)
        mixed = self._dense(self._quantised(context, f"{name}.mix"), f"{name}.mix")
        states = self._norm(f"{name}.mix_norm", states, mixed)
        return self._norm(f"{name}.down_norm", states, self._feed_forward(name, states))

    def _feed_forward(self, name: str, states: str) -> str:
        """The first product goes straight to unsigned bytes, and that cut at zero is the ReLU."""
        graph, op = self.graph, self.graph.op
        up, down = f"{name}.up", f"{name}.down"
        whole, scale, zero = self._quantised(states, up)
        matrix, scales = self._matrix(up)
        bias = self._values(f"{up}.bias") / (self.ranges[up] / 127 * graph.weights[scales])
        self._plain(f"{up}.bias")  # for a GPU
        hidden = (graph.constant(self.ranges[down] / 255, np.float32), graph.constant(0, np.uint8))
        flat = op(
            "QGemm", op("Flatten", whole, axis=2), scale, zero, matrix, scales,
            graph.weight(np.zeros(len(bias), np.int8)),
            graph.weight(bias.round().astype(np.int32)), *hidden,
        )  # fmt: skip
        return op("Reshape", self._dense((flat, *hidden), down), op("Shape", states))

    def _quantised(self, states: str, reader: str) -> tuple[str, str, str]:
        scale = self.graph.constant(self.ranges[reader] / 127, np.float32)
        zero = self.graph.constant(128, np.uint8)
        return self.graph.op("QuantizeLinear", states, scale, zero), scale, zero

    def _dense(self, quantised: tuple[str, str, str], name: str) -> str:
        whole, scale, zero = quantised
        matrix, scales = self._matrix(name)
        bias = self._plain(f"{name}.bias")
        return self.graph.op("MatMulIntegerToFloat", whole, matrix, scale, scales, zero, "", bias)

    def _matrix(self, name: str) -> tuple[str, str]:
        matrix, scales = quantise(self._values(f"{name}.weight").T)
        return self.graph.weight(matrix, f"{name}.matrix"), self.graph.weight(
            scales, f"{name}.scales"
        )

    def _norm(self, name: str, states: str, update: str) -> str:
        gain, bias = self._plain(f"{name}.weight"), self._plain(f"{name}.bias")
        total = self.graph.op("Add", states, update)
        return self.graph.op("LayerNormalization", total, gain, bias, epsilon=NORM_EPSILON)

    def _bias(self, name: str, distances: str) -> str:
        """`[1, heads, T, T]`."""
        bias = self.graph.op("Gather", self._plain(name), distances, axis=1)
        return self.graph.op("Transpose", bias, perm=[1, 0, 2, 3])

    def _plain(self, name: str) -> str:
        return self.graph.weight(self._values(name), name)

    def _values(self, name: str) -> NDArray[np.float32]:
        return self.network.get_parameter(name).detach().numpy()
