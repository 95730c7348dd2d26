"""Gathers what the sources say in DuckDB, then joins it and writes the store, out of core."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import duckdb
import orjson
import pyarrow as pa

from ielm_fast.errors import InputError
from ielm_fast.io import sql
from ielm_fast.kb import store
from ielm_fast.kb.rows import TABLES, Rows
from ielm_fast.kb.sqlite import insert, writing
from ielm_fast.runtime.files import put_in_place

_BUFFERED = 50_000  # rows
_SNIPPETS = 12  # for each entity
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
        ('Q4167410', 'Q22808320', 'Q4167836', 'Q11266439')
    UNION SELECT entity FROM disambiguations JOIN titles USING (title);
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
}
# An entity's row, and then one for each text about it: string_agg could not join them out of core.
_ENTITIES = """
    SELECT entity, coalesce(article, items.title, entity), coalesce(items.kind, kinds.kind),
        labels, links + coalesce(claimed, 0) AS links, coalesce(description, '') AS text
    FROM (SELECT entity, sum(links)::BIGINT AS links FROM names GROUP BY ALL)
    LEFT JOIN (
        SELECT entity, min(article) AS article FROM titles
        WHERE NOT regexp_matches(article, '^[a-z]+:') GROUP BY ALL) USING (entity)
    LEFT JOIN (
        SELECT id, min(title) AS title, max(kind) AS kind,
            max({'size': length(labels), 'labels': labels}).labels AS labels,
            max(description) AS description
        FROM items GROUP BY id) AS items ON id = entity
    LEFT JOIN (
        SELECT object AS entity, count(*) AS claimed FROM claims GROUP BY ALL) USING (entity)
    LEFT JOIN kinds USING (entity)
    UNION ALL SELECT entity, NULL, NULL, NULL, NULL, text
    FROM (FROM snippets UNION ALL SELECT title, opening FROM pages) JOIN titles USING (title)
    ORDER BY entity, links NULLS LAST, text"""


class Staging(Rows):
    def __init__(self, database: duckdb.DuckDBPyConnection) -> None:
        super().__init__()
        self._database = database
        self._snippets = bytearray(1 << 26)  # a count for each hash of a title
        for table, columns in TABLES.items():
            database.execute(f"CREATE TABLE {table} ({columns})")

    def take(self, rows: Rows) -> None:
        for table, more in rows.tables.items():
            self.tables[table] += more
            self._flush(table, _BUFFERED)

    def _add(self, table: str, *row: Any) -> None:
        super()._add(table, *row)
        self._flush(table, _BUFFERED)

    def _flush(self, table: str, least: int) -> None:
        if len(rows := self.tables[table]) < least:
            return
        self.tables[table] = []
        if rows := list(filter(self._has_room, rows)) if table == "snippets" else rows:
            columns = {
                str(index): pa.array([row[index] for row in rows]) for index in range(len(rows[0]))
            }
            self._database.from_arrow(pa.table(columns)).insert_into(table)

    def _has_room(self, snippet: tuple[str, str]) -> bool:
        slot = zlib.crc32(snippet[0].encode()) % len(self._snippets)
        room = self._snippets[slot] < _SNIPPETS
        self._snippets[slot] += room
        return room

    def write(self, target: sqlite3.Connection) -> None:
        """The revision is a digest of the rows, so the same sources give the same one."""
        for table in TABLES:
            self._flush(table, 1)
        roots = [(name, kind) for kind, names in _CLASSES.items() for name in names.split()]
        self._database.execute(f"CREATE TABLE roots AS VALUES {str(roots)[1:-1]}; {_JOINS}")
        digest = hashlib.sha256()
        tables = {table: self._rows(query) for table, query in _ROWS.items()}
        tables["entities"] = _with_contexts(self._rows(_ENTITIES))
        counts = {
            table: insert(target, table, rows, lambda cells: digest.update(orjson.dumps(cells)))
            for table, rows in tables.items()
        }
        if not counts["names"]:
            raise InputError("the sources hold no entity with a name")
        meta = {"revision": digest.hexdigest()[:12], **counts}
        insert(target, "meta", ((name, json.dumps(value)) for name, value in meta.items()))

    def _rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        self._database.execute(query)
        while rows := self._database.fetchmany(2048):
            yield from rows


def _with_contexts(rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    for _, group in groupby(rows, itemgetter(0)):
        first, *texts = group
        if first[1] is not None:  # else it has no name, as a disambiguation page has none
            yield (*first[:-1], " ".join(row[-1] for row in (first, *texts))) if texts else first


@contextmanager
def building(folder: Path, threads: int | None = None) -> Iterator[Staging]:
    """The store appears in `folder` only if the block ends without an error."""
    folder.mkdir(parents=True, exist_ok=True)
    with sql.database("the build", folder, gigabytes=4, on_disk=True) as (database, scratch):
        database.execute("SET preserve_insertion_order = false")
        if threads:
            database.execute(f"SET threads = least({threads:d}, current_setting('threads'))")
        staging = Staging(database)
        yield staging
        with writing(scratch / store.FILE, store.TABLES, store.FORMAT) as target:
            staging.write(target)
        put_in_place(scratch / store.FILE, folder / store.FILE)
