"""`ielm kb`: knowledge bases, facts, mappings and the paper's factual data sets."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast.cli.console import SET_ASIDE, progress_bar, say
from ielm_fast.cli.extract import add_files, run_stage
from ielm_fast.cli.options import add_data, add_reading, add_settings, reading_of, settings_of
from ielm_fast.errors import SettingsError

if TYPE_CHECKING:
    from ielm_fast.corpus.stage import Stage


def add_commands(commands: Any) -> None:
    kb = commands.add_parser("kb", help="facts in a fixed schema, linked to a knowledge base")
    steps = kb.add_subparsers(required=True, metavar="STEP")

    facts = steps.add_parser("facts", help="files or standard input to facts")
    add_files(facts)
    add_schema(facts, required=True)
    add_settings(facts, without=["binary"])
    facts.set_defaults(run=lambda options: run_stage(stage_of(options), options))

    build = steps.add_parser("build", help="build a knowledge base")
    build.add_argument(
        "inputs",
        nargs="+",
        metavar="SOURCE",
        help="Wikipedia XML, Wikidata JSON, or a CSV or JSONL list",
    )
    build.add_argument("--out", type=Path, required=True, metavar="DIR")
    build.add_argument("--encoding", default="utf-8-sig", help="of the lists (default: UTF-8)")
    build.add_argument(
        "--prefix-ids", action="store_true", help="put each list's name before its ids: people:1"
    )
    build.add_argument("--threads", type=int, metavar="N", help="(default: all cores)")
    build.set_defaults(run=_build)

    learn = steps.add_parser(
        "map", help="learn a schema's phrases from text and a knowledge base's claims"
    )
    learn.add_argument("inputs", nargs="+", metavar="INPUT")
    learn.add_argument("--kb", type=Path, required=True, metavar="DIR")
    learn.add_argument(
        "--schema", default="wikidata", metavar="NAME|FILE", help="the seed (default: wikidata)"
    )
    learn.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.toml")
    learn.add_argument(
        "--min-count",
        type=int,
        default=2,
        metavar="N",
        help="uses that a phrase needs (default: 2)",
    )
    add_reading(learn)
    add_settings(learn, without=["binary"])
    learn.set_defaults(run=_map)

    sets = steps.add_parser(
        "dataset", help="build one of the paper's factual data sets"
    ).add_subparsers(required=True, metavar="NAME")
    wikidata = sets.add_parser("wikidata-oie", help="from a Wikipedia dump and a knowledge base")
    wikidata.add_argument("--kb", type=Path, required=True, metavar="DIR")
    wikidata.add_argument(
        "--hold-out",
        type=int,
        default=3000,
        metavar="N",
        help="set one document in N apart (default: 3000)",
    )
    wikidata.set_defaults(run=_wikidata_oie)
    tac = sets.add_parser("tac-kbp-oie", help="from the source documents, queries and key of 2013")
    tac.add_argument("--queries", type=Path, required=True)
    tac.add_argument("--key", type=Path, required=True)
    tac.set_defaults(run=_tac_oie)
    for parser in (wikidata, tac):
        parser.add_argument("inputs", nargs="+", metavar="INPUT")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    train = steps.add_parser("train", help="fit a model's confidence in facts, and its linker")
    train.add_argument("model", type=Path, metavar="DIR", help="a folder that ielm train made")
    add_data(train)
    train.set_defaults(run=_train)


def add_schema(parser: ArgumentParser, required: bool = False) -> None:
    group = parser.add_argument_group("facts")
    group.add_argument(
        "--schema",
        required=required,
        metavar="NAME|FILE",
        help="tac2009, tac2013, wikidata, knowledgenet, or a file",
    )
    group.add_argument(
        "--kb", type=os.path.abspath, metavar="DIR", help="link arguments to this knowledge base"
    )
    group.add_argument(
        "--linker", choices=["context", "prior"], default="context", help="prior is the paper's"
    )
    group.add_argument(
        "--mapping-only", action="store_true", help="leave out the learned step, as the paper does"
    )


def stage_of(options: Namespace) -> "Stage":
    """Facts if there is a schema, and otherwise triples."""
    if options.schema is None:
        from ielm_fast.corpus.stage import Stage

        if options.mapping_only:
            raise SettingsError("--mapping-only needs --schema")
        return Stage(settings_of(options))
    from ielm_fast.kb.facts import FactStage
    from ielm_fast.kb.schema import Schema

    settings = settings_of(options, resolve_pronouns=options.resolve_pronouns is not False)
    return FactStage(
        settings, Schema.load(options.schema), options.kb, options.linker, not options.mapping_only
    )


def _build(options: Namespace) -> int:
    from ielm_fast.io.readers.records import ReadOptions
    from ielm_fast.kb.build import build
    from ielm_fast.runtime.devices import thread_count

    status = 0

    def set_aside(problem: str) -> None:
        nonlocal status
        status = SET_ASIDE
        say(problem)

    with progress_bar(unit=" records") as bar:
        kb = build(
            options.inputs,
            options.out,
            ReadOptions(encoding=options.encoding).encoding,
            bar.update,
            set_aside=set_aside,
            prefix_ids=options.prefix_ids,
            threads=thread_count(options.threads),
        )
    _report(kb.meta)
    return status


def _map(options: Namespace) -> None:
    from ielm_fast.io.readers import reader, sources
    from ielm_fast.kb import KnowledgeBase, Linker, mapping
    from ielm_fast.kb.schema import Schema

    sources.protect(sources.find(options.inputs), options.output)
    seed, labeller = (
        Schema.load(options.schema),
        mapping.by_claims(Linker(KnowledgeBase(options.kb))),
    )
    settings = settings_of(options, resolve_pronouns=options.resolve_pronouns is not False)
    documents = reader.read(*options.inputs, **vars(reading_of(options)))
    observations = mapping.observe(
        progress_bar(iterable=documents, unit=" documents"), settings, labeller
    )
    schema = mapping.learn(observations, seed, options.min_count, new_predicates=True)
    schema.save(options.output)
    before, after = (
        sum(len(p.phrases) + len(p.inverse) for p in s.predicates.values()) for s in (seed, schema)
    )
    say(
        f"added {after - before:,} phrases; {options.output} has "
        f"{len(schema.predicates):,} predicates"
    )


def _wikidata_oie(options: Namespace) -> None:
    from ielm_fast.evaluation.facts import wikidata_oie
    from ielm_fast.io.readers.reader import read
    from ielm_fast.kb import KnowledgeBase

    if options.hold_out < 1:
        raise SettingsError("--hold-out must be at least 1")
    documents = progress_bar(iterable=read(*options.inputs), unit=" documents")
    _report(wikidata_oie.build(documents, KnowledgeBase(options.kb), options.out, options.hold_out))


def _tac_oie(options: Namespace) -> None:
    from ielm_fast.evaluation.facts import tac_oie

    _report(tac_oie.build(options.inputs, options.queries, options.key, options.out))


def _train(options: Namespace) -> None:
    from ielm_fast.training.facts import fit

    say(f"wrote {fit(options.model, options.data)}")


def _report(statistics: dict[str, Any]) -> None:
    for name, value in statistics.items():
        print(f"{name.replace('_', ' '):20}{value:>14{',' if isinstance(value, int) else ''}}")
