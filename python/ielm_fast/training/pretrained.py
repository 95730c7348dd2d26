"""Starts a student from a wider pretrained BERT encoder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BertModel

from ielm_fast.errors import ModelError
from ielm_fast.model import folder
from ielm_fast.model.network import Layer, Network, dequantised
from ielm_fast.model.shape import MOST_SUBWORDS, REACH, Dimensions
from ielm_fast.paper.huggingface import quiet
from ielm_fast.runtime.telemetry import anonymise_hub

# BERT's vocabulary is in order of frequency, so these are the marks and the commonest words.
_TUNED_PIECES = 5000


class FrozenPieces(nn.Module):
    """Pretrained vectors under a learned projection, so that unseen words move with seen ones."""

    table: Tensor

    def __init__(self, table: Tensor, projection: Tensor) -> None:
        super().__init__()
        self.register_buffer("table", table, persistent=False)
        self.projection = nn.Parameter(projection)
        self.own = nn.Embedding(_TUNED_PIECES + 1, projection.shape[1], padding_idx=_TUNED_PIECES)
        nn.init.zeros_(self.own.weight)

    def forward(self, pieces: Tensor) -> Tensor:
        own: Tensor = self.own(pieces.clamp(max=_TUNED_PIECES))
        return self.table[pieces] @ self.projection + own


@torch.no_grad()
def resumed(path: Path, relations: Sequence[str]) -> Network:
    """A finished default model, made ready for more training. The outputs it lacks start afresh."""
    card = folder.Card.read(path)
    network = Network(card.dimensions, relations=len(relations))
    state = network.state_dict()
    for name, stored in dequantised(path / folder.WEIGHTS, card.dimensions).state_dict().items():
        if not name.startswith("pairs.") or list(relations) == card.relations:
            state[name][: len(stored)] = stored
    network.pieces = FrozenPieces(state["pieces.weight"], torch.eye(network.size.width))
    return network


def vocabulary(name: str) -> list[str]:
    anonymise_hub()
    ids = AutoTokenizer.from_pretrained(name).get_vocab()
    if ids.get("[PAD]") != 0 or "[CLS]" not in ids or "The" in ids or len(ids) >= 2**15:
        raise ModelError(
            f"{name} does not have an uncased BERT vocabulary of under 32,768 subwords"
        )
    return sorted(ids, key=ids.__getitem__)


@torch.no_grad()
def shrink(name: str, size: Dimensions, relations: int, sample: Tensor) -> Network:
    """Keeps the first layers, and of those the directions, heads and neurons that `sample` uses."""
    anonymise_hub()
    with quiet():
        bert = BertModel.from_pretrained(name, add_pooling_layer=False, use_safetensors=True).eval()
    config = bert.config
    head_width = config.hidden_size // config.num_attention_heads
    if (
        size.layers > config.num_hidden_layers
        or size.feed_forward > config.intermediate_size
        or size.heads > config.num_attention_heads
        or size.width != size.heads * head_width
    ):
        raise ModelError(f"{size} cannot be cut from {name}, whose heads are {head_width} wide")
    inputs: dict[nn.Module, Tensor] = {}
    for module in bert.encoder.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(lambda m, x: inputs.__setitem__(m, x[0][sample != 0]))
    bert(sample, attention_mask=sample != 0)
    layers = list(bert.encoder.layer)[: size.layers]

    readers = [
        m for layer in layers for m in (layer.attention.self.query, layer.intermediate.dense)
    ]
    stream = torch.cat([inputs[m] / inputs[m].norm(dim=1, keepdim=True) for m in readers])
    basis = torch.linalg.svd(stream - stream.mean(1, keepdim=True), full_matrices=False)[2]
    spin = torch.linalg.qr(torch.randn(size.width, size.width))[0]  # evens out the channels
    basis = basis[: size.width].T @ spin

    network = Network(replace(size, vocabulary=config.vocab_size), relations=relations)
    embeddings = bert.embeddings
    network.pieces = FrozenPieces(embeddings.word_embeddings.weight.data * 10, basis.clone())
    positions = embeddings.position_embeddings.weight[:MOST_SUBWORDS]
    network.positions.weight.copy_(
        (positions + embeddings.token_type_embeddings.weight[0]) @ basis * 10
    )
    network.shapes.weight.zero_()
    for source, layer in zip(layers, network.layers, strict=True):
        assert isinstance(layer, Layer)
        _copy_layer(source, layer, basis, inputs, size)
    return network


def _copy_layer(
    source: nn.Module,
    layer: Layer,
    basis: Tensor,
    inputs: dict[nn.Module, Tensor],
    size: Dimensions,
) -> None:
    def part(path: str) -> nn.Linear:
        module = source.get_submodule(path)
        assert isinstance(module, nn.Linear)
        return module

    def effect(writer: nn.Linear) -> Tensor:
        return inputs[writer].var(0) * writer.weight.square().sum(0)

    mix, down = part("attention.output.dense"), part("output.dense")
    by_head = torch.arange(mix.in_features).view(-1, size.width // size.heads)
    channels = by_head[effect(mix)[by_head].sum(1).topk(size.heads).indices].flatten()
    neurons = effect(down).topk(size.feed_forward).indices
    qkv = [part(f"attention.self.{name}") for name in ("query", "key", "value")]
    for target, readers, kept in (
        (layer.qkv, qkv, channels),
        (layer.up, [part("intermediate.dense")], neurons),
    ):
        scale = inputs[readers[0]].std()  # a fresh norm gives unit variance
        target.weight.copy_(torch.cat([reader.weight[kept] @ basis * scale for reader in readers]))
        target.bias.copy_(torch.cat([reader.bias[kept] for reader in readers]))
    for target, writer, kept in ((layer.mix, mix, channels), (layer.down, down, neurons)):
        target.weight.copy_(basis.T @ writer.weight[:, kept])
        target.bias.zero_()
    # Each head starts with its own preference for near words.
    slopes = 2.0 ** -torch.arange(1, size.heads + 1)
    layer.distance.copy_(-slopes[:, None] * torch.arange(-REACH, REACH + 1).abs())
