"""What `ielm benchmark paper` runs: the paper's tables, its study and its picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ielm_fast import presets
from ielm_fast.config import BASELINES, SHIPPED_MODEL, Settings
from ielm_fast.errors import SettingsError
from ielm_fast.evaluation import picture, published, registry
from ielm_fast.evaluation.comparison import Report
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.study import study
from ielm_fast.evaluation.systems import Model, System
from ielm_fast.runtime.progress import Progress

MODELS = (*published.MODELS, *BASELINES, SHIPPED_MODEL)


def require(out: Path | None) -> None:
    presets.require(Settings("paper"))
    if out is None:
        raise SettingsError("benchmark paper writes several files: give it --out DIR")


def data_sets(config: EvalConfig) -> tuple[list[str], list[str]]:
    """Those to run, and those of the factual two that have not been built."""
    built = [name for name in published.DATA_SETS if registry.BENCHMARKS[name].built]
    absent = [name for name in built if not (config.data / name).is_dir()]
    return [name for name in published.DATA_SETS if name not in absent], absent


def prepare(systems: Sequence[System]) -> None:
    """The first language model stays loaded for the study and the picture."""
    for model in _language_models(systems)[:1]:
        model.keep = True


def illustrate(
    systems: Sequence[System],
    report: Report,
    config: EvalConfig,
    resamples: int,
    out: Path,
    progress: Progress,
) -> None:
    """With the first language model that ran. The study is on the paper's data, or else CaRB."""
    from ielm_fast.evaluation.replay import Replay
    from ielm_fast.paper.huggingface import LanguageModel

    ran = {result["system"] for result in report["results"]}
    if first := next((model for model in _language_models(systems) if model.name in ran), None):
        settings = replace(first.settings, engine="native", precision="float32")
        loaded = first.language_model or LanguageModel(settings)
        name = "tac-kbp-oie" if "tac-kbp-oie" in data_sets(config)[0] else "carb"
        study(name, config, settings, resamples, out, progress, loaded)
        load = partial(Replay(settings, loaded).load, 0)
        picture.draw(
            picture.EXAMPLE, out / "attention.png", replace(settings, threshold=0), load=load
        )


def _language_models(systems: Sequence[System]) -> list[Model]:
    models = [system for system in systems if isinstance(system, Model)]
    return [m for m in models if m.settings.preset == "paper" and m.name not in BASELINES]
