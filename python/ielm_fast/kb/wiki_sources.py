"""Wikipedia's and Wikidata's dumps."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO, Any

import orjson

from ielm_fast.entities.values import date_of, years_of
from ielm_fast.errors import InputError
from ielm_fast.io.readers import dumps
from ielm_fast.io.readers.records import MOST_RECORD
from ielm_fast.io.readers.wikitext import text_and_links
from ielm_fast.kb.rows import BATCH_BYTES, Batch, Rows, line_blocks, rows_of_lines

LANGUAGES = ("en", "es", "zh")
# "mul" is the label for every language that has none of its own, so it stands in for English.
_LABELS = ("en", "mul", "es", "zh", "zh-hans", "zh-hant", "zh-cn", "zh-tw")

# The templates that mark a list of namesakes, in the three languages. Comments are passed over.
_DISAMBIGUATION = re.compile(
    r"""<!--.*?(?:-->|\Z) | <nowiki>[^<]*+ | (__DISAMBIG__ | \{\{\s*(?:template:)?(?:
        (?!italic)(?:[\w-]{1,30}[ _]){0,4}disambig(?:uation)?(?:[ _-](?:cleanup|page))?
      | disamb | dab | (?:geo|hn|number|school|road)dis(?:-cleanup)? | mathdab
      | surname | given[ _]name | set[ _]index(?:[ _]article)? | sia
      | (?:ship|mountain|lake|river|road|sport|storm)[ _]?index
      | desambiguaci[oó]n | desambig | des | 消歧[义義][页頁]?
    )\s*(?:\||\}\}))""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_DISAMBIGUATION_TITLES = ("(disambiguation)", "(desambiguación)", "(消歧义)", "(消歧義)")
_OPENS_A_LIST = re.compile(r"[^.\n]{1,200} (?:may|can)(?: also)? refer to:(?:\n|\Z)")
_TIME = re.compile(r"([+-]\d+)-(\d\d)-(\d\d)T.*")
_MILLENNIUM, _DECADE, _YEAR = 6, 8, 9  # Wikidata's precisions; a month and a day come next


def wikipedia(stream: IO[bytes], language: str) -> Iterator[Batch]:
    pages, size = [], 0
    for page in dumps.pages(stream):
        pages.append(page)
        if (size := size + len(page.text) + len(page.title)) >= BATCH_BYTES // 2:
            yield partial(_articles, pages, language)
            pages, size = [], 0
    yield partial(_articles, pages, language)


def _articles(pages: list[dumps.Page], language: str) -> Rows:
    rows = Rows()
    rows.records = len(pages)
    for page in pages:
        if page.redirect is not None:
            rows.add_redirect(page.title, page.redirect, language)
            continue
        try:
            text, links = text_and_links(page.text)
        except InputError as error:
            text, links = "", []
            rows.broken.append(f"the page {page.title!r} counts by its title alone: {error}")
        rows.add_article(page.title, text, links, language)
        if (
            page.title.endswith(_DISAMBIGUATION_TITLES)
            or any(_DISAMBIGUATION.findall(page.text))
            or _OPENS_A_LIST.match(text)
        ):
            rows.add_disambiguation(page.title, language)
    return rows


def is_wikidata(start: bytes) -> bool:
    """A list's rows may say "type": "property" too, but only they have a field called "name"."""
    marks = (rb'"type": ?"(?:item|property|lexeme)"', rb'"(?:labels|lemmas|claims)": ?[{[]')
    return all(re.search(mark, start) for mark in marks) and not re.search(
        rb'(?i)"name"\s*:', start
    )


def wikidata(stream: IO[bytes]) -> Iterator[Batch]:
    """A dump, which is one long array with an entity on each line, or those lines alone."""
    unclosed = False
    for number, block in line_blocks(stream):
        if number == 1:
            unclosed = block.lstrip().startswith(b"[")
            if re.match(rb"\s*\{\s*\n", block):  # one entity, saved with indents
                block = (block + stream.read(MOST_RECORD)).replace(b"\n", b" ")
        if block[-100:].rstrip().endswith(b"\n]") or block.strip() == b"]":
            unclosed = False
        yield partial(rows_of_lines, _add_line, "a Wikidata entity", number, block)
    if unclosed:
        raise InputError("it is cut short: its closing ] is missing")


def _add_line(line: bytes, rows: Rows) -> None:
    if line not in (b"[", b"]"):
        record = orjson.loads(line.removesuffix(b","))
        for item in record.get("entities", {"": record}).values():
            if item["type"] == "item":
                _add_item(item, rows)


def _add_item(item: Mapping[str, Any], rows: Rows) -> None:
    def ours(part: str) -> Iterator[tuple[str, Any]]:
        own = item.get(part) or {}
        return ((language, own[language]) for language in _LABELS if language in own)

    # All of it is read first, so that a broken item adds nothing.
    id_ = item["id"]
    labels = {language: label["value"] for language, label in ours("labels")}
    aliases = [alias["value"] for _, aliases in ours("aliases") for alias in aliases]
    description = " ".join(description["value"] for _, description in ours("descriptions"))
    sitelinks = item.get("sitelinks") or {}
    titles = {code: link["title"] for code in LANGUAGES if (link := sitelinks.get(f"{code}wiki"))}
    claims = [
        (property_, value)
        for property_, claims in (item.get("claims") or {}).items()
        for claim in claims
        if claim.get("rank") != "deprecated" and (value := _value(claim["mainsnak"]))
    ]
    if not all(isinstance(t, str) for t in (id_, *labels.values(), *aliases, *titles.values())):
        raise TypeError("its id and its names must be text")
    rows.add_item(id_, labels, aliases, description)
    for language, title in titles.items():
        rows.add_sitelink(id_, title, language)
    for claim in claims:
        rows.add_claim(id_, *claim)


def _value(snak: Mapping[str, Any]) -> str | None:
    """An item or a date."""
    if (value := snak.get("datavalue")) is None:
        return None
    if value["type"] == "wikibase-entityid" and value["value"]["entity-type"] == "item":
        return f"Q{value['value']['numeric-id']}"
    if value["type"] == "time" and (found := _TIME.fullmatch(value["value"]["time"])):
        return _date(*map(int, found.groups()), precision=value["value"]["precision"])
    return None


def _date(year: int, month: int, day: int, *, precision: int) -> str | None:
    if precision >= _YEAR:  # Wikidata has no year 0, so its -44 is ISO's -43
        return date_of(year + (year < 0), *(month, day)[: precision - _YEAR])
    if precision < _MILLENNIUM:
        return None
    if precision < _DECADE and year:  # the 20th century runs from 1901 to 2000
        year += 1 if year < 0 else -1
    return years_of(year, _YEAR - precision)
