"""`ielm score`, and how scores are printed."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ielm_fast.evaluation import registry

OPEN = registry.names("triples")
TAC = ("link", "slots-2009", "slots-2013", "edl")


def add_commands(commands: Any) -> None:
    score = commands.add_parser("score", help="score a file of predictions")
    score.add_argument("benchmark", choices=[*OPEN, *TAC])
    score.add_argument("--ignore-offsets", action="store_true", help="for slots-2013")
    score.add_argument("--gold", type=Path, required=True)
    score.add_argument(
        "--predictions", type=Path, required=True, help="from extract --format carb, or a TAC run"
    )
    score.add_argument(
        "--threshold", type=float, default=0.0, help="also give the scores at this confidence"
    )
    score.add_argument("--json", action="store_true")
    score.set_defaults(run=_score)


def _score(options: Namespace) -> None:
    from ielm_fast.scoring import score_files

    files = options.benchmark, options.gold, options.predictions
    print_scores(score_files(*files, options.threshold, options.ignore_offsets), options.json)


def print_scores(result: dict[str, Any], as_json: bool) -> None:
    """Fractions show as percentages."""
    if as_json:
        print(json.dumps(result))
        return
    rest = dict(result)
    rate, signature = rest.pop("sentences_per_second", None), rest.pop("signature", None)
    if "at_threshold" in rest:
        _print_points(rest)
    else:
        for name, value in rest.items():
            print(f"{name:36}{_shown(value)}")
    if rate:
        print(f"{rate:,.1f} sentences/s")
    if signature:
        from ielm_fast.evaluation import markdown

        print(markdown.signature(signature))


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "  ".join(f"{name} {_shown(inner):>5}" for name, inner in value.items())
    if isinstance(value, list):
        return " to ".join(map(_shown, value))
    return f"{100 * value:.1f}" if isinstance(value, float) else str(value)


def _print_points(result: dict[str, Any]) -> None:
    print(f"{'':22}threshold  precision  recall     F1    AUC")
    measures = {"official": result, "one to one": result.get("one_to_one")}
    points = {
        f"{name}, {place}": point
        for name, scores in measures.items()
        if scores
        for place, point in (("best", scores), ("given", scores["at_threshold"]))
    }
    if "whole_curve" in result:
        points["whole curve, best"] = result["whole_curve"]
    for name, point in points.items():
        auc = f"{100 * point['auc']:7.1f}" if "auc" in point else ""
        print(
            f"{name:22}{point['threshold']:9.3f}{100 * point['precision']:11.1f}"
            f"{100 * point['recall']:8.1f}{100 * point['f1']:7.1f}{auc}"
        )
    if "f1_interval" in result:
        print(f"95% interval of F1 at the given threshold: {_shown(result['f1_interval'])}")
    print(
        f"{result['predictions']:,} predictions; {result['ignored']:,} ignored, "
        "as their sentence is not in the gold"
    )
