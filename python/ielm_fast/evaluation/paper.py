"""What `ielm benchmark paper` runs: the paper's tables, its study and its picture."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ielm_fast import presets
from ielm_fast.config import BASELINES, SHIPPED_MODEL, Settings
from ielm_fast.errors import SettingsError
from ielm_fast.evaluation import picture, published, runs
from ielm_fast.evaluation.comparison import Report
from ielm_fast.evaluation.facts import tac_oie
from ielm_fast.evaluation.facts.trial import Setup
from ielm_fast.evaluation.study import study
from ielm_fast.evaluation.systems import Model, System
from ielm_fast.runtime.progress import Progress

MODELS = (*published.MODELS, *BASELINES, SHIPPED_MODEL)


def require(out: Path | None) -> None:
    presets.require(Settings("paper"))
    if out is None:
        raise SettingsError("benchmark paper writes several files: give it --out DIR")


def data_sets(setup: Setup) -> tuple[list[str], list[str]]:
    """Those to run, and those of the factual two that have not been built."""
    absent = [name for name in runs.BUILT if not (setup.data / name).is_dir()]
    return [name for name in published.DATA_SETS if name not in absent], absent


def illustrate(
    systems: Sequence[System],
    report: Report,
    setup: Setup,
    resamples: int,
    out: Path,
    progress: Progress,
) -> None:
    """With the first language model that ran. The study is on the paper's data, or else CaRB."""
    ran = {result["system"] for result in report["results"]} - set(BASELINES)
    for system in systems:
        if isinstance(system, Model) and system.settings.preset == "paper" and system.name in ran:
            settings = replace(system.settings, engine="native", precision="float32")
            name = tac_oie.NAME if tac_oie.NAME in data_sets(setup)[0] else "carb"
            study(name, setup, settings, resamples, out, progress)
            picture.draw(picture.EXAMPLE, out / "attention.png", replace(settings, threshold=0))
            return
