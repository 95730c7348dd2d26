"""`ielm score` and `ielm benchmark`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ielm_fast.cli.console import progress_bar
from ielm_fast.cli.kb import add_schema
from ielm_fast.cli.options import add_data, add_settings, settings_of
from ielm_fast.kb import benchmarks as factual
from ielm_fast.scoring import report
from ielm_fast.scoring.tuples import read_predictions

_TAC_SCORERS = ("link", "slots-2009", "slots-2013", "edl")
_TAC_BENCHMARKS = ("names", "discovery", "cross-lingual", "slots")


def add_commands(commands: Any) -> None:
    score = commands.add_parser("score", help="score a file of predictions")
    score.add_argument("benchmark", choices=[*report.BENCHMARKS, *_TAC_SCORERS])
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

    benchmark = commands.add_parser("benchmark", help="extract and score in one step")
    benchmark.add_argument(
        "benchmark", choices=[*report.BENCHMARKS, *factual.NAMES, *_TAC_BENCHMARKS]
    )
    add_data(benchmark)
    benchmark.add_argument("--split", choices=["test", "dev"], default="test")
    benchmark.add_argument(
        "--min-relation-count",
        type=int,
        metavar="N",
        help="(default: 10 on the paper's factual data sets, else 0)",
    )
    add_schema(benchmark)
    benchmark.add_argument("--json", action="store_true")
    add_settings(benchmark, without=("lines", "pretokenized"))
    benchmark.set_defaults(run=_benchmark)


def _score_tac(options: Namespace) -> dict[str, Any]:
    from ielm_fast.scoring import edl, slots, tac2009

    gold, run = options.gold, options.predictions
    if options.benchmark == "edl":
        return edl.score(edl.read_run(gold), edl.read_run(run))
    if options.benchmark == "link":
        return tac2009.link_accuracy(tac2009.read_links(gold), tac2009.read_links(run))
    if options.benchmark == "slots-2009":
        return tac2009.slot_scores(tac2009.read_key(gold), tac2009.read_responses(run))
    return slots.score(
        slots.read_key(gold), slots.read_run(run), 0 if options.ignore_offsets else 3
    )


def _benchmark_tac(options: Namespace) -> dict[str, Any]:
    from ielm_fast.tac import benchmarks

    if options.benchmark == "cross-lingual":
        return benchmarks.score_cross_lingual(options.data)
    run = {
        "names": benchmarks.score_names,
        "discovery": benchmarks.score_discovery,
        "slots": benchmarks.score_slots,
    }
    return run[options.benchmark](options.data, options.split, settings_of(options))


def _score(options: Namespace) -> None:
    if options.benchmark in _TAC_SCORERS:
        _print_measures(_score_tac(options), options.json)
        return
    gold = report.BENCHMARKS[options.benchmark].read_gold(options.gold)
    predictions = read_predictions(options.predictions)
    _print(report.score(options.benchmark, gold, predictions, options.threshold), options.json)


def _benchmark(options: Namespace) -> None:
    from ielm_fast.benchmark import run_benchmark

    if options.benchmark in factual.NAMES:
        _print_measures(_factual(options), options.json)
        return
    if options.benchmark in _TAC_BENCHMARKS:
        _print_measures(_benchmark_tac(options), options.json)
        return
    settings = settings_of(options, lines=True, pretokenized=True)
    result = run_benchmark(
        options.benchmark, options.data, options.split, settings, options.min_relation_count or 0,
        lambda items, total: progress_bar(iterable=items, total=total, unit=" sentences"),
    )  # fmt: skip
    _print(result, options.json)


def _factual(options: Namespace) -> dict[str, Any]:
    least = (
        factual.Setup.min_relation_count
        if options.min_relation_count is None
        else options.min_relation_count
    )
    setup = factual.Setup(
        options.data,
        options.split,
        options.schema,
        options.kb,
        options.linker,
        not options.mapping_only,
        least,
    )
    return factual.run(options.benchmark, setup, settings_of(options))


def _print_measures(result: dict[str, Any], as_json: bool) -> None:
    """Fractions show as percentages."""

    def shown(value: Any) -> str:
        if isinstance(value, dict):
            return "  ".join(f"{name} {shown(inner):>5}" for name, inner in value.items())
        return f"{100 * value:.1f}" if isinstance(value, float) else str(value)

    if as_json:
        print(json.dumps(result))
        return
    for name, value in result.items():
        print(f"{name:36}{_signature(value) if name == 'signature' else shown(value)}")


def _signature(signature: dict[str, Any]) -> str:
    return "|".join(f"{name}:{value}" for name, value in signature.items())


def _print(result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(result))
        return
    print(f"{'':22}threshold  precision  recall     F1    AUC")
    measures = {"official": result, "one to one": result.get("one_to_one")}
    for name, scores in measures.items():
        for place, point in (("best", scores), ("given", scores["at_threshold"])) if scores else ():
            auc = f"{100 * point['auc']:7.1f}" if "auc" in point else ""
            print(
                f"{f'{name}, {place}':22}{point['threshold']:9.3f}{100 * point['precision']:11.1f}"
                f"{100 * point['recall']:8.1f}{100 * point['f1']:7.1f}{auc}"
            )
    print(
        f"{result['predictions']:,} predictions; {result['ignored']:,} ignored, "
        "as their sentence is not in the gold"
    )
    if "signature" in result:
        print(f"{result['sentences_per_second']:,.1f} sentences/s")
        print(_signature(result["signature"]))
