"""`ielm extract`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ielm_fast.cli.console import SET_ASIDE, progress_bar, say, say_passed_over
from ielm_fast.cli.graph import add_kb, linking_of
from ielm_fast.cli.options import add_reading, add_settings, reading_of, settings_of
from ielm_fast.errors import InputError
from ielm_fast.io import formats

if TYPE_CHECKING:
    from ielm_fast.corpus.stage import Stage


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "extract",
        help="files or standard input to triples",
        description="Writes a table on a terminal, JSONL in a pipe, and -o FILE by its extension.",
    )
    add_files(parser)
    add_kb(parser)
    add_settings(parser)
    parser.set_defaults(run=_extract)


def add_files(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", default=["-"], metavar="FILE", help="or a folder, or a glob"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=sorted(formats.FORMATS))
    add_reading(parser)


def _extract(options: Namespace) -> int:
    from ielm_fast.corpus.stage import Stage

    return run_stage(Stage(settings_of(options)), options)


def run_stage(stage: "Stage", options: Namespace) -> int:
    from ielm_fast.io import rows, writing
    from ielm_fast.io.readers import sources
    from ielm_fast.io.readers.reader import Reader
    from ielm_fast.io.readers.records import Broken
    from ielm_fast.runtime.results import ResultChunk

    reading, output = reading_of(options), options.output
    rows.check_kept(stage.record, reading.keep_fields)
    on_screen = output is None and sys.stdout.isatty()
    format = options.format or (
        formats.format_of(output) if output else "table" if on_screen else "jsonl"
    )
    formats.check(format, stage.record, output)
    found = sources.find(options.inputs)
    if not found:
        raise InputError(f"there are no files in {', '.join(options.inputs)}")
    if output:
        sources.protect(found, output)
    reader = Reader(reading, stage.splitter())
    reader.check_fields(found)
    graph = formats.FORMATS[format].graph
    link = None if hasattr(options, "schema") else linking_of(options.kb, format)
    processor = stage.load().with_graph() if graph else stage.load()
    broken = read = foreign = 0

    def set_aside(record: Broken) -> None:
        nonlocal broken
        broken += 1
        say(str(record))

    def chunks() -> Iterator[ResultChunk]:
        nonlocal broken, read, foreign
        total = sum(source.size for source in found) or None
        with progress_bar(total=total, unit="B", unit_scale=True, disable=on_screen) as bar:
            for chunk in processor.stream(reader.documents(found, set_aside)):
                read += 1
                broken += chunk.counts.failed
                foreign += chunk.counts.other_language
                bar.update(reader.position - bar.n)
                yield chunk
        if broken and not read:
            raise _NothingRead

    try:
        if graph:
            from ielm_fast.graph import collecting

            with writing.staging(output) as (scratch, target):
                kept = reading.keep_fields
                stored = collecting.collect(chunks(), processor.signature, scratch, link, kept)
                from ielm_fast.graph import views  # which has loaded meanwhile

                views.export(stored, target, format)
        else:
            writing.write(chunks(), format, output, stage.record, reading.keep_fields)
    except _NothingRead:
        return 1
    say_passed_over(foreign)
    if broken:
        say(f"set aside {broken:,} broken record(s) or file(s), named above")
    return SET_ASIDE if broken else 0


class _NothingRead(Exception):
    """Leaves an earlier output as it is. The causes have been named."""
