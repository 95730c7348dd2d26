"""The paper's parameter study, a sweep over layers, and the baselines with no model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast import presets
from ielm_fast.config import BASELINES, PAPER_THRESHOLD, Settings
from ielm_fast.errors import SettingsError, require_extra
from ielm_fast.evaluation import markdown, registry
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.runtime.files import replacing, write_json
from ielm_fast.runtime.progress import Progress, unseen
from ielm_fast.scoring import resampling

if TYPE_CHECKING:
    from ielm_fast.paper.huggingface import LanguageModel

FORMAT = 1
MOST_PASSAGES = 1000

Change = dict[str, Any]

_VALUES: dict[str, tuple[str, tuple[Any, ...]]] = {
    "beam size": ("beam", (1, 2, 3, 4, 6, 8, 12, 24)),
    "threshold": ("threshold", (0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1)),
    "triples a sentence": ("max_triples", (1, 2, 3, 5, 10)),
    "relation frequency": ("min_relation_count", (0, 2, 5, 10, 20)),
    "last layer or all": ("layer", (-1, "mean")),
    "heads": ("heads", ("mean", "max")),
}


def study(
    data_set: str,
    config: EvalConfig,
    settings: Settings,
    resamples: int = resampling.RESAMPLES,
    out: Path | None = None,
    progress: Progress = unseen,
    loaded: "LanguageModel | None" = None,
) -> dict[str, Any]:
    """On the dev split. The model reads each sentence once, whatever the number of searches."""
    config = replace(config, split="dev", most_passages=config.most_passages or MOST_PASSAGES)
    if settings.model in BASELINES:
        raise SettingsError("the study has both baselines in it: give it a model")
    presets.require(settings)
    resampling.check_resamples(resamples)
    data = registry.read(data_set, config)
    if out:
        require_extra("plots", "--out", "matplotlib")
        out.mkdir(parents=True, exist_ok=True)
    from ielm_fast.evaluation.replay import Replay

    replay = Replay(settings, loaded)

    def run(change: Change) -> tuple[dict[str, resampling.Estimate], dict[str, Any]]:
        rest = dict(change)
        threshold = rest.pop("threshold", settings.threshold)
        least = rest.pop("min_relation_count", config.min_relation_count)
        # A fact's threshold is not the search's, so the engine takes that one as its own.
        load = partial(replay.load, PAPER_THRESHOLD if threshold is None else threshold)
        outcome = data.score(
            replace(config, load=load, min_relation_count=least),
            replace(settings, threshold=None, **rest),
        )
        return resampling.estimates(outcome, resamples), outcome.scores["signature"]

    plan = list(_plan(replay.model.depth))
    views = [{name: c[name] for name in ("layer", "heads") if name in c} for _, c in plan]
    replay.views = {replay.view(replace(settings, **view)) for view in views}
    unchanged, signature = run({})
    threshold = PAPER_THRESHOLD if settings.threshold is None else settings.threshold
    in_force = signature | {"threshold": threshold, "layer": replay.view(settings)[0]}
    points = []
    for panel, change in progress(plan, len(plan), "searches"):
        asked = dict(change)
        if "layer" in asked:
            asked["layer"] = replay.view(replace(settings, layer=asked["layer"]))[0]
        found = unchanged if asked.items() <= in_force.items() else run(change)[0]
        p = resampling.paired_test(found["f1"], unchanged["f1"])["p"]
        points.append({"panel": panel, "change": change, **resampling.summary(found), "p": p})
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
    # The second sweep shows what the paths from right to left add or cost.
    for both in (True, False):
        yield from (("layers", {"layer": n, "both_directions": both}) for n in range(layers))
    yield from (("no model", {"model": name}) for name in BASELINES)


def _save(report: dict[str, Any], out: Path) -> None:
    from ielm_fast.evaluation import plots

    write_json(out / "study.json", report, indent=1)
    with replacing(out / "study.md") as file:
        file.write(markdown.study(report).encode())
    plots.study(report, out / "study.png")
