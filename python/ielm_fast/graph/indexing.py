"""Makes the files of an `Index`, out of core."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from ielm_fast.graph import index, terms, views
from ielm_fast.graph.rows import Stored
from ielm_fast.io import sql

_PASSAGE_CHARACTERS = 1500  # a longer document is cut into equal passages of at most about this
_SENTENCE = "hash(source, doc_id, sentence_index, sentence)"
_TOKENS = r"regexp_extract_all(lower({}), '[^\x00-/:-@\[-`{{-\x7f]{{1,100}}')"


@dataclass(slots=True)
class _Stem:
    token: str
    term: str


@dataclass(slots=True)
class _NameKey:
    key: str
    node: int
    mentions: int


def build(stored: Stored, folder: Path) -> None:
    with views.opened(stored, folder) as (database, scratch):
        database.execute("SET preserve_insertion_order = true")
        _number(database)
        _store_terms(database, scratch)
        for name, query in _RECORDS.items():
            reader = database.sql(query).to_arrow_reader(1 << 17)
            with pa.ipc.new_file(folder / f"{name}.arrow", reader.schema) as file:
                for batch in reader:
                    file.write_batch(batch)
        for name, (query, order) in _LISTS.items():
            _write_lists(database, query, order, folder / name)


def _number(database: DuckDBPyConnection) -> None:
    """Gives a number to each node, sentence, passage and edge."""
    database.execute(f"""
        CREATE TABLE numbered AS
        SELECT (row_number() OVER (ORDER BY node) - 1)::INTEGER AS number, *
        FROM all_nodes WHERE kind = 'name' OR edges > 0;
        CREATE TABLE places AS
        WITH own AS (
            SELECT {_SENTENCE} AS digest, min(document) AS document, any_value(source) AS source,
                any_value(doc_id) AS doc_id, min(sentence_start) AS start,
                any_value(length(sentence)) AS length
            FROM sentences GROUP BY digest),
        parts AS (
            SELECT *, ((sum(length) OVER (whole ORDER BY start, digest) - length)
                * (1 + sum(length) OVER whole // {_PASSAGE_CHARACTERS})
                // greatest(sum(length) OVER whole, 1))::INTEGER AS part
            FROM own WINDOW whole AS (PARTITION BY document, source))
        SELECT digest, document, part, length,
            (row_number() OVER (ORDER BY source, doc_id, document, start, digest) - 1)::INTEGER
                AS number,
            (dense_rank() OVER (ORDER BY source, doc_id, document, part) - 1)::INTEGER AS passage,
            (dense_rank() OVER (ORDER BY source, doc_id) - 1)::INTEGER AS home
        FROM parts;
        CREATE VIEW placed_sentences AS
        SELECT sentences.*, places.number AS _number, part AS _part
        FROM sentences JOIN places ON digest = {_SENTENCE};
        CREATE TABLE claimed AS
        SELECT (row_number() OVER (ORDER BY places.number, object_spans[1][1], subject_spans[1][1],
                relation, subject, object) - 1)::INTEGER AS number,
            start.number AS subject, relation, "end".number AS object, {views.STATUS} AS status,
            attribution, time, list_transform(qualifiers, lambda q: q.text) AS qualifiers,
            confidence, places.number AS sentence
        FROM all_edges JOIN places ON digest = {_SENTENCE}
        JOIN (SELECT node, number FROM numbered) AS start ON start.node = subject
        JOIN (SELECT node, number FROM numbered) AS "end" ON "end".node = object;
        CREATE VIEW keys AS
        SELECT document, _number AS sentence, {index.MENTIONS} AS role,
            unnest(list_transform(mentions, lambda m: m.key)) AS _key
        FROM placed_sentences
        UNION ALL SELECT document, min(number), CASE part WHEN 0 THEN {index.INTRODUCES}
            ELSE {index.IS_ABOUT} END, key
        FROM places JOIN (SELECT document, key FROM mentioned WHERE topic) USING (document)
        GROUP BY document, passage, part, key;
        CREATE TABLE bearings AS
        SELECT sentence, node, max(role)::TINYINT AS role FROM (
            SELECT sentence, number AS node, role FROM (
                SELECT sentence, role, {views.node_of("_key")} AS node
                FROM keys {views.joins("keys", "_key")})
            JOIN (SELECT node, number FROM numbered) USING (node)
            UNION ALL SELECT sentence, unnest([subject, object]), {index.STATES} FROM claimed)
        SEMI JOIN (SELECT number FROM numbered WHERE kind IN ('name', 'concept')) ON number = node
        GROUP BY sentence, node""")


def _store_terms(database: DuckDBPyConnection, scratch: Path) -> None:
    """DuckDB cuts the text coarsely, and `terms` has the last word on each distinct piece."""
    database.execute(f"""
        CREATE VIEW tokens AS
        SELECT _number AS sentence, unnest({_TOKENS.format("concat_ws(' ', _heading, sentence)")})
            AS token
        FROM (SELECT _number, sentence, CASE WHEN _number IN (
            SELECT min(number) FROM places GROUP BY passage) THEN title END AS _heading
            FROM placed_sentences)""")

    def stems() -> Iterator[_Stem]:
        for (token,) in sql.rows(database, "SELECT DISTINCT token FROM tokens"):
            yield from (_Stem(token, term) for term in terms.terms_of(token))

    def keys() -> Iterator[_NameKey]:
        query = """SELECT number, mentions, [label] || aliases, kind = 'name' FROM numbered
            WHERE kind IN ('name', 'concept')"""
        for number, mentions, written, name in sql.rows(database, query):
            for key in set(map(terms.name_key, written)):
                yield _NameKey(key, number, mentions if name else 0)

    sql.store(database, "stems", stems(), _Stem, scratch)
    sql.store(database, "name_keys", keys(), _NameKey, scratch)
    database.execute("""
        CREATE TABLE vocabulary AS SELECT token, term,
            (dense_rank() OVER (ORDER BY term) - 1)::INTEGER AS number FROM stems""")


_RECORDS = {
    "nodes": f"""SELECT {views.as_id("node")} AS id, * EXCLUDE (number, node, edges)
        FROM numbered ORDER BY number""",
    "edges": "SELECT * EXCLUDE number FROM claimed ORDER BY number",
    "sentences": """SELECT doc_id, source, title, page, sentence_index, sentence
        FROM placed_sentences QUALIFY _number IS DISTINCT FROM lag(_number) OVER (ORDER BY _number)
        ORDER BY _number""",
    "names": "SELECT key, node::INTEGER AS node FROM name_keys ORDER BY key, mentions DESC, node",
    "terms": "SELECT DISTINCT term FROM vocabulary ORDER BY term",
}
_KIND = f"""CASE kind WHEN 'name' THEN {index.NAME} WHEN 'concept' THEN {index.CONCEPT}
    ELSE {index.OWN} END"""
# Each one's query, and its order.
_LISTS = {
    "nodes": (f"SELECT number AS owner, ({_KIND})::TINYINT AS kind FROM numbered", "owner"),
    "sentences": ("SELECT number AS owner, passage FROM places", "owner"),
    "passages": (
        """SELECT passage AS owner, min(number) AS first, count(*)::INTEGER AS sentences,
            sum(length)::INTEGER AS length, min(home) AS document FROM places GROUP BY passage""",
        "owner",
    ),
    "ends": (
        """SELECT unnest([subject, object]) AS owner, unnest([object, subject]) AS other,
            number AS edge, (status = 'asserted')::TINYINT AS asserted,
            confidence::FLOAT AS confidence FROM claimed""",
        "owner, edge",
    ),
    "postings": (
        "SELECT number AS owner, sentence FROM tokens JOIN vocabulary USING (token)",
        "owner, sentence",
    ),
    "by_sentence": ("SELECT sentence AS owner, node, role FROM bearings", "owner, node"),
    "by_node": (
        """SELECT node AS owner, passage, max(role) AS role, min(sentence) AS sentence
        FROM bearings JOIN (SELECT number, passage FROM places) ON number = sentence
        GROUP BY node, passage""",
        "owner, passage",
    ),
}


def _write_lists(database: DuckDBPyConnection, query: str, order: str, stem: Path) -> None:
    """A NumPy file for each column. Its header is written last, when its length is known."""
    reader = database.sql(f"{query} ORDER BY {order}").to_arrow_reader(1 << 17)
    types = [pa.array([], field.type).to_numpy().dtype for field in reader.schema]
    with ExitStack() as stack:
        files = [
            stack.enter_context(Path(f"{stem}.{name}.npy").open("wb"))
            for name in reader.schema.names
        ]

        def write_headers(length: int) -> None:
            for file, type in zip(files, types, strict=True):
                file.seek(0)
                header = {"descr": type.str, "fortran_order": False, "shape": (length,)}
                np.lib.format.write_array_header_1_0(file, header)

        write_headers(length := 0)
        for batch in reader:
            length += batch.num_rows
            for file, column in zip(files, batch.columns, strict=True):
                file.write(column.to_numpy().data)
        write_headers(length)
