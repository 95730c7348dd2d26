"""An index for slot filling: a corpus's facts by their subject, and its documents."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ielm_fast.entities.names import key_of
from ielm_fast.errors import InputError
from ielm_fast.kb.sqlite import Database, insert, writing
from ielm_fast.records import Document
from ielm_fast.runtime.files import put_in_place
from ielm_fast.tac.annotations import Annotation
from ielm_fast.tac.strings import readable

FORMAT = 1
FILE, RUN = "index.sqlite", "run"
_TABLES = """
CREATE TABLE meta (value TEXT);
CREATE TABLE documents (id TEXT PRIMARY KEY, text BLOB);
CREATE TABLE mentions (document TEXT, start INTEGER, end INTEGER, entity TEXT);
CREATE INDEX places ON mentions (document, start);
CREATE TABLE facts (
    name TEXT, slot TEXT, document TEXT, subject_id TEXT, object_id TEXT, filler TEXT,
    confidence REAL, subject_start INTEGER, subject_end INTEGER, start INTEGER, end INTEGER,
    sentence_start INTEGER, sentence_end INTEGER);
"""
# TAC wants offsets, which a title that stands for an argument lacks.
_FACTS = """
SELECT coalesce(subject_resolved, subject), predicate, doc_id, subject_id, object_id,
    coalesce(object_resolved, object), confidence, subject_spans[1][1], subject_spans[1][2],
    object_spans[1][1], object_spans[1][2], sentence_start, sentence_start + length(sentence)
FROM results WHERE subject <> '' AND object <> ''"""
# An EDL run's entity takes the place of a link wherever one of its mentions overlaps the argument.
_RELINK = """
UPDATE facts SET {slot}_id = coalesce((SELECT entity FROM mentions WHERE
    mentions.document = facts.document
    AND mentions.start < facts.{end} AND mentions.end >= facts.{start} LIMIT 1), {slot}_id)"""


class Indexed(NamedTuple):
    name: str  # the subject's, as a key
    slot: str
    document: str
    subject_id: str | None
    object_id: str | None
    filler: str
    confidence: float
    subject_start: int
    subject_end: int
    start: int
    end: int
    sentence_start: int
    sentence_end: int


def build_index(
    folder: Path,
    documents: Iterable[Document],
    mentions: Sequence[Annotation],
    meta: dict[str, object],
) -> None:
    """From the finished corpus run in `folder`. The documents come whole."""
    from ielm_fast.tac import results

    partial = folder / f".{FILE}.partial"
    partial.unlink(missing_ok=True)
    with writing(partial, _TABLES, FORMAT) as index:
        index.execute("INSERT INTO meta VALUES (?)", [json.dumps(meta)])
        for document in documents:
            packed = zlib.compress(document.text.encode(errors="surrogatepass"), 1)
            try:
                index.execute("INSERT INTO documents VALUES (?, ?)", (document.id, packed))
            except sqlite3.IntegrityError:
                raise InputError(
                    f"two documents have the id {document.id}, so an answer could not name its own"
                ) from None
        insert(index, "mentions", (mention[:4] for mention in mentions))
        facts = results.rows(folder / RUN, _FACTS)
        insert(index, "facts", ((key_of(readable(name)), *rest) for name, *rest in facts))
        if mentions:
            index.execute(_RELINK.format(slot="subject", start="subject_start", end="subject_end"))
            index.execute(_RELINK.format(slot="object", start="start", end="end"))
        index.executescript(
            "CREATE INDEX names ON facts (name); CREATE INDEX ids ON facts (subject_id);"
        )
    put_in_place(partial, folder / FILE)


class Index:
    def __init__(self, folder: Path) -> None:
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} is not an index: make one with ielm tac index")
        self._index = Database(folder / FILE, "index", FORMAT)
        with self._index.checked():
            meta = json.loads(self._index.rows("SELECT value FROM meta")[0][0])
            self.year: int = meta["year"]
            self.kb: str | None = meta["kb"]  # its revision

    def text(self, document: str) -> str | None:
        for (packed,) in self._index.rows("SELECT text FROM documents WHERE id = ?", [document]):
            with self._index.checked():
                return zlib.decompress(packed).decode(errors="surrogatepass")
        return None

    def entity_at(self, document: str, offset: int) -> str | None:
        """By the EDL run, if one was given."""
        query = "SELECT entity FROM mentions WHERE document = ? AND ? BETWEEN start AND end"
        return next((entity for (entity,) in self._index.rows(query, (document, offset))), None)

    def facts(self, names: Sequence[str], entities: Sequence[str]) -> list[Indexed]:
        some, others = (", ".join("?" * len(values)) for values in (names, entities))
        query = (
            f"SELECT * FROM facts WHERE name IN ({some}) OR subject_id IN ({others}) ORDER BY rowid"
        )
        return list(map(Indexed._make, self._index.rows(query, [*names, *entities])))
