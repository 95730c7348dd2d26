"""Gathers what the sources say in DuckDB, then joins it and writes the store, out of core."""

import hashlib
import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ielm_fast.entities.names import key_of
from ielm_fast.errors import IelmError, InputError
from ielm_fast.io import sql
from ielm_fast.kb import store
from ielm_fast.kb.store import ALIAS, ANCHOR, TITLE, title_of

_STAGED = {
    "pages": "title VARCHAR, opening VARCHAR",
    "redirects": "title VARCHAR, target VARCHAR",
    "mentions": "key VARCHAR, title VARCHAR, links INTEGER, standing INTEGER",  # by article
    "snippets": "title VARCHAR, text VARCHAR",
    "items": "id VARCHAR, title VARCHAR, kind VARCHAR, labels VARCHAR, description VARCHAR",
    "sitelinks": "title VARCHAR, id VARCHAR",
    "aliases": "key VARCHAR, id VARCHAR, links INTEGER, standing INTEGER",  # by entity
    "claims": "subject VARCHAR, object VARCHAR, property VARCHAR",
}
_BUFFERED = 100_000
_OPENING = 600  # characters of an article
_AROUND = 120  # characters on each side of a link
_SNIPPETS = 12  # for each entity
_LONGEST_NAME = 100
QUALIFIER = re.compile(r" \(.*|, .*")
# Wikidata's classes at the top of each kind, and some of the commonest under them.
_CLASSES = {
    "PER": "Q5 Q15632617",
    "LOC": "Q56061 Q486972 Q6256 Q3624078 Q515 Q532 Q3957 Q82794 Q618123 Q4022 Q8502 Q23442 Q5107",
    "ORG": "Q43229 Q4830453 Q783794 Q891723 Q3918 Q7278 Q215380 Q476028 Q12973014 Q163740 Q3914",
}

# An article in another language has a title such as "es:Londres", and counts only if Wikidata says
# which entity it is.
_JOINS = f"""
CREATE TABLE seen AS
    SELECT title FROM mentions UNION SELECT title FROM pages UNION SELECT title FROM redirects
    UNION SELECT target FROM redirects UNION SELECT title FROM sitelinks;
CREATE TABLE titles AS
    SELECT seen.title, min(coalesce(target, seen.title)) AS article,
        min(coalesce(id, replace(coalesce(target, seen.title), ' ', '_'))) AS entity
    FROM seen LEFT JOIN redirects USING (title)
    LEFT JOIN sitelinks ON sitelinks.title = coalesce(target, seen.title)
    WHERE id IS NOT NULL OR NOT regexp_matches(seen.title, '^[a-z]+:')
    GROUP BY seen.title;
CREATE TABLE unwanted AS
    SELECT subject AS entity FROM claims WHERE property = 'P31' AND object IN
        ('Q4167410', 'Q4167836', 'Q11266439')
    UNION SELECT entity FROM pages JOIN titles USING (title) WHERE
        regexp_matches(opening, 'may (also )?refer to');
CREATE TABLE names AS
    SELECT key, entity, sum(links)::BIGINT AS links, max(standing) AS standing FROM (
        SELECT key, entity, links, standing FROM mentions JOIN titles USING (title)
        UNION ALL FROM aliases)
    WHERE entity NOT IN (FROM unwanted) AND key <> '' GROUP BY ALL;
CREATE TABLE kinds AS
    WITH RECURSIVE under(class, kind) AS (
        FROM roots UNION
        SELECT subject, kind FROM claims JOIN under ON object = class WHERE property = 'P279')
    SELECT subject AS entity, arg_min(kind, list_position({list(_CLASSES)}, kind)) AS kind
    FROM claims JOIN under ON object = class WHERE property = 'P31' GROUP BY ALL;
"""
_ROWS = {
    "names": "FROM names ORDER BY key, entity",
    "claims": "SELECT DISTINCT * FROM claims ORDER BY ALL",
    "titles": "SELECT title, entity FROM titles ORDER BY title",
    "entities": """
        SELECT entity, coalesce(article, items.title, entity), coalesce(items.kind, kinds.kind),
            labels, links + coalesce(claimed, 0), coalesce(description, '')
        FROM (SELECT entity, sum(links)::BIGINT AS links FROM names GROUP BY ALL)
        LEFT JOIN (
            SELECT entity, min(article) AS article FROM titles
            WHERE NOT regexp_matches(article, '^[a-z]+:') GROUP BY ALL) USING (entity)
        LEFT JOIN (
            SELECT id, min(title) AS title, max(kind) AS kind,
                arg_max(labels, length(labels)) AS labels, max(description) AS description
            FROM items GROUP BY id) AS items ON id = entity
        LEFT JOIN (
            SELECT object AS entity, count(*) AS claimed FROM claims GROUP BY ALL) USING (entity)
        LEFT JOIN kinds USING (entity) ORDER BY entity""",
}
_CONTEXTS = """
    SELECT text, entity FROM (FROM snippets UNION ALL SELECT title, opening FROM pages)
    JOIN titles USING (title) ORDER BY entity, text"""


