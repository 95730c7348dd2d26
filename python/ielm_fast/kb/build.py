"""Builds a knowledge base from Wikipedia dumps, Wikidata dumps and lists of entities."""

import io
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import orjson

from ielm_fast.errors import InputError
from ielm_fast.io.readers import dumps, sources, tables
from ielm_fast.io.readers.records import MOST_RECORD
from ielm_fast.io.readers.sources import READ_ERRORS, Source
from ielm_fast.io.readers.wikitext import text_and_links
from ielm_fast.kb import tac_sources
from ielm_fast.kb.staging import Staging, building
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.text.sentences import encodable

LANGUAGES = ("en", "es", "zh")
_KINDS = {
    **dict.fromkeys(["per", "person", "people", "human"], "PER"),
    **dict.fromkeys(["org", "organization", "organisation", "company"], "ORG"),
    **dict.fromkeys(["loc", "gpe", "fac", "location", "place", "city", "country"], "LOC"),
}
_DATE_LENGTHS = {9: -6, 10: -3}  # by Wikidata's precision: a year, a month


def build(
    inputs: Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    encoding: str = "utf-8-sig",
    progress: Callable[[], object] = lambda: None,
) -> KnowledgeBase:
    """Each input is a Wikipedia XML dump, a Wikidata JSON dump, or a CSV or JSONL list."""
    found = sources.find([os.fspath(given) for given in inputs])
    with building(Path(out)) as staging:
        for source in found:
            load(source, staging, encoding, progress)
    return KnowledgeBase(out)


def load(source: Source, staging: Staging, encoding: str, progress: Callable[[], object]) -> None:
    try:
        with source.open() as raw:
            for _ in _records(source, io.BufferedReader(raw, 1 << 20), staging, encoding):
                progress()
    except (InputError, UnicodeError, *READ_ERRORS) as error:
        raise InputError(f"{source.name}: {error}") from error


def _records(
    source: Source, stream: io.BufferedReader, staging: Staging, encoding: str
) -> Iterator[None]:
    start = stream.peek(4096)[:4096]
    if b"<knowledge_base" in start:
        return tac_sources.reference_kb(stream, staging)
    if re.search(rb"\A\S*\bm\.\w+>?\s", start):
        return tac_sources.freebase(stream, staging)
    if source.format == "mediawiki":
        language = next(
            (code for code in LANGUAGES if Path(source.name).name.startswith(f"{code}wiki")), "en"
        )
        return _wikipedia(stream, staging, language)
    if source.format not in ("jsonl", "csv"):
        raise InputError(
            "it is not a Wikipedia dump (.xml), a Wikidata dump (.json) or a list (.csv, .jsonl)"
        )
    # Only Wikidata's own records say "type": "item" and the like; its dumps are one long array.
    if source.format == "jsonl" and re.search(
        rb'\A\[\s*\n|"type": ?"(?:item|property|lexeme)"', start
    ):
        return _wikidata(stream, staging)
    text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    return _entity_list(
        tables.json_rows(text) if source.format == "jsonl" else tables.csv_rows(text, "name"),
        staging,
    )


def _wikipedia(stream: IO[bytes], staging: Staging, language: str) -> Iterator[None]:
    for page in dumps.pages(stream):
        if page.redirect is None:
            staging.add_article(page.title, *text_and_links(page.text), language)
        else:
            staging.add_redirect(page.title, page.redirect, language)
        yield


def _wikidata(stream: IO[bytes], staging: Staging) -> Iterator[None]:
    unclosed = False
    for number, line in enumerate(iter(lambda: stream.readline(MOST_RECORD), b""), 1):
        line = line.strip().removesuffix(b",")
        if number == 1 and line == b"{":  # one entity, saved with indents
            line += stream.read(MOST_RECORD)
        if line in (b"[", b"]"):
            unclosed = line == b"["
        elif line:
            try:
                record = orjson.loads(line)
                for item in record.get("entities", {"": record}).values():
                    _add_item(item, staging)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InputError(f"line {number} is not a Wikidata entity: {error!r}") from error
            yield
    if unclosed:
        raise InputError("it is cut short: its closing ] is missing")


def _add_item(item: Mapping[str, Any], staging: Staging) -> None:
    if item["type"] != "item":
        return

    def ours(part: str) -> Iterator[tuple[str, Any]]:
        own = item.get(part) or {}
        for language in (*LANGUAGES, "mul", "zh-hans", "zh-hant", "zh-cn", "zh-tw"):
            if language in own:
                yield language, own[language]

    id_ = item["id"]
    staging.add_item(
        id_,
        {language: label["value"] for language, label in ours("labels")},
        [alias["value"] for _, aliases in ours("aliases") for alias in aliases],
        " ".join(description["value"] for _, description in ours("descriptions")),
    )
    for language in LANGUAGES:
        if sitelink := (item.get("sitelinks") or {}).get(f"{language}wiki"):
            staging.add_sitelink(id_, sitelink["title"], language)
    for property_, claims in (item.get("claims") or {}).items():
        for claim in claims:
            value = claim["mainsnak"].get("datavalue")
            if value is None or claim.get("rank") == "deprecated":
                continue
            if value["type"] == "wikibase-entityid" and value["value"]["entity-type"] == "item":
                staging.add_claim(id_, property_, f"Q{value['value']['numeric-id']}")
            elif value["type"] == "time":
                date = value["value"]["time"].partition("T")[0].lstrip("+0")
                staging.add_claim(
                    id_, property_, date[: _DATE_LENGTHS.get(max(value["value"]["precision"], 9))]
                )


def _entity_list(rows: Iterator[tables.Row], staging: Staging) -> Iterator[None]:
    """Fields: name, and if wanted id, aliases (a list, or a|b), type, description, count."""
    names: dict[str, str] = {}
    for line, row in rows:
        if isinstance(row, str):
            raise InputError(f"line {line}: {row}")
        fields = {tables.folded(name): value for name, value in row.items()}
        name, id_, kind, description, count = (
            encodable(str(fields.get(field) or "")).strip()
            for field in ("name", "id", "type", "description", "count")
        )
        if not name or not (count or "0").isdecimal() or len(count) > 9:
            raise InputError(
                f"line {line}: it needs a name, and a count must be a "
                "whole number of up to nine digits"
            )
        if names.setdefault(id_ or name, name) != name:
            raise InputError(
                f"line {line}: the id {id_} is also that of "
                f"{names[id_]}; list other names as aliases"
            )
        aliases = fields.get("aliases") or []
        aliases = aliases if isinstance(aliases, list) else re.split(r"[|;]", str(aliases))
        aliases = [encodable(str(alias)) for alias in aliases]
        staging.add_item(
            id_ or name,
            {"en": name},
            aliases,
            description,
            _KINDS.get(kind.lower()),
            int(count or 0),
        )
        yield
