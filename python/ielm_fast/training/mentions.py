"""Trains the mention model's head. Each data set says only part of what a word is."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc

from ielm_fast.datasets import names
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.runtime.files import replacing
from ielm_fast.runtime.progress import Progress, unseen
from ielm_fast.tac import mentions
from ielm_fast.tac.mentions import CLASSES, DILATIONS, TAGS, Encoder
from ielm_fast.text.sentences import split_lines
from ielm_fast.training import parsing
from ielm_fast.training.loop import Schedule, mixed_precision

_PARSED = 7000  # sentences
_WIDTH, _WORDS, _STEPS, _RATE = 128, 1500, 3000, 2e-3
_PLACES = ("GPE", "LOC", "FAC")
_GUM_KINDS = {"person": ("PER",), "organization": ("ORG", "GPE"), "place": (*_PLACES, "ORG")}
_PLACE_NOUNS = {
    "GPE": (
        "city town country nation state village capital province county kingdom republic district"
    ),
    "FAC": (
        "building airport station bridge house hotel museum church road street stadium temple room"
    ),
}
_PARSER_KINDS = {"PERSON": "PER", **{kind: kind for kind in ("ORG", *_PLACES)}} | dict.fromkeys(
    ["EVENT", "WORK_OF_ART", "PRODUCT", "LAW"], "MISC"
)


def _tags(kinds: Iterable[str], form: str, *, begin: bool = True, inside: bool = True) -> list[int]:
    firsts = [1 + 2 * CLASSES.index((kind, form)) for kind in kinds]
    return [*(firsts if begin else ()), *(first + 1 for first in firsts if inside)]


_NAME_KINDS = (*mentions.KINDS, "MISC")
_ANY_NAME = _tags(_NAME_KINDS, "NAM")
_ANY_NOMINAL = _tags(mentions.KINDS, "NOM")


class Labelled(NamedTuple):
    """The tags that a word may have: `outside`, or for a span's first and later words its own."""

    text: str
    spans: list[tuple[int, int, list[int], list[int]]]
    outside: list[int]


def _named(
    text: str, found: Iterable[tuple[int, int, Iterable[str]]], outside: list[int]
) -> Labelled:
    spans = [
        (a, b, _tags(k, "NAM", inside=False), _tags(k, "NAM", begin=False)) for a, b, k in found
    ]
    return Labelled(text, spans, outside)


def _from_names(sentences: Iterable[names.Named], outside: list[int]) -> Iterator[Labelled]:
    wider = {"LOC": _PLACES, "": _NAME_KINDS}
    for text, found in sentences:
        yield _named(text, ((a, b, wider.get(kind, (kind,))) for a, b, kind in found), outside)


def _from_parse(doc: Doc) -> Labelled:
    found = []
    for entity in doc.ents:
        words = entity[entity[0].text.lower() == "the" : len(entity) - (entity[-1].tag_ == "POS")]
        if entity.label_ in _PARSER_KINDS and len(words):
            found.append((words.start_char, words.end_char, (_PARSER_KINDS[entity.label_],)))
    labelled = _named(doc.text, found, [0])
    nouns = [token for token in doc if token.tag_ == "NN" and not token.ent_type_]
    labelled.spans.extend((t.idx, t.idx + len(t), [0, *_ANY_NOMINAL], [0]) for t in nouns)
    return labelled


def _from_gum(document: Coreferent) -> Iterator[Labelled]:
    """GUM tells the nominals and the heads of names, though not where a name ends."""
    counted = document.tac_mentions
    for start, end in split_lines(document.text):
        spans = []
        for mention in (m for m in counted if start <= m.head[0] < end):
            kinds: Iterable[str] = _GUM_KINDS[mention.kind]
            if mention.form == "name":
                tags = _tags(kinds, "NAM")
            else:
                noun = document.text[slice(*mention.head)].lower()
                place = next(
                    (kind for kind, nouns in _PLACE_NOUNS.items() if noun in nouns.split()), "LOC"
                )
                tags = _tags(
                    [place] if mention.kind == "place" else _GUM_KINDS[mention.kind][:1],
                    "NOM",
                    inside=False,
                )
            spans.append((mention.head[0] - start, mention.head[1] - start, tags, [0, *_ANY_NAME]))
        yield Labelled(document.text[start:end], spans, [0, *_ANY_NAME])


def _encoded(labelled: Labelled, encoder: Encoder) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    for _, words, vectors in encoder.words([labelled.text]):
        allowed = torch.zeros(len(words) + 2, TAGS, dtype=torch.bool)
        for index, (start, _) in enumerate(words):
            own = (
                first if start <= a else later
                for a, b, first, later in labelled.spans
                if a <= start < b
            )
            allowed[index, next(own, labelled.outside)] = True
        yield torch.from_numpy(np.pad(vectors, ((0, 2), (0, 0)))).bfloat16(), allowed


def train(parses: Path, data: Path, out: Path, progress: Progress = unseen) -> None:
    """`parses` is the folder work/text of `ielm train`. Test splits are never read."""
    docs = chain.from_iterable(map(parsing.read_shard, sorted(parses.glob("*.spacy"))))
    labelled = [
        *map(_from_parse, islice((doc for doc in docs if doc.ents), _PARSED)),
        *chain.from_iterable(map(_from_gum, gum(data, "train"))),
        *_from_names(
            names.uner(data, "zh_gsdsimp-ud-train"), [0, *_ANY_NOMINAL, *_tags(["MISC"], "NAM")]
        ),
        *_from_names(names.ancora(data, "dev"), [0, *_ANY_NOMINAL]),
    ]
    encoder = Encoder()
    examples = [
        one
        for item in progress(labelled, len(labelled), "encoding")
        for one in _encoded(item, encoder)
    ]
    weights = fit_head(examples, progress)
    with replacing(out) as file:
        np.savez_compressed(file, encoder=encoder.revision, **weights)  # type: ignore[arg-type]


def fit_head(
    examples: list[tuple[torch.Tensor, torch.Tensor]], progress: Progress
) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    shapes = {"in": (examples[0][0].shape[1], _WIDTH), "out": (_WIDTH, TAGS)} | {
        f"mix {layer}": (3, _WIDTH, _WIDTH) for layer in range(len(DILATIONS))
    }
    weights = {name: torch.randn(shape) * 0.03 for name, shape in shapes.items()}
    weights |= {f"{name} bias": torch.zeros(shape[-1]) for name, shape in shapes.items()}
    optimizer = torch.optim.AdamW(
        [w.requires_grad_() for w in weights.values()], _RATE, weight_decay=0.1
    )
    schedule, random = Schedule(_STEPS), Random(0)
    for step in progress(range(_STEPS), _STEPS, "training"):
        optimizer.param_groups[0]["lr"] = _RATE * schedule.factor(step)
        drawn = random.choices(examples, k=_WORDS // 20)
        vectors, allowed = (torch.cat(parts)[:_WORDS] for parts in zip(*drawn, strict=True))
        inside = allowed.any(1)
        kept = (torch.rand(vectors.shape[1]) > 0.2) / 0.8  # the same features drop out for a batch
        with mixed_precision():
            logits = mentions.head_logits(vectors * kept, weights, torch.roll, inside[:, None])
        logs = logits[inside].float().log_softmax(1)
        optimizer.zero_grad()
        (-logs.masked_fill(~allowed[inside], -1e4).logsumexp(1).mean()).backward()
        optimizer.step()
    return {name: weight.detach().half().numpy() for name, weight in weights.items()}
