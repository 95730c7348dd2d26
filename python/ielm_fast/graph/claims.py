"""Makes edges of schema facts and of `paper` triples. Each end is the entity mentioned there."""

from collections.abc import Container, Sequence
from dataclasses import fields

from duckdb import DuckDBPyConnection

from ielm_fast.graph.rows import edge_column
from ielm_fast.io import sql
from ielm_fast.io.export.reduction import claim_of
from ielm_fast.io.formats import RECORD
from ielm_fast.records import CAPITAL_NAMES, POINTING, Triple

_SLOTS = ("subject", "object")
# The nodes at an edge's ends say all that these do.
_OF_NODES = [f"{slot}_{part}" for slot in _SLOTS for part in ("id", "type", "value", "unit")]
_VALUES = ("DATE", "TIME", "NUM", "MONEY", "QUANTITY")


def define(database: DuckDBPyConnection, paths: Sequence[str]) -> None:
    """From the views `sentences` and `mentioned`, makes `local_edges`, `entities` and `stated`."""
    database.execute(f"CREATE VIEW claims AS FROM {sql.parquet_files(paths)}")
    columns = sql.columns(database, "claims")
    claim = claim_of(columns)
    known = {field.name for field in fields(Triple)} | {"predicate", "time", RECORD, *_OF_NODES}
    others = "".join(
        f", {sql.name(name)} AS {sql.name(edge_column(name))}"
        for name in columns
        if name not in known
    )
    ends = ", ".join(_end(slot, columns) for slot in _SLOTS)
    database.execute(f"""
        CREATE TABLE placed AS
        SELECT claims.*, {"" if "page" in columns else "own.page, "}
            coalesce(own.document, md5_number_lower(claims.doc_id)) AS _document, {ends}
        FROM claims LEFT JOIN (
            SELECT DISTINCT ON (source, doc_id, sentence_index, _digest) source AS _source,
                doc_id AS _id, sentence_index AS _index, hash(sentence) AS _digest, document, page,
                mentions AS _mentions
            FROM sentences ORDER BY document) AS own
        ON claims.source IS NOT DISTINCT FROM _source AND claims.doc_id = _id
            AND claims.sentence_index = _index AND hash(claims.sentence) = _digest;
        CREATE VIEW local_edges AS
        SELECT _document AS document, _subject.key AS subject, {claim["_relation"]} AS relation,
            _object.key AS object, {claim["_negated"]} AS negated,
            {claim["_modality"]} AS modality, attribution, {claim["_time"]} AS time,
            CASE WHEN _object.type = 'DATE' THEN _object.label END AS object_date,
            {claim["_qualifiers"]} AS qualifiers, confidence, doc_id, source, page, sentence_index,
            sentence, sentence_start, subject_spans,
            {"relation_spans" if "relation_spans" in columns else "[]::BIGINT[][]"}
                AS relation_spans, object_spans{others}
        FROM placed;
        CREATE VIEW ends AS
        SELECT _document AS document, unnest([_subject, _object], max_depth := 2) FROM placed;
        CREATE VIEW entities AS
        SELECT mentioned.* REPLACE (coalesce(used, 0) AS edges) FROM mentioned
        LEFT JOIN (SELECT document, key, count(*) AS used FROM ends GROUP BY ALL)
            USING (document, key)
        UNION ALL BY NAME
        SELECT document, key, min(label) AS label, min(type) AS type, min(kind) AS kind,
            list_sort(list(DISTINCT written) FILTER (kind = 'value' AND written <> label))
                AS aliases, count(*) AS mentions, count(*) AS edges, false AS firm,
            min(value) AS value, min(unit) AS unit
        FROM ends WHERE NOT found GROUP BY document, key;
        CREATE VIEW stated AS
        SELECT document, key, min(kb_id) AS kb_id, min(label) AS label, min(type) AS type
        FROM ends WHERE kb_id IS NOT NULL GROUP BY document, key""")


def _end(slot: str, columns: Container[str]) -> str:
    """The mention that ends where the slot does, or else an entity made of the slot's text."""

    def own(part: str) -> str:
        return f"{slot}_{part}" if f"{slot}_{part}" in columns else "NULL::VARCHAR"

    text, end = f"coalesce({own('resolved')}, {slot})", f"{slot}_spans[-1][2]"
    bare = f"regexp_replace({text}, '^(?i:the|an?) ', '')"
    kind = f"""CASE
        WHEN {own("type")} IN {_VALUES} OR regexp_matches({bare}, '^[-$€£]?[0-9][0-9.,]*%?$')
            THEN 'value'
        WHEN regexp_matches({text}, {sql.literal(f"(?i){POINTING}")})
            AND {text} NOT IN {CAPITAL_NAMES} THEN 'local'
        WHEN {own("id")} IS NOT NULL OR regexp_matches({bare}, '^\\p{{Lu}}(.* \\p{{Lu}})?\\S*$')
            THEN 'name'
        WHEN regexp_matches({text}, '^(?i:the) ') THEN 'local' ELSE 'concept' END"""
    label = f"""CASE _{slot}_kind WHEN 'local' THEN lower({text}[1]) || {text}[2:]
        WHEN 'value' THEN coalesce(
            CASE WHEN {own("type")} = 'DATE' THEN {own("value")}::VARCHAR END, {text})
        ELSE {bare} END"""
    type = f"""coalesce({own("type")},
        CASE _{slot}_kind WHEN 'name' THEN 'MISC' WHEN 'value' THEN 'NUM' ELSE 'CONCEPT' END)"""
    # In "Ada is a Danish painter" the phrase stands for Ada, and neither of its words does.
    place = f"""{own("type")} = 'LOC' AND {own("resolved")} IS NOT NULL
        AND regexp_matches({slot}, '^\\p{{Lu}}')
        AND NOT regexp_matches({slot}, '^(It|Its|The .*)$')"""
    mention = f"""CASE WHEN {own("type")} IS NULL
        THEN list_filter(_mentions, lambda m: m.start < {end} AND {end} <= m."end")[1].key
        WHEN {own("type")} NOT IN {(*_VALUES, "TITLE")} AND NOT ({place})
        THEN list_filter(_mentions, lambda m: m."end" = {end})[1].key END"""
    scope = f"CASE WHEN _{slot}_kind IN ('local', 'value') THEN _document END"
    return f"""{kind} AS _{slot}_kind, {label} AS _{slot}_label, {type} AS _{slot}_type,
        {mention} AS _{slot}_mention, {{
            'key': coalesce(_{slot}_mention,
                md5_number_lower(concat_ws(' ', _{slot}_type, {scope}, _{slot}_label))),
            'found': _{slot}_mention IS NOT NULL, 'kind': _{slot}_kind, 'label': _{slot}_label,
            'type': _{slot}_type, 'written': {text}, 'kb_id': {own("id")}, 'unit': {own("unit")},
            'value': CASE WHEN _{slot}_type <> 'DATE' THEN try_cast({own("value")} AS DOUBLE) END
        }} AS _{slot}"""
