"""Settings: immutable, checked when made, and the source of a run's signature."""

import math
import os
import re
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

from ielm_fast.errors import SettingsError
from ielm_fast.version import __version__

Preset = Literal["default", "paper"]
Engine = Literal["native", "reference"]
Heads = Literal["mean", "max"]
Precision = Literal["float32", "int8"]

PAPER_MODEL = "google-bert/bert-base-cased"
SHIPPED_MODEL = "default"
PAPER_THRESHOLD = 0.005
PAPER_TRIPLES = 3  # for each sentence
BASELINES = ("baseline:uniform", "baseline:distance")  # stand-ins for a model, in the paper preset


def check_choice(name: str, value: object, choices: Any) -> None:
    if value not in get_args(choices):
        raise SettingsError(f"{name} must be {' or '.join(get_args(choices))}, not {value!r}")


def _check_range(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise SettingsError(f"{name} must be a whole number from {low} to {high}, not {value!r}")


@dataclass(frozen=True)
class SearchOptions:
    """How the paper's beam search runs. `Settings` describes each field but `causal`.

    With `causal`, a step between two nodes reads the later node's row, as a decoder needs. Unlike
    the paper preset, the defaults here give one path for every pair of chunks.
    """

    beam: int = 6
    threshold: float = PAPER_THRESHOLD
    heads: Heads = "mean"
    contiguous: bool = True
    through_chunks: bool = False
    both_directions: bool = True
    one_per_pair: bool = True
    per_subword: bool = True
    whole_beam: bool = False
    causal: bool = False
    max_triples: int = 0

    def __post_init__(self) -> None:
        _check_range("beam", self.beam, 1, 4096)
        _check_range("max_triples", self.max_triples, 0, 1024)
        check_choice("heads", self.heads, Heads)
        if math.isnan(self.threshold):
            raise SettingsError("threshold must be a number, not NaN")


def _setting(default: Any, text: str, preset: Preset | None = None) -> Any:
    return field(default=default, metadata={"help": text, "preset": preset})


@dataclass(frozen=True)
class Settings:
    """Everything that an `Extractor` can be told. Each field is also a command-line option."""

    preset: Preset = _setting("default", "default extracts facts; paper probes a language model")
    model: str | None = _setting(
        None, "paper: a Hugging Face name or folder; default: a folder made by ielm train"
    )
    device: str = _setting("cpu", "cpu, cuda or cuda:N")
    threads: int | None = _setting(None, "threads to use; by default, all that the process may")
    threshold: float | None = _setting(None, "the least confidence; by default, the preset's own")
    lines: bool = _setting(False, "each line is one sentence")
    pretokenized: bool = _setting(False, "words are split on spaces only")
    resolve_pronouns: bool = _setting(False, "give pronouns and short names their antecedents")
    binary: bool = _setting(False, "short triples with no qualifiers", "default")
    engine: Engine = _setting("native", "reference is the plain Python baseline", "paper")
    pipeline: str = _setting("en_core_web_sm", "the spaCy pipeline's name or folder", "paper")
    precision: Precision = _setting("float32", "of the model on the CPU", "paper")
    layer: int | Literal["mean"] = _setting(
        -1, "whose attention to read: from 0, negative from the end, or mean of all", "paper"
    )
    heads: Heads = _setting(SearchOptions.heads, "how the heads are reduced", "paper")
    beam: int = _setting(SearchOptions.beam, "paths kept at each step", "paper")
    contiguous: bool = _setting(True, "a relation's words are neighbours", "paper")
    through_chunks: bool = _setting(False, "a relation may hold noun chunks", "paper")
    both_directions: bool = _setting(True, "search right to left as well", "paper")
    one_per_pair: bool = _setting(False, "keep only the more confident direction", "paper")
    per_subword: bool = _setting(False, "a path's length is in subwords, not nodes", "paper")
    whole_beam: bool = _setting(True, "keep every path in the beam, not only the best", "paper")
    max_triples: int | None = _setting(
        None, "a sentence's best to keep, or 0 for all; by default 3, and all for facts", "paper"
    )
    max_subwords: int = _setting(256, "longer sentences are windowed", "paper")

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, Preset)
        check_choice("engine", self.engine, Engine)
        check_choice("precision", self.precision, Precision)
        _check_range("max_subwords", self.max_subwords, 8, 4096)
        if self.threads is not None:
            _check_range("threads", self.threads, 1, 1024)
        if self.layer != "mean":
            _check_range("layer", self.layer, -1024, 1024)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise SettingsError(f"threshold must be from 0 to 1, not {self.threshold}")
        if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d?))?", self.device):
            raise SettingsError(f"device must be cpu, cuda or cuda:N, not {self.device!r}")
        if self.precision == "int8" and (self.device != "cpu" or self.engine != "native"):
            raise SettingsError("precision int8 is for the native engine on the CPU")
        if self.model in BASELINES and (self.preset, self.engine) != ("paper", "native"):
            raise SettingsError(f"{self.model} is for the native engine of the paper preset")
        for setting in fields(self):
            owner = setting.metadata["preset"]
            if owner not in (None, self.preset) and getattr(self, setting.name) != setting.default:
                raise SettingsError(f"{setting.name} is a setting of the {owner} preset only")
        self.search_options(causal=False)

    @classmethod
    def of(cls, **given: Any) -> "Settings":
        """From a caller's keywords, which may hold paths and mistakes."""
        if unknown := given.keys() - {setting.name for setting in fields(cls)}:
            raise SettingsError(f"there is no setting named {', '.join(sorted(unknown))}")
        paths = [name for name, value in given.items() if isinstance(value, os.PathLike)]
        return cls(**given | {name: os.fspath(given[name]) for name in paths})

    def search_options(self, causal: bool) -> SearchOptions:
        given = {f.name: getattr(self, f.name, None) for f in fields(SearchOptions)}
        unset = {"threshold": PAPER_THRESHOLD, "max_triples": PAPER_TRIPLES, "causal": causal}
        chosen: dict[str, Any] = unset | {k: v for k, v in given.items() if v is not None}
        return SearchOptions(**chosen)

    def decisive(self) -> dict[str, Any]:
        """The version, and the settings of this preset that can change its triples."""
        found = {
            setting.name: getattr(self, setting.name)
            for setting in fields(self)
            if setting.metadata["preset"] in (None, self.preset) and setting.name != "threads"
        }
        if self.preset == "paper" and self.max_triples is None:
            found["max_triples"] = PAPER_TRIPLES
        return {"version": __version__, **found, "model": self.model_name}

    @property
    def model_name(self) -> str:
        return self.model or (PAPER_MODEL if self.preset == "paper" else SHIPPED_MODEL)
