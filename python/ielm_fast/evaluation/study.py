"""The paper's parameter study, a sweep over layers, and the baselines with no model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ielm_fast import presets
from ielm_fast.config import BASELINES, PAPER_THRESHOLD, Settings
from ielm_fast.errors import SettingsError, require_extra
from ielm_fast.evaluation import markdown, runs
from ielm_fast.evaluation.facts.trial import Setup
from ielm_fast.runtime.files import replacing, write_json
from ielm_fast.runtime.progress import Progress, unseen
from ielm_fast.scoring import resampling

FORMAT = 1
MOST_PASSAGES = 1000

Change = dict[str, Any]

_VALUES: dict[str, tuple[str, tuple[Any, ...]]] = {
    "beam size": ("beam", (1, 2, 3, 4, 6, 8, 12, 24)),
    "threshold": ("threshold", (0, 0.001, 0.0025, 0.005, 0.0075, 0.01, 0.02, 0.05)),
    "relation frequency": ("min_relation_count", (0, 2, 5, 10, 20)),
    "last layer or all": ("layer", (-1, "mean")),
    "heads": ("heads", ("mean", "max")),
}


def study(
    data_set: str,
    setup: Setup,
    settings: Settings,
    resamples: int = resampling.RESAMPLES,
    out: Path | None = None,
    progress: Progress = unseen,
) -> dict[str, Any]:
    """On the dev split. The model reads each sentence once, whatever the number of searches."""
    setup = replace(setup, split="dev", most_passages=setup.most_passages or MOST_PASSAGES)
    if settings.model in BASELINES:
        raise SettingsError("the study has both baselines in it: give it a model")
    presets.require(settings)
    resampling.check_resamples(resamples)
    runs.check(data_set, setup)
    if out:
        require_extra("plots", "--out", "matplotlib")
        out.mkdir(parents=True, exist_ok=True)
    from ielm_fast.evaluation.replay import Replay

    replay = Replay(settings)

    def changed(change: Change) -> tuple[Setup, Settings]:
        own = {"threshold": settings.threshold, "min_relation_count": setup.min_relation_count}
        threshold, least = (change.get(name, value) for name, value in own.items())
        load = partial(replay.load, PAPER_THRESHOLD if threshold is None else threshold)
        rest = {name: value for name, value in change.items() if name not in own}
        return (
            replace(setup, load=load, min_relation_count=least),
            replace(settings, threshold=None, **rest),
        )

    def run(change: Change) -> tuple[dict[str, resampling.Estimate], dict[str, Any]]:
        outcome = runs.evaluate(data_set, *changed(change))
        return resampling.estimates(outcome, resamples), outcome.scores["signature"]

    plan = list(_plan(len(replay.model.layers)))
    replay.views = {replay.view(changed(change)[1]) for _, change in [("", {}), *plan]}
    points = []
    for panel, change in progress([("", {}), *plan], len(plan) + 1, "searches"):
        found, own = run(change)
        if not panel:
            unchanged, signature = found["f1"], own
            continue
        points.append(
            {
                "panel": panel,
                "change": change,
                **resampling.summary(found),
                "p": resampling.paired_test(found["f1"], unchanged)["p"],
            }
        )
    report = {
        "format": FORMAT,
        "model": replay.model.name,
        "data_set": data_set,
        "windows_run": replay.windows_run,
        "signature": signature,
        "points": points,
    }
    if out:
        _save(report, out)
    return report


def _plan(layers: int) -> Iterator[tuple[str, Change]]:
    for panel, (name, values) in _VALUES.items():
        yield from ((panel, {name: value}) for value in values)
    # A baseline's two directions tie, so it always reads from left to right. The second sweep
    # gives the model the same advantage.
    for both in (True, False):
        yield from (("layers", {"layer": n, "both_directions": both}) for n in range(layers))
    yield from (("no model", {"model": name}) for name in BASELINES)


def _save(report: dict[str, Any], out: Path) -> None:
    from ielm_fast.evaluation import plots

    write_json(out / "study.json", report, indent=1)
    with replacing(out / "study.md") as file:
        file.write(markdown.study(report).encode())
    plots.study(report, out / "study.png")
