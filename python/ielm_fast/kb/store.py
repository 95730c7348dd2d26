"""A knowledge base: one SQLite file, opened read-only."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from ielm_fast.entities.names import key_of
from ielm_fast.errors import InputError
from ielm_fast.kb.sqlite import Database

FORMAT = 1
FILE = "kb.sqlite"
TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE entities (
    id TEXT PRIMARY KEY, title TEXT, kind TEXT, labels TEXT, links INTEGER, context TEXT);
CREATE TABLE names (
    key TEXT, entity TEXT, links INTEGER, standing INTEGER, PRIMARY KEY (key, entity)
) WITHOUT ROWID;
CREATE TABLE claims (
    subject TEXT, object TEXT, property TEXT, PRIMARY KEY (subject, object, property)
) WITHOUT ROWID;
CREATE TABLE titles (title TEXT PRIMARY KEY, entity TEXT) WITHOUT ROWID;
"""
# A name's standing: only ever a link's text; an alias, a redirect or a title's first part; a title.
ANCHOR, ALIAS, TITLE = range(3)
MOST_CANDIDATES = 30
INFOBOX = "infobox:"  # before a raw field's name, as the property of a claim


class Candidate(NamedTuple):
    id: str
    links: int  # how often this name links to it
    standing: int


class Entity(NamedTuple):
    id: str
    title: str
    kind: str | None  # PER, ORG, LOC, or None if unknown
    labels: dict[str, str]  # by language
    links: int  # to it, under any name
    context: str  # its description, its article's opening, and text around some links to it


def title_of(target: str) -> str:
    """A link's target as Wikipedia spells the title."""
    title = " ".join(target.partition("#")[0].replace("_", " ").split()).lstrip(":")
    return title[:1].upper() + title[1:]


class KnowledgeBase:
    """Safe to share between threads. Nothing is loaded until it is asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        path = Path(folder, FILE)
        if not path.is_file():
            raise InputError(f"{folder} is not a knowledge base: make one with ielm kb build")
        self._database = Database(path, "store", FORMAT)
        with self._database.checked():
            self.meta = {
                name: json.loads(value) for name, value in self._rows("SELECT * FROM meta")
            }
            self.revision: str = self.meta["revision"]

    def candidates(self, name: str) -> list[Candidate]:
        """The entities with this name, the most linked first."""
        query = (
            "SELECT entity, links, standing FROM names WHERE key = ? "
            f"ORDER BY links DESC, standing DESC, length(entity), entity LIMIT {MOST_CANDIDATES}"
        )
        return list(map(Candidate._make, self._rows(query, key_of(name))))

    def entity(self, id: str) -> Entity | None:
        for row in self._rows("SELECT * FROM entities WHERE id = ?", id):
            with self._database.checked():
                labels = json.loads(row[3] or "{}")
            return Entity(row[0], row[1], row[2], labels, row[4], row[5])
        return None

    def entity_of(self, candidate: str) -> Entity:
        """The entity of a candidate's id, which only a damaged store lacks."""
        if entity := self.entity(candidate):
            return entity
        raise self._database.damage(f"it has a name for {candidate}, and no such entity")

    def by_title(self, title: str) -> str | None:
        """The entity of an English Wikipedia article or redirect."""
        rows = self._rows("SELECT entity FROM titles WHERE title = ?", title_of(title))
        return rows[0][0] if rows else None

    def properties(self, subject: str, object_: str) -> list[str]:
        """The claims that lead from one entity to another, or to an ISO date: 1815-12-10, 18XX."""
        query = "SELECT property FROM claims WHERE subject = ? AND object = ?"
        return [name for (name,) in self._rows(query, subject, object_)]

    def claims(self, subject: str) -> list[tuple[str, str]]:
        """Each property and value of an entity."""
        return self._rows("SELECT property, object FROM claims WHERE subject = ?", subject)

    def _rows(self, query: str, *values: str) -> list[Any]:
        return self._database.rows(query, values)
