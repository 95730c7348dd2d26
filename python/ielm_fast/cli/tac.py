"""`ielm tac`: a run for each task, and a check of its file."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ielm_fast.cli.console import SET_ASIDE, say
from ielm_fast.cli.corpus import report_run, run_progress
from ielm_fast.cli.options import add_data, add_reading, add_settings, reading_of, settings_of
from ielm_fast.config import Settings
from ielm_fast.errors import SettingsError, require_extra
from ielm_fast.runtime.files import replacing


def _word(text: str) -> str:
    if text.split() != [text]:
        raise ArgumentTypeError("it must be one word")
    return text


def add_commands(commands: Any) -> None:
    tac = commands.add_parser("tac", help="the TAC KBP tasks: entity linking, slot filling and EDL")
    steps = tac.add_subparsers(required=True, metavar="STEP")

    def step(name: str, run: Any, text: str, documents: bool = True) -> ArgumentParser:
        parser: ArgumentParser = steps.add_parser(name, help=text)
        parser.set_defaults(run=run)
        if documents:
            parser.add_argument(
                "inputs", nargs="+", metavar="SOURCE", help="TAC's documents, or any other input"
            )
            add_reading(parser)
        return parser

    link = step("link", _link, "entity linking (2009): who is this name?")
    index = step("index", _index, "index a collection for slot filling")
    fill = step(
        "fill",
        _fill,
        "slot filling (2009, 2013): what does the collection say of this entity?",
        False,
    )
    edl = step("edl", _edl, "entity discovery and linking (2016), in English, Spanish and Chinese")
    for parser in (link, index, fill, edl):
        parser.add_argument(
            "--kb",
            type=os.path.abspath,
            required=parser is link,
            metavar="DIR",
            help="from ielm kb build",
        )
    for parser in (link, fill):
        asked = parser.add_mutually_exclusive_group(required=True)
        asked.add_argument("--queries", type=Path, metavar="XML")
        asked.add_argument("--name", help="ask about one name")
    for parser in (link, fill, edl):
        parser.add_argument("-o", "--output", type=Path, required=parser is edl, metavar="FILE")
    for parser in (fill, edl):
        parser.add_argument("--run-id", type=_word, default="ielm1")

    index.add_argument("--out", type=Path, required=True, metavar="DIR")
    index.add_argument(
        "--year", type=int, choices=[2009, 2013], default=2009, help="whose slots (default: 2009)"
    )
    index.add_argument("--edl", type=Path, metavar="RUN", help="take entities from this EDL run")
    add_settings(index, without=["binary", "resolve_pronouns"])
    fill.add_argument("index", type=Path, metavar="INDEX")
    fill.add_argument(
        "--type", choices=["PER", "ORG", "GPE"], default="PER", help="of --name (default: PER)"
    )
    fill.add_argument(
        "--infoboxes", type=Path, metavar="JSON", help="the infobox fields behind each slot"
    )
    edl.add_argument(
        "--work",
        type=Path,
        metavar="DIR",
        help="for resuming (default: the output's name and .work)",
    )
    edl.add_argument("--languages", nargs="+", choices=["eng", "spa", "cmn"], default=())
    edl.add_argument("--model", help="a folder with multilingual BERT, in place of the hub's")
    edl.add_argument("--threads", type=int)

    validate = step("validate", _validate, "check a run file against its task's rules", False)
    validate.add_argument("task", choices=["link", "slots-2009", "slots-2013", "edl"])
    validate.add_argument("file", type=Path, metavar="RUN")
    validate.add_argument("--queries", type=Path, metavar="XML")
    validate.add_argument(
        "--sources", nargs="+", metavar="SOURCE", help="also check documents and offsets"
    )

    train = step("train", _train, "rebuild the mention model's head", False)
    train.add_argument("parses", type=Path, help="the folder work/text that ielm train made")
    train.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.npz")
    add_data(train)


def _write(lines: Iterable[str], output: Path | None) -> None:
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
        file.writelines(line.encode() for line in lines)
        file.flush()


def _protect(options: Namespace) -> None:
    from ielm_fast.io.readers import sources

    given = [*getattr(options, "inputs", []), *filter(None, [getattr(options, "queries", None)])]
    if options.output and given:
        sources.protect(sources.find(list(map(str, given))), options.output)


def _link(options: Namespace) -> int:
    from ielm_fast.io.readers.reader import read
    from ielm_fast.kb import KnowledgeBase, Linker
    from ielm_fast.tac.linking import link_queries, link_query
    from ielm_fast.tac.queries import Query, read_queries
    from ielm_fast.tac.strings import column, places

    _protect(options)
    linker, problems = Linker(KnowledgeBase(options.kb)), list[str]()
    documents = read(
        *options.inputs,
        set_aside=lambda broken: problems.append(str(broken)),
        **vars(reading_of(options)),
    )
    if options.name:
        answers = {
            d.id: link_query(linker, Query(d.id, options.name), d.text) or "NIL"
            for d in documents
            if places(options.name, d.text)
        }
    else:
        answers, lost = link_queries(read_queries(options.queries), documents, linker)
        problems += map(_missing, lost)
    _write((f"{column(key)} {column(node)}\n" for key, node in answers.items()), options.output)
    return _status(problems)


def _missing(query: Any) -> str:
    return f"{query.id}: the document {query.document!r} is missing, so the answer is NIL"


def _status(problems: list[str]) -> int:
    for problem in problems:
        say(problem)
    return SET_ASIDE if problems else 0


def _index(options: Namespace) -> int:
    from ielm_fast.tac import tasks

    with run_progress() as progress:
        summary = tasks.index(
            options.inputs,
            options.out,
            options.year,
            settings_of(options),
            options.kb,
            options.edl,
            reading_of(options),
            progress,
        )
    return report_run(summary, options.out / "run")


def _fill(options: Namespace) -> int:
    from ielm_fast.kb import KnowledgeBase
    from ielm_fast.tac.filling import INFOBOXES, SlotFiller
    from ielm_fast.tac.index import Index
    from ielm_fast.tac.queries import Query, read_queries

    _protect(options)
    index = Index(options.index)
    filler = SlotFiller(
        index, KnowledgeBase(options.kb) if options.kb else None, options.infoboxes or INFOBOXES
    )
    queries = (
        [Query("Q", options.name, kind=options.type)]
        if options.name
        else sorted(read_queries(options.queries))
    )
    _write(
        (line for query in queries for line in filler.lines(query, options.run_id)), options.output
    )
    return _status([_missing(q) for q in queries if q.document and index.text(q.document) is None])


def _edl(options: Namespace) -> int:
    from ielm_fast.tac import tasks
    from ielm_fast.tac.edl import EdlStage

    _protect(options)
    stage = EdlStage(
        Settings(model=options.model, threads=options.threads), options.kb, tuple(options.languages)
    )
    work = options.work or options.output.with_name(f"{options.output.name}.work")
    with run_progress() as progress:
        summary = tasks.discover(
            options.inputs,
            work,
            options.output,
            options.run_id,
            stage,
            reading_of(options),
            progress,
        )
    return report_run(summary, work)


def _validate(options: Namespace) -> int:
    from ielm_fast.tac import validation
    from ielm_fast.tac.queries import read_queries

    texts = validation.cited_texts(options.file, options.sources) if options.sources else None
    if options.task == "edl":
        problems = list(validation.check_edl(options.file, texts))
    elif options.queries is None:
        raise SettingsError(f"validating {options.task} needs --queries")
    elif options.task == "link":
        problems = list(validation.check_links(options.file, read_queries(options.queries)))
    else:
        problems = list(
            validation.check_slots(
                options.file, int(options.task[-4:]), read_queries(options.queries), texts
            )
        )
    for line, problem in problems:
        say(f"{options.file}{f', line {line}' if line else ''}: {problem}")
    if not problems:
        print(f"{options.file} is valid")
    return int(bool(problems))


def _train(options: Namespace) -> None:
    require_extra("train", "ielm tac train", "torch", "spacy", "sklearn")
    from ielm_fast.cli.console import named_bar
    from ielm_fast.training.mentions import train

    train(options.parses, options.data, options.output, named_bar)
