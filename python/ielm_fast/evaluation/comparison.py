"""Runs several systems on several data sets, and gathers the report."""

import gc
import platform
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ielm_fast.errors import IelmError, InputError, SettingsError, require_extra
from ielm_fast.evaluation import markdown, published, registry
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.systems import Model, Output, System
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.files import replacing, write_json
from ielm_fast.scoring import mistakes, resampling
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.version import __version__

FORMAT = 1
_SAMPLED = 5  # errors of each kind
_CURVE_POINTS = 200

Report = dict[str, Any]


def compare(
    data_sets: Sequence[str],
    systems: Sequence[System],
    config: EvalConfig,
    resamples: int = resampling.RESAMPLES,
    out: Path | None = None,
    announce: Callable[[str], object] = lambda _: None,
) -> Report:
    """A system that fails is listed under `failures`, and the rest go on.

    The files in `out` are rewritten after each system, so a stopped run keeps what it had.
    """
    _check(systems, resamples, out)
    read = {name: registry.read(name, config) for name in data_sets}
    if out:
        out.mkdir(parents=True, exist_ok=True)
    report: Report = {
        "format": FORMAT,
        "version": __version__,
        "split": config.split,
        "resamples": resamples,
        "seed": resampling.SEED,
        "hardware": f"{platform.system()} on {platform.machine()}, {thread_count(None)} core(s)",
        **{part: [] for part in ("results", "tests", "failures")},
    }
    f1: dict[str, dict[str, resampling.Estimate]] = {name: {} for name in data_sets}
    for system in systems:
        for name, data_set in read.items():
            announce(f"{system.name} on {name}")
            try:
                outcome = system.run(data_set, config)
            except IelmError as error:
                failure = {"system": system.name, "data_set": name, "cause": str(error)}
                report["failures"].append(failure)
                if isinstance(system, Model) and system.parameters is None:
                    break  # it does not load
                continue
            if outcome:
                found = resampling.estimates(outcome, resamples)
                report["tests"] += [
                    {"data_set": name, "system": system.name, "against": other}
                    | resampling.paired_test(found["f1"], theirs)
                    for other, theirs in f1[name].items()
                ]
                f1[name][system.name] = found["f1"]
                report["results"].append(_result(system, name, outcome, found))
                if out and isinstance(system, Model) and outcome.predictions is not None:
                    _save_predictions(outcome.whole, _folder(out, system) / f"{name}.tsv")
        system.close()
        gc.collect()  # two large models may not fit at once
        if out and report["results"]:
            _save(report, out)
    return report


def _check(systems: Sequence[System], resamples: int, out: Path | None) -> None:
    resampling.check_resamples(resamples)
    (name, count), *_ = Counter(_slug(system.name) for system in systems).most_common()
    if count > 1:
        raise SettingsError(f"{count} systems are called {name}: give a file as NAME=FILE")
    if out is None:
        return
    require_extra("plots", "--out", "matplotlib")
    written = [_folder(out, system).resolve() for system in systems if isinstance(system, Model)]
    for system in systems:
        if isinstance(system, Output) and any(map(system.path.resolve().is_relative_to, written)):
            raise InputError(f"{system.path} is an input, and would be overwritten")


def _result(
    system: System, name: str, outcome: Outcome, found: dict[str, resampling.Estimate]
) -> dict[str, Any]:
    result = {"system": system.name, "data_set": name, "parameters": system.parameters}
    scores: dict[str, Any] = {**outcome.scores}
    if "auc" in found:
        curve, best = outcome.whole.tally.curve(), scores.pop("threshold")
        scores.pop("whole_curve", None)  # the estimates have it
        del scores["at_threshold"]
        kept = np.unique(np.linspace(0, len(curve.thresholds) - 1, _CURVE_POINTS).astype(int))
        scores |= {
            "threshold": best if outcome.threshold is None else outcome.threshold,
            "curve": {
                column: values[kept].round(5).tolist() if len(values) else []
                for column, values in vars(curve).items()
            },
        }
    return result | scores | {
        **resampling.summary(found),
        "published": published.figures(system.name, name),
        "errors": _errors(list(outcome.mistakes())),
    }  # fmt: skip


def _errors(found: list[mistakes.Mistake]) -> dict[str, Any]:
    random, errors = Random(resampling.SEED), {}
    for kind in mistakes.KINDS if found else ():
        own = [mistake._asdict() for mistake in found if mistake.kind == kind]
        errors[kind] = {"count": len(own), "sample": random.sample(own, min(len(own), _SAMPLED))}
    return errors


def _slug(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name).strip("-.").lower()


def _folder(out: Path, system: System) -> Path:
    return out / "predictions" / _slug(system.name)


def _save_predictions(outcome: Outcome, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.writelines(prediction.line().encode() for prediction in outcome.predictions or ())


def _save(report: Report, out: Path) -> None:
    from ielm_fast.evaluation import plots

    write_json(out / "report.json", report, indent=1)
    pages = {"report.md": markdown.tables(report), "errors.md": markdown.errors(report)}
    for name, page in pages.items():
        with replacing(out / name) as file:
            file.write(page.encode())
    if curves := [result for result in report["results"] if "curve" in result]:
        plots.curves(curves, out / "curves.png")
