"""Writes the views `nodes` and `edges` as a page to explore."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.errors import InputError
from ielm_fast.io import sql, view
from ielm_fast.runtime.files import replacing

MOST_FACTS = 300_000  # a triple gives an edge for each of its arguments
_PLACE = "source, doc_id, sentence_index"


def html(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    if (count := sql.count(database, "edges")) > MOST_FACTS:
        raise InputError(
            f"a page holds {MOST_FACTS:,} facts at most, and there are {count:,}: raise the least "
            "confidence, or choose another format"
        )
    columns = sql.columns(database, "edges")
    _number(database, merged=columns.get("sources", "").endswith("[]"))
    label = "coalesce(predicate_label, relation)" if "predicate_label" in columns else "relation"
    spans = ", ".join(
        f"list_transform(flatten({slot}_spans), lambda offset_: offset_ - sentence_start)"
        for slot in ("subject", "relation", "object")
    )
    queries = {
        "entities": """
            SELECT json_array(id, label, type, kind, aliases, mentions, documents, kb_id)
            FROM page_nodes ORDER BY _number""",
        "documents": """
            SELECT DISTINCT ON (_document) json_array(source, doc_id, title)
            FROM page_sentences ORDER BY _document""",
        "sentences": """
            SELECT json_array(_document, sentence_index, page, sentence)
            FROM page_sentences ORDER BY _number""",
        "facts": f"""
            SELECT json_array(_subject._number, {label}, _object._number, round(confidence, 4),
                _place._number, {spans}, negated::INTEGER, nullif(modality, 'asserted'),
                attribution, time, list_transform(qualifiers, lambda q: q.text),
                nullif(relation, {label}), _others)
            FROM page_edges JOIN page_nodes AS _subject ON _subject.id = subject
            JOIN page_nodes AS _object ON _object.id = object
            JOIN (SELECT _key, _number FROM page_sentences) AS _place USING (_key)
            LEFT JOIN page_others USING (_edge)
            ORDER BY _place._number, subject_spans, object_spans, relation, _edge""",
    }
    tables = {name: (row for (row,) in sql.rows(database, q)) for name, q in queries.items()}
    with replacing(target) as file:
        view.write(tables, file)


def _number(database: DuckDBPyConnection, merged: bool) -> None:
    """Rows on the page refer to each other by number, so that each text stands there once."""
    key = f"md5_number(to_json(row({_PLACE}, sentence))::VARCHAR)"
    sources = "sources" if merged else "[]::STRUCT(source TEXT, doc_id TEXT, sentence_index INT8)[]"
    database.execute(f"""
        CREATE TABLE page_nodes AS
        SELECT *, row_number() OVER (ORDER BY label, id) - 1 AS _number FROM nodes;
        CREATE TABLE page_edges AS
        SELECT * EXCLUDE sentence, {key} AS _key, row_number() OVER () AS _edge FROM edges;
        CREATE TABLE page_cited AS
        SELECT DISTINCT _edge, {_cited("_source")} AS _cited
        FROM (SELECT _edge, {_cited("")} AS _own, unnest({sources}) AS _source FROM page_edges)
        WHERE _cited <> _own;
        CREATE TABLE page_sentences AS
        SELECT *, dense_rank() OVER (ORDER BY source, doc_id, title) - 1 AS _document,
            row_number() OVER (ORDER BY source, doc_id, title, sentence_index, _key) - 1 AS _number
        FROM (
            SELECT DISTINCT ON (_key) {_PLACE}, title, page, sentence, {key} AS _key,
                {_cited("")} AS _cited
            FROM sentences
            WHERE _key IN (SELECT _key FROM page_edges) OR _cited IN (SELECT _cited FROM page_cited)
            ORDER BY _key, title, page);
        CREATE TABLE page_others AS
        SELECT _edge, list_sort(list(_number)) AS _others
        FROM page_cited JOIN ( -- documents that share an id leave it unclear which one is meant
            FROM page_sentences QUALIFY count(*) OVER (PARTITION BY _cited) = 1) USING (_cited)
        GROUP BY _edge""")


def _cited(within: str) -> str:
    """A key for the place of a sentence, which is all that a merged fact keeps of its others."""
    parts = (f"{within}.{name}" if within else name for name in _PLACE.split(", "))
    return f"json_array({', '.join(parts)})::VARCHAR"
