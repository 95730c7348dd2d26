"""What is compared: models that run here, and other systems' output files."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast import presets
from ielm_fast.config import BASELINES, SHIPPED_MODEL, Settings
from ielm_fast.errors import InputError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.registry import DataSet
from ielm_fast.evaluation.triples import OpenTriples
from ielm_fast.io.extractions import read_predictions
from ielm_fast.model import folder
from ielm_fast.scoring import report
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.version import __version__

if TYPE_CHECKING:
    from ielm_fast.paper.attention_source import AttentionSource
    from ielm_fast.paper.huggingface import LanguageModel


class Model:
    """Its weights load once, for all the data sets, and `close` lets them go."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.model_name
        self.parameters: int | None = None
        self.keep = False  # its language model, past `close`, for the study
        self.language_model: LanguageModel | None = None
        self._source: AttentionSource | None = None

    def run(self, data_set: DataSet, config: EvalConfig) -> Outcome:
        return data_set.score(replace(config, load=self._load), self.settings)

    def _load(self, settings: Settings) -> presets.Engine:
        if (settings.preset, settings.engine) == ("paper", "native") and self._source is None:
            presets.require(settings)
            from ielm_fast.paper import attention_source, huggingface

            if self.keep:
                self.language_model = huggingface.LanguageModel(settings)
            self._source = attention_source.load(settings, self.language_model)
        engine = presets.load(settings, self._source)
        if settings.preset == self.settings.preset:
            self.parameters = engine.parameters
        return engine

    def close(self) -> None:
        self._source = None


@dataclass
class Output:
    """A file in the tabbed format, or a folder with one for each data set, such as `carb.tsv`."""

    name: str
    path: Path
    parameters: int | None = None

    @classmethod
    def of(cls, given: str) -> "Output":
        """From FILE or NAME=FILE."""
        named = "=" in given and not Path(given).exists()
        name, path = given.split("=", 1) if named else ("", given)
        if not Path(path).exists():
            raise InputError(f"{path}: no such file or folder")
        return cls(name or re.sub(r"(\.(tsv|txt|carb|gz))+$", "", Path(path).name), Path(path))

    def run(self, data_set: DataSet, config: EvalConfig) -> Outcome | None:
        path = self.path / f"{data_set.name}.tsv" if self.path.is_dir() else self.path
        if not isinstance(data_set, OpenTriples) or not path.exists():
            return None
        outcome = report.score(data_set.name, data_set.gold, read_predictions(path))
        with path.open("rb") as file:
            revision = hashlib.file_digest(file, "sha256").hexdigest()[:12]
        signature = {"version": __version__, "file": path.name, "revision": revision}
        outcome.scores["signature"] = signature
        return outcome

    def close(self) -> None:
        pass


System = Model | Output


def models(names: Sequence[str], given: Mapping[str, Any]) -> list[Model]:
    """Each name decides its preset. Of the `given` settings, each preset present takes its own."""
    if not names:
        return [Model(Settings(**given))]
    chosen = [
        "default" if name == SHIPPED_MODEL or Path(name, folder.GRAPH).is_file() else "paper"
        for name in names
    ]
    owners = {setting.name: setting.metadata["preset"] for setting in fields(Settings)}
    found = []
    for name, preset in zip(names, chosen, strict=True):
        own = {
            key: value for key, value in given.items() if owners[key] not in {*chosen} - {preset}
        }
        own |= {"preset": preset, "model": None if name == SHIPPED_MODEL else name}
        if name in BASELINES and len(names) > 1:
            own["engine"] = "native"
        found.append(Model(Settings(**own)))
    return found
