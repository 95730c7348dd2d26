"""The files of a default model. None of them is a pickle."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from operator import index
from pathlib import Path
from typing import Self

from ielm_fast.errors import ModelError
from ielm_fast.model.labels import EVIDENCE
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.model.shape import Dimensions
from ielm_fast.runtime.files import write_json

FORMAT = 2  # format 1 gives only triples, and is English
SHIPPED = Path(__file__).parent / "weights"
CONFIG, LEXICON, WEIGHTS, GRAPH = "config.json", "lexicon.json", "weights.safetensors", "graph.onnx"
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError)


@dataclass(frozen=True)
class Card:
    """The contents of `config.json`."""

    dimensions: Dimensions
    revision: str  # a digest of the weights
    evidence: dict[str, float]  # the weight of each of labels.EVIDENCE in a confidence, or else 0
    threshold: float
    relations: list[str] = field(default_factory=list)  # that it scores pairs of mentions for
    language: str = "en"
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Self:
        for name in (CONFIG, LEXICON, WEIGHTS, GRAPH):
            if not (folder / name).is_file():
                raise ModelError(
                    f"{folder} is not a model made by ielm train: it has no {name} "
                    "(for a Hugging Face model, choose the paper preset)"
                )
        try:
            stored = json.loads((folder / CONFIG).read_bytes())
            if stored["format"] not in (1, FORMAT):
                raise ModelError(f"{folder} has model format {stored['format']}, not 1 or 2")
            evidence = {name: float(stored["evidence"].get(name, 0)) for name in EVIDENCE}
            dimensions = Dimensions(**{k: index(v) for k, v in stored["dimensions"].items()})
            return cls(
                dimensions, stored["revision"], evidence, float(stored["threshold"]),
                [*map(str, stored.get("relations", ()))], str(stored.get("language", "en")),
                stored["format"],
            )  # fmt: skip
        except _DAMAGE as error:
            raise ModelError(f"{folder / CONFIG} is damaged: {error!r}") from error

    def write(self, folder: Path) -> None:
        write_json(folder / CONFIG, {"format": self.format} | asdict(self), indent=2)


def write_lexicon(lexicon: Lexicon, folder: Path) -> None:
    names = ("pieces", "stop_words")
    write_json(folder / LEXICON, {name: getattr(lexicon, name) for name in names})


def read_lexicon(folder: Path) -> Lexicon:
    """The shipped one is read once, and shared."""
    return _shipped_lexicon() if folder == SHIPPED else _lexicon_in(folder)


@cache
def _shipped_lexicon() -> Lexicon:
    return _lexicon_in(SHIPPED)


def _lexicon_in(folder: Path) -> Lexicon:
    try:
        stored = json.loads((folder / LEXICON).read_bytes())
        return Lexicon(stored["pieces"], stored["stop_words"], stored.get("fixed_names", ()))
    except _DAMAGE as error:
        raise ModelError(f"{folder / LEXICON} is damaged: {error!r}") from error
