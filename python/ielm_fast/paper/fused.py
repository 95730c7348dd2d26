"""Rebuilds BERT-like and GPT-2 models as fused ONNX graphs that end at the last softmax needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ielm_fast.paper.huggingface import LanguageModel
from ielm_fast.runtime.onnx_graph import Graph, quantise
from ielm_fast.runtime.session import Session

Array = NDArray[np.float32]
_GELUS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}


class _Dense(NamedTuple):
    matrix: Array  # inputs by outputs
    bias: Array


class _Block(NamedTuple):
    query: _Dense
    key: _Dense
    value: _Dense
    mix: _Dense
    mix_norm: Any
    up: _Dense
    down: _Dense
    down_norm: Any


@dataclass(frozen=True)
class _Parts:
    words: Array
    positions: Array
    norm: Any  # after the embeddings; None in a model that norms before each sublayer
    blocks: list[_Block]
    activation: str


class Fused:
    """Takes batches of equal length."""

    def __init__(self, source: LanguageModel, int8: bool) -> None:
        graph = Graph()
        writer = _Writer(graph, source, int8)
        attention = writer.output(_parts(source), attention=True)
        self._session = Session(graph.serialise(["ids"], [attention], "memory"), graph.weights)

    @staticmethod
    def knows(source: LanguageModel) -> bool:
        config = source.model.config
        return config.model_type in _READERS and _activation(config) in _GELUS

    def __call__(self, batch: Sequence[Sequence[int]]) -> Array:
        return self._session.run(ids=np.array(batch, np.int32))[0]


class States:
    """A BERT-like model's vectors after its chosen layer, in int8, for batches of equal length."""

    def __init__(self, source: LanguageModel) -> None:
        graph = Graph()
        states = _Writer(graph, source, int8=True).output(_parts(source), attention=False)
        self._session = Session(graph.serialise(["ids"], [states], "memory"), graph.weights)

    def __call__(self, batch: Sequence[Sequence[int]]) -> Array:
        return self._session.run(ids=np.array(batch, np.int32))[0]


def _parts(source: LanguageModel) -> _Parts:
    return _READERS[source.model.config.model_type](source.model)


