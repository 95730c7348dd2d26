"""What a stretch of a source says, as rows for the tables that a build joins."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any

import orjson

from ielm_fast.entities.names import key_of
from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_RECORD
from ielm_fast.kb.store import ALIAS, ANCHOR, TITLE, title_of

TABLES = {
    "pages": "title VARCHAR, opening VARCHAR",
    "disambiguations": "title VARCHAR",
    "redirects": "title VARCHAR, target VARCHAR",
    "mentions": "key VARCHAR, title VARCHAR, links INTEGER, standing INTEGER",  # by article
    "snippets": "title VARCHAR, text VARCHAR",
    "items": "id VARCHAR, title VARCHAR, kind VARCHAR, labels VARCHAR, description VARCHAR",
    "sitelinks": "title VARCHAR, id VARCHAR",
    "aliases": "key VARCHAR, id VARCHAR, links INTEGER, standing INTEGER",  # by entity
    "claims": "subject VARCHAR, object VARCHAR, property VARCHAR",
}
QUALIFIER = re.compile(r" \(.*|, .*")
BATCH_BYTES = 1 << 20  # of a source, for one worker at a time
BATCH_RECORDS = 2000  # of a source that needs no workers
_OPENING = 600  # characters of an article
_AROUND = 120  # characters on each side of a link
_LONGEST_NAME = 100


def _prefix(language: str) -> str:
    return "" if language == "en" else f"{language}:"


class Rows:
    def __init__(self) -> None:
        self.tables: dict[str, list[tuple[Any, ...]]] = {table: [] for table in TABLES}
        self.records = 0  # of the source, with the broken ones
        self.broken: list[str] = []  # which record, and what is wrong with it

    def add_article(
        self,
        title: str | None,
        text: str,
        links: Iterable[tuple[int, int, str]],
        language: str = "en",
    ) -> None:
        prefix, titles = _prefix(language), {title} if title else set()
        if title:
            self._add("pages", prefix + title, text[:_OPENING])
        for start, end, target in links:
            if (target := title_of(target)) and end - start <= _LONGEST_NAME:
                titles.add(target)
                self._add("mentions", key_of(text[start:end]), prefix + target, 1, ANCHOR)
                around = text[max(0, start - _AROUND) : end + _AROUND]
                self._add("snippets", prefix + target, around)
        for one in titles:
            self._add_title(one, prefix)

    def add_disambiguation(self, title: str, language: str) -> None:
        self._add("disambiguations", _prefix(language) + title)

    def add_redirect(self, title: str, target: str, language: str = "en") -> None:
        prefix = _prefix(language)
        self._add("redirects", prefix + title, prefix + title_of(target))
        self._add("mentions", key_of(title), prefix + title, 0, ALIAS)

    def add_item(
        self, id: str, labels: Mapping[str, str], aliases: Iterable[str], description: str,
        kind: str | None = None, links: int = 0,
    ) -> None:  # fmt: skip
        """The first label is the entity's title."""
        title = next(iter(labels.values()), None)
        self._add("items", id, title, kind, orjson.dumps(labels).decode(), description)
        for name in set(labels.values()):
            self.add_name(id, name, links, TITLE)
        for name in aliases:
            self.add_name(id, name, 0, ALIAS)

    def add_name(self, id: str, name: str, links: int, standing: int) -> None:
        self._add("aliases", key_of(name), id, links, standing)

    def add_sitelink(self, id: str, title: str, language: str) -> None:
        prefix = _prefix(language)
        self._add("sitelinks", prefix + title, id)
        self._add_title(title, prefix)

    def add_claim(self, subject: str, property: str, object_: str) -> None:
        self._add("claims", subject, object_, property)

    def _add_title(self, title: str, prefix: str) -> None:
        self._add("mentions", key_of(title), prefix + title, 0, TITLE)
        if (short := QUALIFIER.sub("", title)) != title:
            self._add("mentions", key_of(short), prefix + title, 0, ALIAS)

    def _add(self, table: str, *row: Any) -> None:
        self.tables[table].append(row)


Batch = Rows | Callable[[], Rows]
"""A source gives its rows, or the work that makes them, which another process can do."""


def line_blocks(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Whole lines, many at a time, with the number of the first."""
    number = 1
    while block := stream.read(BATCH_BYTES):
        block += stream.readline(MOST_RECORD)
        yield number, block.removeprefix(b"\xef\xbb\xbf")
        number += block.count(b"\n")


def rows_of_lines(add: Callable[[bytes, Rows], None], what: str, first: int, block: bytes) -> Rows:
    """A line that `add` cannot take is set aside, unless it shows that the file is cut short."""
    rows, lines = Rows(), block.split(b"\n")
    for number, line in enumerate(lines, first):
        if line := line.strip():
            rows.records += 1
            try:
                add(line, rows)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else error
                problem = f"line {number} is not {what}: {cause}"
                if number == first + len(lines) - 1:
                    raise InputError(f"it is cut short, or {problem}") from error
                rows.broken.append(problem)
    return rows
