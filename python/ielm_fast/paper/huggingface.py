"""Loads a Hugging Face model, and reads its attention the plain way."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ielm_fast.config import Settings
from ielm_fast.errors import ModelError, SettingsError
from ielm_fast.paper.subwords import SubwordAligner
from ielm_fast.runtime.telemetry import anonymise_hub

_SAMPLES = (
    "The harbour master, who had sailed from Bergen in 1911, opened a school for young pilots.",
    "Copper conducts heat, so most old kitchens in the valley kept at least one copper pan "
    "hanging near the stove, though few of their owners could say why.",
)


class LanguageModel:
    """A frozen model with eager attention in float32, and its tokenizer."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.model_name
        tokenizer, self.model = _load(self.name)
        self.device = torch.device(settings.device)
        self.revision, self.parameters = _revision(self.model), self.model.num_parameters()
        self.model.to(self.device)
        self.aligner = _aligner(tokenizer, self.model, settings.max_subwords)
        self.samples = [
            [
                *self.aligner.prefix,
                *self.aligner.tokenizer.encode(text, add_special_tokens=False).ids,
            ][: self.aligner.most_subwords]
            for text in _SAMPLES
        ]
        attentions = self.attentions(self.samples[:1])
        size = len(self.samples[0])
        if not attentions or any(a is None or a.shape[2:] != (size, size) for a in attentions):
            raise ModelError(f"{self.name} does not give attention between all pairs of subwords")
        self.causal = not attentions[-1].triu(1).any()
        self.layers = range(len(attentions))
        self.depth = len(attentions)
        if settings.layer != "mean":
            number = self.layer_number(settings.layer)
            self.layers = range(number, number + 1)
        if self.causal and not self.aligner.prefix and tokenizer.bos_token_id is not None:
            # A decoder's first position draws most of the attention, so no word should hold it.
            self.aligner.prefix.append(tokenizer.bos_token_id)

    def layer_number(self, layer: int) -> int:
        """From 0, for a layer that may be counted from the end."""
        count = self.depth
        if not -count <= layer < count:
            raise SettingsError(f"layer {layer} is out of range: {self.name} has {count} layers")
        return layer % count

    def attention(self, batch: Sequence[Sequence[int]]) -> Tensor:
        """`[batch, heads, T, T]`, from a full forward pass."""
        attentions = self.attentions(batch)
        return mean_of([attentions[layer] for layer in self.layers])

    def inputs(self, batch: Sequence[Sequence[int]]) -> dict[str, Tensor]:
        """Padded on the right, since default positions take no notice of masks."""
        lengths = torch.tensor([len(ids) for ids in batch])
        longest = int(lengths.max())
        ids = torch.tensor([[*row, *[0] * (longest - len(row))] for row in batch])
        mask = torch.arange(longest) < lengths[:, None]
        return {"input_ids": ids.to(self.device), "attention_mask": mask.long().to(self.device)}

    @torch.inference_mode()
    def attentions(self, batch: Sequence[Sequence[int]]) -> Sequence[Tensor]:
        """Those of all the layers."""
        return getattr(self.model(**self.inputs(batch), output_attentions=True), "attentions", ())


def mean_of(layers: Sequence[Tensor]) -> Tensor:
    return layers[0] if len(layers) == 1 else torch.stack(list(layers)).mean(0)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """The setting belongs to the whole process, so it is put back."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def quiet() -> Iterator[None]:
    """transformers reports each unused head of a checkpoint; missing weights are checked here."""
    logs = transformers.logging
    verbosity, bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
    logs.set_verbosity_error()
    logs.disable_progress_bar()
    try:
        yield
    finally:
        logs.set_verbosity(verbosity)
        if bars:
            logs.enable_progress_bar()


def _load(name: str) -> tuple[Any, Any]:
    anonymise_hub()
    try:
        with quiet():
            model, report = AutoModel.from_pretrained(
                name,
                attn_implementation="eager",
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # the hub, the file system and each format raise their own kinds
        raise ModelError(
            f"cannot load the model {name!r}; give a folder with safetensors weights, or run "
            f"hf download {name} ({str(error).strip().partition(chr(10))[0]})"
        ) from error
    missing = sorted(key for key in report["missing_keys"] if "pooler" not in key)
    if missing:
        raise ModelError(f"{name} lacks {len(missing)} of its weights, such as {missing[0]}")
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(f"{name} has no fast tokenizer (tokenizer.json)")
    model.config.use_cache = False
    return tokenizer, (model.get_encoder() if model.config.is_encoder_decoder else model).eval()


def _revision(model: Any) -> str:
    """A digest of a sample of every weight, which tells checkpoints apart."""
    digest = hashlib.sha256()
    for weight in model.parameters():
        digest.update(weight.detach().flatten()[:: max(1, weight.numel() // 256)].numpy().tobytes())
    return digest.hexdigest()[:12]


def _aligner(tokenizer: Any, model: Any, most_subwords: int) -> SubwordAligner:
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True  # "[SEP]" in a user's text is text
    sample = backend.encode("a")
    inner = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
    # RoBERTa spends two of its positions on padding.
    positions = getattr(model.config, "max_position_embeddings", 0) - 2
    return SubwordAligner(
        sample.ids[: inner[0]],
        sample.ids[inner[-1] + 1 :],
        min(most_subwords, positions) if positions > 0 else most_subwords,
        backend,
    )