class _Writer:
    def __init__(self, graph: Graph, source: LanguageModel, int8: bool) -> None:
        self.graph, self.int8 = graph, int8
        self.layers, self.causal = source.layers, source.causal
        self.heads: int = source.model.config.num_attention_heads
        self._whole: dict[str, tuple[str, str, str, str]] = {}

    def output(self, parts: _Parts, attention: bool) -> str:
        """The chosen layers' attention, or else the states after the last of them."""
        graph, op = self.graph, self.graph.op
        steps = graph.steps("ids")
        states = op(
            "Add",
            op("Gather", graph.weight(parts.words), "ids"),
            op("Gather", graph.weight(parts.positions), steps),
        )
        norm_first = parts.norm is None
        states = states if norm_first else self._norm(states, parts.norm)
        kept = []
        for number, block in enumerate(parts.blocks[: self.layers.stop]):
            inner = self._norm(states, block.mix_norm) if norm_first else states
            query, key = self._dense(inner, block.query), self._dense(inner, block.key)
            if attention and number in self.layers:
                kept.append(self._softmax(query, key, len(block.key.bias) // self.heads, steps))
            if attention and number == self.layers[-1]:
                return kept[0] if len(kept) == 1 else op("Mean", *kept)
            value = self._dense(inner, block.value)
            context = op(
                "Attention", query, key, value,
                q_num_heads=self.heads, kv_num_heads=self.heads, is_causal=int(self.causal),
            )  # fmt: skip
            states = op("Add", states, self._dense(context, block.mix))
            inner = self._norm(states, block.down_norm if norm_first else block.mix_norm)
            hidden = op("Gelu", self._dense(inner, block.up), approximate=_GELUS[parts.activation])
            states = op("Add", states if norm_first else inner, self._dense(hidden, block.down))
            states = states if norm_first else self._norm(states, block.down_norm)
        return states

    def _softmax(self, query: str, key: str, width: int, steps: str) -> str:
        graph, op = self.graph, self.graph.op
        logits = graph.products(query, key, self.heads)
        logits = op("Mul", logits, graph.constant(width**-0.5, np.float32))
        if self.causal:
            later = op("Greater", steps, op("Unsqueeze", steps, graph.constant([1])))
            logits = op("Where", later, graph.constant(-np.inf, np.float32), logits)
        return op("Softmax", logits)

    def _dense(self, states: str, dense: _Dense) -> str:
        graph, bias = self.graph, self.graph.weight(dense.bias)
        if self.int8:
            matrix, scales = (graph.weight(part) for part in quantise(dense.matrix))
            whole, one, zero, steps = self._quantised(states)
            product = graph.op("MatMulIntegerToFloat", whole, matrix, one, scales, zero)
            return graph.op("Add", graph.op("Mul", product, steps), bias)
        # A matrix is read the way that it lies, so that a large model is not copied once more.
        turned = dense.matrix.flags.f_contiguous
        matrix = graph.weight(dense.matrix.T if turned else dense.matrix)
        return graph.op("Add", graph.op("FusedMatMul", states, matrix, transB=int(turned)), bias)

    def _quantised(self, states: str) -> tuple[str, str, str, str]:
        """A scale for each subword, so that a sentence's result does not depend on its batch."""
        if states not in self._whole:
            op, constant = self.graph.op, self.graph.constant
            high, low = (op(kind, states, constant([-1])) for kind in ("ReduceMax", "ReduceMin"))
            top = op("Max", high, op("Neg", low), constant(1e-8, np.float32))
            steps = op("Mul", top, constant(1 / 127, np.float32))
            one, zero = constant(1, np.float32), constant(128, np.uint8)
            whole = op("QuantizeLinear", op("Mul", states, op("Reciprocal", steps)), one, zero)
            self._whole[states] = whole, one, zero, steps
        return self._whole[states]

    def _norm(self, states: str, norm: Any) -> str:
        gain, bias = (self.graph.weight(_array(p)) for p in (norm.weight, norm.bias))
        return self.graph.op("LayerNormalization", states, gain, bias, epsilon=norm.eps)


def _array(parameter: Any) -> Array:
    return np.asarray(parameter.detach().numpy())


def _linear(module: Any) -> _Dense:
    return _Dense(_array(module.weight).T, _array(module.bias))


def _activation(config: Any) -> Any:
    names = ("hidden_act", "activation", "activation_function")
    return next((getattr(config, name) for name in names if hasattr(config, name)), None)


def _encoder(model: Any, blocks: list[_Block]) -> _Parts:
    embeddings = model.embeddings
    table = embeddings.position_embeddings
    # RoBERTa counts positions from just past its padding index.
    positions = _array(table.weight)[0 if table.padding_idx is None else table.padding_idx + 1 :]
    if hasattr(embeddings, "token_type_embeddings"):
        positions = positions + _array(embeddings.token_type_embeddings.weight)[0]
    words = _array(embeddings.word_embeddings.weight)
    return _Parts(words, positions, embeddings.LayerNorm, blocks, _activation(model.config))


def _bert(model: Any) -> _Parts:
    blocks = [
        _Block(
            _linear(layer.attention.self.query),
            _linear(layer.attention.self.key),
            _linear(layer.attention.self.value),
            _linear(layer.attention.output.dense),
            layer.attention.output.LayerNorm,
            _linear(layer.intermediate.dense),
            _linear(layer.output.dense),
            layer.output.LayerNorm,
        )
        for layer in model.encoder.layer
    ]
    return _encoder(model, blocks)


def _distilbert(model: Any) -> _Parts:
    blocks = [
        _Block(
            _linear(layer.attention.q_lin),
            _linear(layer.attention.k_lin),
            _linear(layer.attention.v_lin),
            _linear(layer.attention.out_lin),
            layer.sa_layer_norm,
            _linear(layer.ffn.lin1),
            _linear(layer.ffn.lin2),
            layer.output_layer_norm,
        )
        for layer in model.transformer.layer
    ]
    return _encoder(model, blocks)


def _gpt2(model: Any) -> _Parts:
    def dense(module: Any, third: int | None = None) -> _Dense:
        arrays = _array(module.weight), _array(module.bias)
        return _Dense(*(a if third is None else np.split(a, 3, axis=-1)[third] for a in arrays))

    blocks = [
        _Block(
            dense(layer.attn.c_attn, 0),
            dense(layer.attn.c_attn, 1),
            dense(layer.attn.c_attn, 2),
            dense(layer.attn.c_proj),
            layer.ln_1,
            dense(layer.mlp.c_fc),
            dense(layer.mlp.c_proj),
            layer.ln_2,
        )
        for layer in model.h
    ]
    words, positions = _array(model.wte.weight), _array(model.wpe.weight)
    return _Parts(words, positions, None, blocks, _activation(model.config))


_READERS = {
    "bert": _bert,
    "roberta": _bert,
    "xlm-roberta": _bert,
    "distilbert": _distilbert,
    "gpt2": _gpt2,
}
