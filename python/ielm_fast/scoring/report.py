"""Scores predictions on a named benchmark."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.scoring import carb, reoie
from ielm_fast.scoring.curve import Curve, Point
from ielm_fast.scoring.tuples import BySentence, Extraction, by_sentence


@dataclass(frozen=True)
class Benchmark:
    read_gold: Callable[[Path], list[Extraction]]
    measures: dict[str, Callable[[BySentence, BySentence], Curve]]  # the official one first
    files: dict[str, str]  # each split's gold file
    origin: str


BENCHMARKS = {
    "carb": Benchmark(
        carb.read_gold,
        {"official": carb.curve, "one_to_one": partial(carb.curve, one_to_one=True)},
        {"test": "test.tsv", "dev": "dev.tsv"},
        "data/gold/ in https://github.com/dair-iitd/CaRB",
    ),
    "re-oie2016": Benchmark(
        reoie.read_gold,
        {"official": reoie.curve},
        {"test": "Re-OIE2016.json"},
        "evaluate/ in https://github.com/youngbin-ro/Multi2OIE",
    ),
}


def find_gold(name: str, folder: Path, split: str) -> Path:
    """The benchmark's gold file, in `folder`, its subfolder `name`, or a clone of its source."""
    benchmark = BENCHMARKS[name]
    if split not in benchmark.files:
        raise InputError(f"{name} has no {split} split")
    file = benchmark.files[split]
    for subfolder in (name, "", "data/gold", "evaluate"):
        if (folder / subfolder / file).is_file():
            return folder / subfolder / file
    raise InputError(f"{file} is not in {folder / name}: get it from {benchmark.origin}")


def score(
    name: str, gold: Sequence[Extraction], predictions: Sequence[Extraction], threshold: float = 0.0
) -> dict[str, Any]:
    """Precision, recall and F1 at the best threshold, AUC, and the same `at_threshold`.

    A further measure has the same under its name. `ignored` counts the predictions whose sentence
    is not in the gold; when they are the majority, the files do not belong together.
    """
    if not gold:
        raise InputError("the gold file holds no tuples")
    wanted, given = by_sentence(gold), by_sentence(predictions)
    ignored = sum(len(found) for key, found in given.items() if key not in wanted)
    if ignored > len(predictions) / 2:
        raise InputError(
            f"{ignored} of {len(predictions)} predictions are for sentences that the gold lacks: "
            "check the split, and extract with --lines"
        )
    scores = {}
    for measure, make_curve in BENCHMARKS[name].measures.items():
        curve = make_curve(wanted, given)
        at_threshold = _point(curve.at(threshold))
        scores[measure] = {**_point(curve.best), "auc": curve.auc, "at_threshold": at_threshold}
    return {**scores.pop("official"), **scores, "predictions": len(predictions), "ignored": ignored}


def frequent_relations(predictions: Sequence[Extraction], least: int) -> list[Extraction]:
    """The paper's filter: keeps predictions whose relation occurs at least `least` times."""
    counts = Counter(prediction.relation.lower() for prediction in predictions)
    return [p for p in predictions if counts[p.relation.lower()] >= least]


def _point(point: Point) -> dict[str, float]:
    return {
        "precision": point.precision,
        "recall": point.recall,
        "f1": point.f1,
        "threshold": point.threshold,
    }
