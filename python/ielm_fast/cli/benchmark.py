"""`ielm benchmark`, `ielm study` and `ielm draw`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast.cli.console import SET_ASIDE, named_bar, progress_bar, say
from ielm_fast.cli.kb import add_schema
from ielm_fast.cli.options import add_data, add_settings, given_settings, settings_of
from ielm_fast.cli.scores import OPEN, print_scores
from ielm_fast.config import BASELINES
from ielm_fast.errors import SettingsError
from ielm_fast.evaluation import registry

if TYPE_CHECKING:
    from ielm_fast.evaluation.config import EvalConfig

_COMPARED, _COMPONENTS = registry.names("triples", "facts"), registry.names("component")
_STUDIED = [name for name, benchmark in registry.BENCHMARKS.items() if benchmark.studied]
_FIXED = ("preset", "engine", "precision", "binary", "lines", "resolve_pronouns")


def add_commands(commands: Any) -> None:
    benchmark = commands.add_parser(
        "benchmark",
        help="extract and score; compare systems; reproduce the paper",
        description="Several systems or data sets give the paper's tables, in Markdown.",
    )
    benchmark.add_argument(
        "names", nargs="+", choices=["paper", *registry.BENCHMARKS], metavar="NAME",
        help=f"any of {', '.join(_COMPARED)}; or one of {', '.join(_COMPONENTS)}; or paper, "
        "for its models on its data sets, with the study and the picture",
    )  # fmt: skip
    benchmark.add_argument(
        "--model", action="append", default=[], dest="models", metavar="MODEL",
        help=f"default, a Hugging Face name, a folder, {' or '.join(BASELINES)}; may be repeated",
    )  # fmt: skip
    benchmark.add_argument(
        "--predictions", action="append", default=[], metavar="[NAME=]FILE",
        help="another system's triples, as from --format carb; may be repeated",
    )  # fmt: skip
    benchmark.add_argument("--split", choices=["test", "dev"], default="test")
    _add_run(benchmark)
    add_settings(benchmark, without=("model", "lines", "pretokenized"))
    benchmark.set_defaults(run=_benchmark)

    study = commands.add_parser("study", help="vary the paper's parameters on a dev split")
    study.add_argument("name", nargs="?", choices=_STUDIED, default="carb", help="(default: carb)")
    study.add_argument("--passages", type=int, metavar="N", help="use at most N (default: 1000)")
    _add_run(study)
    add_settings(study, without=(*_FIXED, "pretokenized"))
    study.set_defaults(run=_study, split="dev")

    draw = commands.add_parser("draw", help="a sentence's merged attention, with a path through it")
    draw.add_argument("sentence")
    draw.add_argument("-o", "--output", type=Path, required=True, help=".png, .svg or .pdf")
    draw.add_argument("--subject", default="", metavar="WORDS", help="that the subject must hold")
    draw.add_argument("--object", default="", metavar="WORDS", help="that the object must hold")
    add_settings(draw, without=(*_FIXED, "one_per_pair", "max_triples"))
    draw.set_defaults(run=_draw)


def _add_run(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="also write the files and plots")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--resamples", type=int, default=1000, metavar="N", help="(default: 1000)")
    parser.add_argument(
        "--min-relation-count", type=int, metavar="N",
        help="(default: 10 on the paper's factual data sets, else 0)",
    )  # fmt: skip
    add_schema(parser)


def _config(options: Namespace) -> "EvalConfig":
    from ielm_fast.evaluation.config import EvalConfig

    return EvalConfig(
        options.data, options.split, options.schema, options.kb, options.linker,
        not options.mapping_only, options.min_relation_count,
    )  # fmt: skip


def _benchmark(options: Namespace) -> int:
    from ielm_fast.evaluation import systems
    from ielm_fast.scoring import resampling

    names, config = list(dict.fromkeys(options.names)), _config(options)
    several = len(names) > 1 or len(options.models) > 1 or options.predictions or options.out
    if alone := next((name for name in names if name in _COMPONENTS), None):
        if several:
            raise SettingsError(f"{alone} scores one component, and takes no part in a comparison")
        settings = settings_of(options, model=next(iter(options.models), None))
        print_scores(registry.score_component(alone, config, settings), options.json)
        return 0
    if several or names == ["paper"]:
        return _compare(options, names, config)
    resampling.check_resamples(options.resamples)
    (model,) = systems.models(options.models, given_settings(options))
    data_set = registry.read(names[0], config)
    with progress_bar(unit=" sentences") as bar:
        outcome = model.run(data_set, replace(config, progress=bar.update))
    f1 = resampling.estimates(outcome, options.resamples)["f1"]
    print_scores(outcome.scores | {"f1_interval": f1.interval}, options.json)
    return 0


def _compare(options: Namespace, names: list[str], config: "EvalConfig") -> int:
    from ielm_fast.evaluation import comparison, markdown, paper, systems

    whole, models, given = "paper" in names, options.models, given_settings(options)
    if whole:
        paper.require(options.out)
        present, absent = paper.data_sets(config)
        names = list(dict.fromkeys([*present, *(name for name in names if name != "paper")]))
        models = models or paper.MODELS
        for name in absent:
            say(f"{name} is left out: build it in {config.data / name} with ielm kb dataset")
    chosen: list[systems.System] = [*map(systems.Output.of, options.predictions)]
    if models or not chosen or given["preset"] == "paper":
        chosen[:0] = systems.models(models, given)
    if whole:
        paper.prepare(chosen)
    with progress_bar(unit=" sentences") as bar:
        report = comparison.compare(
            names, chosen, replace(config, progress=bar.update), options.resamples, options.out,
            lambda step: bar.set_description(step, refresh=False),
        )  # fmt: skip
    for failure in report["failures"]:
        say(f"{failure['system']} on {failure['data_set']}: {failure['cause']}")
    if not report["results"]:
        if not report["failures"]:
            raise SettingsError(f"there is nothing to score: files are for {' and '.join(OPEN)}")
        return 1
    _print(json.dumps(report) + "\n" if options.json else markdown.tables(report))
    if whole:
        paper.illustrate(chosen, report, config, options.resamples, options.out, named_bar)
    return SET_ASIDE if report["failures"] else 0


def _study(options: Namespace) -> None:
    from ielm_fast.evaluation import markdown
    from ielm_fast.evaluation.study import study

    if options.passages is not None and options.passages < 1:
        raise SettingsError("--passages must be at least 1")
    config = replace(_config(options), most_passages=options.passages)
    settings = settings_of(options, preset="paper")
    report = study(options.name, config, settings, options.resamples, options.out, named_bar)
    _print(json.dumps(report) + "\n" if options.json else markdown.study(report))


def _draw(options: Namespace) -> None:
    from ielm_fast.evaluation.picture import draw

    settings = settings_of(options, preset="paper")
    triple = draw(options.sentence, options.output, settings, options.subject, options.object)
    say(f"drew {triple} in {options.output}")


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
