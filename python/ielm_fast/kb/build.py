"""Builds a knowledge base from Wikipedia dumps, Wikidata dumps and lists of entities."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.io.readers import sources, tables
from ielm_fast.io.readers.decoding import text_of
from ielm_fast.io.readers.sources import READ_ERRORS, Source
from ielm_fast.kb import tac_sources, wiki_sources
from ielm_fast.kb.lists import Lists
from ielm_fast.kb.rows import Batch, Rows
from ielm_fast.kb.staging import building
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.runtime.processes import Pool

_START = 1 << 16  # bytes that tell what a source is
_MOST_BROKEN = 1000  # records of one source, if they also outnumber its good ones


def _refuse(problem: str) -> None:
    raise InputError(problem)


def build(
    inputs: Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    encoding: str = "utf-8-sig",
    progress: Callable[[int], object] = lambda records: None,
    *,
    set_aside: Callable[[str], None] = _refuse,
    prefix_ids: bool = False,
    threads: int | None = None,
) -> KnowledgeBase:
    """Each input is a dump of Wikipedia, Wikidata or Freebase, TAC's KB, or a CSV or JSON list.

    `set_aside` is told of each broken record of a dump. Given several `threads`, other processes
    parse large dumps, and a script must then call this under `if __name__ == "__main__"`.
    """
    found, lists = sources.find([os.fspath(given) for given in inputs]), Lists(prefix_ids)
    with building(Path(out), threads) as staging, Pool(threads or 1) as pool:
        for source in found:
            for rows in read(source, lists, encoding, pool):
                for problem in rows.broken:
                    set_aside(f"{source.name}: {problem}")
                staging.take(rows)
                progress(rows.records)
    return KnowledgeBase(out)


def read(source: Source, lists: Lists, encoding: str, pool: Pool) -> Iterator[Rows]:
    records = broken = 0
    try:
        with source.open() as raw:
            stream: io.BufferedReader = io.BufferedReader(raw, 1 << 20)
            for rows in pool.results(_batches(source, stream, lists, encoding)):
                records, broken = records + rows.records, broken + len(rows.broken)
                if rows.broken and broken > max(_MOST_BROKEN, records / 2):
                    raise InputError(f"most of its records are broken: {rows.broken[0]}")
                yield rows
    except (InputError, UnicodeError, *READ_ERRORS) as error:
        raise InputError(f"{source.name}: {error}") from error


def _batches(
    source: Source, stream: io.BufferedReader, lists: Lists, encoding: str
) -> Iterator[Batch]:
    start = stream.peek(_START)[:_START]
    if tac_sources.is_reference_kb(start):
        return tac_sources.reference_kb(stream)
    if tac_sources.is_freebase(start):
        return tac_sources.freebase(stream)
    if source.format == "mediawiki":
        name = Path(source.name).name
        named = (code for code in wiki_sources.LANGUAGES if name.startswith(f"{code}wiki"))
        return wiki_sources.wikipedia(stream, next(named, "en"))
    if source.format not in ("jsonl", "csv"):
        raise InputError(
            "it is not a Wikipedia dump (.xml), a Wikidata dump (.json) or a list (.csv, .jsonl)"
        )
    if source.format == "jsonl" and wiki_sources.is_wikidata(start):
        return wiki_sources.wikidata(stream)
    rows_of = tables.json_rows if source.format == "jsonl" else tables.csv_rows
    return lists.read(source.name, rows_of(text_of(stream, encoding), "name"))
