"""`ielm corpus run` and `ielm corpus export`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast.cli.console import SET_ASIDE, progress_bar, say, say_passed_over
from ielm_fast.cli.graph import add_kb, linking_of
from ielm_fast.cli.kb import add_schema, stage_of
from ielm_fast.cli.options import add_reading, add_settings, reading_of
from ielm_fast.io import formats

if TYPE_CHECKING:
    from ielm_fast.corpus.summary import Summary

_MOST_NAMED = 20  # of the files that were not read


def share(text: str) -> tuple[int, int]:
    index, count = text.split("/")
    return int(index), int(count)


def add_commands(commands: Any) -> None:
    corpus = commands.add_parser("corpus", help="sharded, resumable runs, and their exports")
    steps = corpus.add_subparsers(required=True, metavar="STEP")

    run = steps.add_parser("run", help="extract into Parquet shards; run it again to resume")
    run.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, a glob, or -")
    run.add_argument("--out", required=True, metavar="DIR", help="a folder, or an fsspec URL")
    run.add_argument("--executor", choices=["local", "ray"], default="local")
    run.add_argument("--workers", type=int, help="by default one for each core, or for each GPU")
    run.add_argument(
        "--shard", type=share, default=(0, 1), metavar="I/N", help="do share I of N, from 0"
    )
    run.add_argument("--prune", action="store_true", help="drop the results of files that are gone")
    run.add_argument(
        "--timeout", type=float, default=300, help="seconds for a full shard (default: 300)"
    )
    add_reading(run)
    add_schema(run)
    add_settings(run)
    run.set_defaults(run=_run)

    export = steps.add_parser("export", help="filter and merge a run's results into one file")
    export.add_argument("folder", metavar="DIR")
    export.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    export.add_argument("--format", choices=formats.exported(), help="by default, by extension")
    export.add_argument("--min-confidence", type=float, default=0, metavar="X")
    export.add_argument("--drop-negated", action="store_true")
    export.add_argument(
        "--asserted-only", action="store_true", help="drop all that is negated, hedged or reported"
    )
    export.add_argument(
        "--min-relation-count", type=int, default=0, metavar="N", help="the paper uses 10"
    )
    export.add_argument(
        "--merge", action="store_true", help="one row for equal facts, with count and sources"
    )
    export.add_argument("--partial", action="store_true", help="export an unfinished run")
    add_kb(export)
    export.set_defaults(run=_export)


def _run(options: Namespace) -> int:
    from ielm_fast.runtime.processes import lean_libraries

    with lean_libraries():
        from ielm_fast.corpus import graphs, runner
        from ielm_fast.corpus.store import Store

    stage = stage_of(options)
    for_graph = options.kb if options.schema is None else None
    linking_of(for_graph, "graphml")  # refuses a bad one before the work
    how = runner.RunOptions(
        options.executor, options.workers, options.shard, options.prune, options.timeout
    )
    with run_progress() as progress:
        result = runner.run(options.inputs, options.out, stage, reading_of(options), how, progress)
    if for_graph:
        graphs.set_default_kb(Store(options.out), for_graph)
    return report_run(result, options.out)


@contextmanager
def run_progress() -> Iterator[Any]:
    done: Counter[str] = Counter()
    with progress_bar(unit="B", unit_scale=True) as bar:

        def progress(read: int, total: int, counts: Counter[str]) -> None:
            done.update(counts)
            bar.total = total
            rate = done["sentences"] / bar.format_dict["elapsed"]
            bar.set_postfix_str(f"{rate:,.0f} sentences/s", refresh=False)
            bar.update(read - bar.n)

        yield progress


def report_run(result: "Summary", out: object) -> int:
    """Prints a run's counts, and gives its exit status."""
    from ielm_fast.corpus import summary

    for broken in (*result.unread[:_MOST_NAMED], *result.examples):
        say(str(broken))
    if result.failed or result.unread:
        say(f"{summary.FAILURES} in {out} lists all that was set aside")
    say_passed_over(result.passed_over)
    if result.vanished:
        say(f"kept the results of {result.vanished:,} file(s) that are gone; --prune drops them")
    unfinished = "not finished" if result.unread else "other shares remain"
    say(
        f"{'finished' if result.finished else unfinished}: "
        f"{result.extracted:,} documents extracted, "
        f"{result.empty:,} empty, {result.other_language:,} in another "
        f"language, {result.failed:,} failed; "
        f"{len(result.unread):,} files not read; {result.rows:,} results "
        f"from {result.sentences:,} sentences"
    )
    news = result.shards_done or not result.finished
    return SET_ASIDE if news and (result.failed or result.unread) else 0


def _export(options: Namespace) -> None:
    from ielm_fast.corpus.export import Reduction, export
    from ielm_fast.corpus.graphs import default_kb
    from ielm_fast.corpus.store import Store

    reduction = Reduction(
        options.min_confidence,
        options.drop_negated,
        options.asserted_only,
        options.min_relation_count,
        options.merge,
    )
    format = options.format or formats.format_of(options.output)
    graph = formats.FORMATS[format].graph
    link = linking_of(options.kb or (default_kb(Store(options.folder)) if graph else None), format)
    removed = export(
        options.folder, options.output, reduction, format=format, partial=options.partial, link=link
    )
    unit = "edges" if graph else "rows"
    for step, count in removed.by.items():
        say(f"{step}: removed {count:,}")
    say(f"wrote {removed.written:,} of {removed.read:,} {unit} to {options.output}")
