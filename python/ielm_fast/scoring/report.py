"""Scores predictions on a named benchmark."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.io.extractions import Extraction
from ielm_fast.scoring import carb, mistakes, reoie
from ielm_fast.scoring.curve import Tally
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.tuples import BySentence, by_sentence

SUMMARY = ("precision", "recall", "f1", "threshold", "auc")  # of a curve: its best point and area


@dataclass(frozen=True)
class Scorer:
    read_gold: Callable[[Path], list[Extraction]]
    tallies: Callable[[BySentence, BySentence], dict[str, Tally]]  # one of them "official"
    files: dict[str, str]  # each split's gold file
    origin: str


SCORERS = {
    "carb": Scorer(
        carb.read_gold,
        carb.tallies,
        {"test": "test.tsv", "dev": "dev.tsv"},
        "data/gold/ in https://github.com/dair-iitd/CaRB",
    ),
    "re-oie2016": Scorer(
        reoie.read_gold,
        reoie.tallies,
        {"test": "Re-OIE2016.json"},
        "evaluate/ in https://github.com/youngbin-ro/Multi2OIE",
    ),
}


def find_gold(name: str, folder: Path, split: str) -> Path:
    """The benchmark's gold file, in `folder`, its subfolder `name`, or a clone of its source."""
    scorer = SCORERS[name]
    if split not in scorer.files:
        raise InputError(f"{name} has no {split} split")
    file = scorer.files[split]
    for subfolder in (name, "", "data/gold", "evaluate"):
        if (folder / subfolder / file).is_file():
            return folder / subfolder / file
    raise InputError(f"{file} is not in {folder / name}: get it from {scorer.origin}")


def score(
    name: str,
    gold: Sequence[Extraction],
    predictions: Sequence[Extraction],
    threshold: float | None = None,
) -> Outcome:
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
    tallies = SCORERS[name].tallies(wanted, given)
    scores = {}
    for measure, tally in tallies.items():
        curve = tally.curve()
        at_threshold = curve.at(threshold or 0.0)._asdict()
        scores[measure] = {**curve.best._asdict(), "auc": curve.auc, "at_threshold": at_threshold}
    official = scores.pop("official")
    least = official["threshold"] if threshold is None else threshold
    return Outcome(
        {**official, **scores, "predictions": len(predictions), "ignored": ignored},
        tallies["official"],
        threshold,
        partial(mistakes.of_tuples, wanted, given, least),
        predictions,
    )


def frequent_relations(predictions: Sequence[Extraction], least: int) -> list[Extraction]:
    """The paper's filter: keeps predictions whose relation occurs at least `least` times."""
    counts = Counter(prediction.relation.lower() for prediction in predictions)
    return [p for p in predictions if counts[p.relation.lower()] >= least]