def _prefix(language: str) -> str:
    return "" if language == "en" else f"{language}:"


class Staging:
    def __init__(self, database: duckdb.DuckDBPyConnection) -> None:
        self._database = database
        self._buffers: dict[str, list[tuple[Any, ...]]] = {table: [] for table in _STAGED}
        self._snippets = bytearray(1 << 26)  # a count for each hash of a title
        for table, columns in _STAGED.items():
            database.execute(f"CREATE TABLE {table} ({columns})")

    def add_article(
        self,
        title: str | None,
        text: str,
        links: Iterable[tuple[int, int, str]],
        language: str = "en",
    ) -> None:
        prefix = _prefix(language)
        if title:
            self._add("pages", prefix + title, text[:_OPENING])
            self._add_title(title, prefix)
        for start, end, target in links:
            if not (target := title_of(target)) or end - start > _LONGEST_NAME:
                continue
            self._add("mentions", key_of(text[start:end]), prefix + target, 1, ANCHOR)
            slot = zlib.crc32(target.encode()) % len(self._snippets)
            if not self._snippets[slot]:
                self._add_title(target, prefix)
            if self._snippets[slot] < _SNIPPETS:
                self._snippets[slot] += 1
                self._add(
                    "snippets", prefix + target, text[max(0, start - _AROUND) : end + _AROUND]
                )

    def add_redirect(self, title: str, target: str, language: str = "en") -> None:
        prefix = _prefix(language)
        self._add("redirects", prefix + title, prefix + title_of(target))
        self._add("mentions", key_of(title), prefix + title, 0, ALIAS)

    def add_item(
        self, id: str, labels: Mapping[str, str], aliases: Iterable[str], description: str,
        kind: str | None = None, links: int = 0,
    ) -> None:  # fmt: skip
        title = next(iter(labels.values()), None)
        self._add("items", id, title, kind, json.dumps(labels, ensure_ascii=False), description)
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
        self._buffers[table].append(row)
        if len(self._buffers[table]) >= _BUFFERED:
            self._flush(table)

    def _flush(self, table: str) -> None:
        if rows := self._buffers[table]:
            columns = {
                str(index): pa.array(cells) for index, cells in enumerate(zip(*rows, strict=True))
            }
            self._database.from_arrow(pa.table(columns)).insert_into(table)
            rows.clear()

    def write(self, path: Path) -> dict[str, int]:
        for table in _STAGED:
            self._flush(table)
        roots = [(name, kind) for kind, names in _CLASSES.items() for name in names.split()]
        self._database.execute(f"CREATE TABLE roots AS VALUES {str(roots)[1:-1]}; {_JOINS}")
        digest, counts = hashlib.sha256(), {}
        with closing(sqlite3.connect(path)) as target:
            target.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000; {store.TABLES}"
            )
            for table, query in _ROWS.items():
                marks = ", ".join("?" * len(self._database.sql(query).columns))
                inserted = target.executemany(
                    f"INSERT INTO {table} VALUES ({marks})", self._rows(query, digest)
                )
                counts[table] = max(inserted.rowcount, 0)
            if not counts["names"]:
                raise InputError("the sources hold no entity with a name")
            append = "UPDATE entities SET context = context || ' ' || ? WHERE id = ?"
            target.executemany(append, self._rows(_CONTEXTS, digest))
            meta = {"revision": digest.hexdigest()[:12], **counts}
            target.executemany(
                "INSERT INTO meta VALUES (?, ?)", [(k, json.dumps(v)) for k, v in meta.items()]
            )
            target.execute(f"PRAGMA user_version = {store.FORMAT}")
            target.commit()
        return counts

    def _rows(self, query: str, digest: Any) -> Iterator[tuple[Any, ...]]:
        total = self._database.execute(
            f"SELECT sum(hash(found)) FROM ({query}) AS found"
        ).fetchall()
        digest.update(repr(total).encode())
        self._database.execute(query)
        while rows := self._database.fetchmany(_BUFFERED):
            yield from rows


@contextmanager
def building(folder: Path) -> Iterator[Staging]:
    """The store appears in `folder` only if the block ends without an error."""
    folder.mkdir(parents=True, exist_ok=True)
    with sql.database("the build", folder, gigabytes=4, on_disk=True) as (database, scratch):
        database.execute("SET preserve_insertion_order = false")
        staging = Staging(database)
        yield staging
        try:
            staging.write(scratch / store.FILE)
        except sqlite3.Error as error:
            raise IelmError(f"the build failed: {error}") from error
        (scratch / store.FILE).replace(folder / store.FILE)
