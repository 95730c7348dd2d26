"""Reduces stored sentences to the views `nodes` and `edges`, which writers and queries read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.entities.sentence_rows import EdgeRow
from ielm_fast.graph import claims, doubts, regions, resolution
from ielm_fast.graph.rows import KEPT, Stored, edge_column
from ielm_fast.io import sql
from ielm_fast.io.export import Reduction, Removed, exporting
from ielm_fast.io.export.merging import merge
from ielm_fast.io.export.reduction import filters

STATUS = (
    "CASE WHEN negated THEN 'negated' WHEN modality <> 'asserted' THEN modality "
    "WHEN attribution IS NOT NULL THEN 'reported' ELSE 'asserted' END"
)
_EQUAL = "subject, lower(relation), object, negated, modality, attribution, time, qualifiers"
_PLACE = "doc_id, source, page, sentence_index, sentence, sentence_start"
_MOST_SORTED = 500_000  # edges; more come in the order that is quickest
_WHOLE = Reduction()


def export(stored: Stored, target: Path, format: str, reduction: Reduction = _WHOLE) -> Removed:
    with exporting(target, format, stored.remote) as (database, scratch):
        return _define(database, stored, scratch, reduction)


@contextmanager
def opened(stored: Stored, near: Path | None = None) -> Iterator[tuple[DuckDBPyConnection, Path]]:
    """A database with the views, and its scratch folder."""
    with sql.database("making the graph", near, gigabytes=1) as (database, scratch):
        if stored.remote:
            database.register_filesystem(stored.remote)
        _define(database, stored, scratch, _WHOLE)
        yield database, scratch


def _define(
    database: DuckDBPyConnection, stored: Stored, scratch: Path, reduction: Reduction
) -> Removed:
    """Also defines `all_nodes` and `all_edges`, which are unfiltered and have numbers as ids."""
    _read(database, stored, scratch)
    resolution.resolve(database, scratch)
    # The planner cannot see how many rows a list unfolds to. Each join has its small side second.
    database.execute("SET disabled_optimizers = 'join_order, build_side_probe_side'")
    database.execute(f"""
        CREATE VIEW all_edges AS SELECT local_edges.* EXCLUDE document
            REPLACE ({node_of("subject")} AS subject, {node_of("object")} AS object)
        FROM local_edges {joins("local_edges", "subject")} {joins("local_edges", "object")};
        CREATE VIEW all_nodes AS FROM named UNION ALL BY NAME {_unnamed(database)}""")
    removed = Removed(sql.count(database, "local_edges"))
    where = filters(database, "local_edges", reduction, removed)
    edges, used = f"all_edges {where}", "edges > 0"
    if removed.written < removed.read:
        used = f"node IN (SELECT unnest([subject, object]) FROM {edges})"
    if reduction.merge and removed.written:
        options = "FORMAT parquet, COMPRESSION lz4, ROW_GROUP_SIZE 30000, FILE_SIZE_BYTES '100MB'"
        paths = sorted(
            map(str, sql.copy(database, f"FROM {edges}", options, scratch / "e").iterdir())
        )
        identity = f"md5_number(to_json(row({_EQUAL}))::VARCHAR)"
        edges = merge(database, paths, "", "NULL AS _nothing", identity, scratch)
        removed.by["merging"] = removed.written - sql.count(database, edges)
    few = removed.written <= _MOST_SORTED
    order = """source, doc_id, sentence_start, hash(sentence), object_spans[1][1],
        subject_spans[1][1], relation, subject, object, status, time, confidence"""
    database.execute(f"""
        SET preserve_insertion_order = {few};
        CREATE VIEW edges AS
        SELECT {as_id("subject")} AS subject, relation, {as_id("object")} AS object,
            {STATUS} AS status, * EXCLUDE (subject, relation, object)
        FROM {edges} {f"ORDER BY {order}" * few};
        CREATE VIEW nodes AS SELECT {as_id("node")} AS id, * EXCLUDE (node, edges)
        FROM all_nodes WHERE {used} {"ORDER BY label, node" * few}""")
    return removed


def prepare() -> None:
    """Loads what resolving names needs, which any thread may do beforehand."""
    regions.regions()
    doubts.vocabulary()


def as_id(number: str) -> str:
    return f"lpad(lower(hex({number})), 16, '0')"


def joins(view: str, key: str) -> str:
    """What a query joins to `view`, so that `node_of` can turn its column of keys into nodes."""
    return (
        f"LEFT JOIN renamed AS _{key} ON _{key}.key = {view}.{key} "
        f"LEFT JOIN (SELECT document, key, node FROM links) AS _{key}_link "
        f"ON _{key}_link.key = {view}.{key} AND _{key}_link.document = {view}.document"
    )


def node_of(key: str) -> str:
    return f"coalesce(_{key}_link.node, _{key}.node, {key})"


def _read_sentences(database: DuckDBPyConnection, stored: Stored) -> None:
    """Defines `sentences`, and `repeated`, the documents that are there more than once."""
    repeated = """CREATE OR REPLACE TABLE repeated AS
        SELECT document, min(doc_id) AS first, max(doc_id) AS last FROM sentences
        GROUP BY document HAVING count(*) > max(sentence_index) - min(sentence_index) + 1"""
    files = sql.parquet_files(stored.sentences)
    database.execute(f"CREATE VIEW sentences AS FROM {files}; {repeated}")
    if not sql.count(database, "repeated WHERE first <> last"):
        return

    # A moved file keeps its keys, and a copy under its old name gets the same ones.
    def salted(column: str, *keys: str) -> str:
        changes = ", ".join(f"{key} := xor(x.{key}, x.{key} % 2 * _salt)" for key in keys)
        return f"list_transform({column}, lambda x: struct_update(x, {changes})) AS {column}"

    database.execute(f"""
        CREATE TABLE copied AS SELECT document, first AS _first FROM repeated;
        CREATE OR REPLACE VIEW sentences AS
        SELECT * EXCLUDE (_first, _salt) REPLACE (
            xor(document, _salt) AS document, {salted("entities", "key")},
            {salted("mentions", "key")}, {salted("edges", "subject", "object")})
        FROM (SELECT *, CASE WHEN doc_id <> _first THEN md5_number_lower(doc_id) ELSE 0 END AS _salt
            FROM {files} LEFT JOIN copied USING (document));
        {repeated}""")


def _read(database: DuckDBPyConnection, stored: Stored, scratch: Path) -> None:
    """Defines `sentences`, and what each document says by itself."""
    _read_sentences(database, stored)
    database.execute(
        "CREATE VIEW mentioned AS SELECT document, unnest(entities, max_depth := 2) FROM sentences"
    )
    resolution.link(database, stored.link, scratch)
    decided = "FROM decided"
    if stored.results:
        claims.define(database, stored.results)
        decided += " UNION ALL FROM stated ANTI JOIN decided USING (document, key)"
    else:
        kept = "".join(
            f", {sql.name(name)} AS {sql.name(edge_column(name.removeprefix(KEPT)))}"
            for name in sql.columns(database, "sentences")
            if name.startswith(KEPT)
        )
        own = [f"_edge.{field.name}" for field in fields(EdgeRow)]
        database.execute(f"""
            CREATE VIEW entities AS FROM mentioned;
            CREATE VIEW local_edges AS
            SELECT document, {", ".join(own[:-3])}, {_PLACE}, {", ".join(own[-3:])}{kept}
            FROM (SELECT *, unnest(edges) AS _edge FROM sentences)""")
    database.execute(f"""
        CREATE TABLE links AS SELECT DISTINCT ON (document, key) *,
            md5_number_lower('kb ' || kb_id) AS node FROM ({decided})""")


def _unnamed(database: DuckDBPyConnection) -> str:
    """Concepts are summed over their documents, and all else is one document's already."""
    others = "entities ANTI JOIN links USING (document, key) WHERE"
    columns = (
        "key AS node, label, type, kind, coalesce(aliases, []) AS aliases, mentions, "
        f"1::BIGINT AS documents, value, unit, edges FROM {others} kind IN ('local', 'value')"
    )
    if sql.count(database, "repeated"):
        twice = "document IN (SELECT document FROM repeated)"
        own = f"""SELECT {columns} AND NOT {twice}
            UNION ALL BY NAME SELECT DISTINCT {columns} AND {twice}"""
    else:
        own = f"SELECT {columns}"
    return f"""
        SELECT key AS node, min(label) AS label, 'CONCEPT' AS type, 'concept' AS kind,
            []::VARCHAR[] AS aliases, sum(mentions)::BIGINT AS mentions, count(*) AS documents,
            sum(edges)::BIGINT AS edges
        FROM {others} kind = 'concept' GROUP BY key
        UNION ALL BY NAME {own}"""
