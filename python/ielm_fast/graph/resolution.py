"""Gives each name its node, out of core: DuckDB groups and sorts, and `identity` judges."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ielm_fast._core import COMMON_PIECES
from ielm_fast.entities import names
from ielm_fast.graph import identity
from ielm_fast.graph.identity import MAJORITY, WELL_KNOWN, Variant
from ielm_fast.graph.rows import Linking
from ielm_fast.io import sql
from ielm_fast.model import folder

_KEY, _TEXT = pa.uint64(), pa.string()
_MOST_ALIASES = 30

# A node joins another whose documents call it by that name, or that has its letters as initials.
_SHORT_FORMS = f"""
    WITH sized AS (
        SELECT node, any_value(judged.type) AS type, any_value(judged.label) AS label,
            any_value(initials) AS initials, bool_or(lone) AS lone, sum(documents) AS documents,
            bool_or(sense IS NOT NULL) AS topic, bool_or(born IS NOT NULL) AS dated
        FROM judged JOIN variants USING (key) GROUP BY node),
    short AS (
        SELECT *, replace(label, '.', '') AS form,
            regexp_full_match(form, '[A-Z&]{{2,}}') AS letters
        FROM sized WHERE NOT lone AND NOT topic AND NOT dated),
    claimed AS (
        SELECT node, form, bool_or(attested) AS attested FROM (
            SELECT node, replace(alias, '.', '') AS form, true AS attested
            FROM other_names JOIN judged USING (key)
            UNION ALL SELECT node, initials, false FROM sized WHERE initials[2:] <> '')
        WHERE form IN (SELECT form FROM short) GROUP BY ALL),
    chosen AS (
        SELECT short.node, holder.node AS joins, holder.documents AS known,
            CASE WHEN NOT attested THEN 4 * holder.documents >= short.documents
                    AND (holder.documents >= {WELL_KNOWN} OR holder.type = 'LOC')
                WHEN letters THEN 20 * holder.documents >= short.documents
                WHEN holder.type = 'LOC' OR holder.type <> short.type THEN false
                WHEN holder.label ^@ (short.label || ' of ') THEN false
                WHEN holder.type = 'ORG' AND holder.label ^@ (short.label || ' ')
                    THEN 4 * holder.documents >= short.documents
                ELSE holder.topic AND contains(short.label, ' ') END AS fits
        FROM claimed JOIN short USING (form) JOIN sized AS holder ON holder.node = claimed.node
        WHERE short.node <> holder.node
            AND (holder.type = short.type OR (attested AND letters AND holder.type <> 'PER'))
        QUALIFY fits AND known >= {MAJORITY} * sum(known) OVER (PARTITION BY short.node))
    SELECT node, joins FROM chosen WHERE joins NOT IN (SELECT node FROM chosen)"""


def resolve(database: DuckDBPyConnection, scratch: Path) -> None:
    """From the views `entities` and `links`, makes `renamed(key, node)` and `named`, the nodes."""
    unlinked = "entities ANTI JOIN links USING (document, key) WHERE kind = 'name'"
    marks = ", ".join(f"any_value({name}) AS {name}" for name in Variant._fields[1:-1])
    database.execute(f"""
        CREATE TABLE variants AS SELECT key, {marks}, count(*) AS documents,
            sum(mentions)::BIGINT AS mentions, sum(edges)::BIGINT AS edges
        FROM {unlinked} GROUP BY key;
        CREATE TABLE other_names AS SELECT key, alias, count(*) AS uses
        FROM (SELECT key, unnest(aliases) AS alias FROM {unlinked}) GROUP BY ALL""")
    given: set[str] = set()
    schema = pa.schema({"key": _KEY, "block": _TEXT})
    sql.store(database, "blocks", _blocks(database, given), schema, scratch)
    schema = pa.schema(
        dict(key=_KEY, node=_KEY, label=_TEXT, type=_TEXT, initials=_TEXT, lone=pa.bool_())  # noqa: C408
    )
    sql.store(database, "judged", _judged(database, given), schema, scratch)
    database.execute(f"""
        CREATE TABLE shortened AS {_SHORT_FORMS};
        CREATE TABLE renamed AS
        SELECT key, coalesce(joins, node) AS node FROM judged LEFT JOIN shortened USING (node);
        CREATE TABLE heads AS
        SELECT node, min(label) AS label, min(type) AS type, NULL::VARCHAR AS kb_id
        FROM judged ANTI JOIN shortened USING (node) GROUP BY node
        UNION ALL
        SELECT node, mode(label ORDER BY label), mode(type ORDER BY type), any_value(kb_id)
        FROM links GROUP BY node;
        CREATE VIEW linked AS
        SELECT node, entities.* FROM entities JOIN links USING (document, key);
        CREATE TABLE named AS
        SELECT node, label, type, 'name' AS kind, coalesce(aliases, []) AS aliases, mentions,
            documents, kb_id, NULL::DOUBLE AS value, NULL::VARCHAR AS unit, edges
        FROM heads JOIN (
            SELECT node, sum(mentions)::BIGINT AS mentions, sum(documents)::BIGINT AS documents,
                sum(edges)::BIGINT AS edges
            FROM (SELECT node, mentions, documents, edges FROM variants JOIN renamed USING (key)
                UNION ALL SELECT node, mentions, 1, edges FROM linked)
            GROUP BY node) USING (node)
        LEFT JOIN (
            SELECT node, list_transform(
                list_sort(list({{'rank': -uses, 'alias': alias}}))[:{_MOST_ALIASES}],
                lambda entry: entry.alias) AS aliases
            FROM (
                SELECT node, alias, sum(uses)::BIGINT AS uses FROM (
                    SELECT node, alias, uses FROM other_names JOIN renamed USING (key)
                    UNION ALL SELECT node, label, documents FROM variants JOIN renamed USING (key)
                    UNION ALL SELECT node, unnest([label] || aliases), 1 FROM linked)
                JOIN heads USING (node) WHERE alias <> heads.label GROUP BY node, alias)
            GROUP BY node) USING (node);
        DROP TABLE variants; DROP TABLE other_names; DROP TABLE heads""")


def _blocks(database: DuckDBPyConnection, given: set[str]) -> Iterator[tuple[int, str]]:
    """Also gathers the given names that the corpus has."""
    for key, label, type in sql.rows(database, "SELECT key, label, type FROM variants"):
        name = names.parse(label, type)
        if type == "PER" and len(name.words) > 1:
            given.add(name.words[0])
        yield key, identity.block_of(name)


@cache
def _common_words() -> list[str]:
    return folder.read_lexicon(folder.SHIPPED).pieces[:COMMON_PIECES]


def _judged(database: DuckDBPyConnection, given: set[str]) -> Iterator[tuple[Any, ...]]:
    given.update(_common_words())
    query = f"""SELECT block, {", ".join(Variant._fields)}
        FROM variants JOIN blocks USING (key) ORDER BY block, key"""
    for _, block in groupby(sql.rows(database, query), itemgetter(0)):
        for entity in identity.resolve([Variant(*row[1:]) for row in block], given):
            node, type = entity.id, entity.type
            label = entity.label(type)
            initials = names.acronym(label) if type != "PER" and " " in label else ""
            lone = type == "PER" and names.parse(label, type).lone
            for variant in entity.variants:
                yield variant.key, node, label, type, initials, lone


def link(database: DuckDBPyConnection, linking: Linking | None, scratch: Path) -> None:
    """Defines `decided`: the names of each document that a knowledge base has."""
    schema = pa.schema(dict(document=_KEY, key=_KEY, kb_id=_TEXT, label=_TEXT, type=_TEXT))  # noqa: C408
    sql.store(database, "decided", _links(database, linking) if linking else (), schema, scratch)


def _links(database: DuckDBPyConnection, linking: Linking) -> Iterator[tuple[Any, ...]]:
    query = """
        SELECT document, sentence, list_transform(
            list_filter(entities, lambda e: e.kind = 'name'),
            lambda e: row(e.key, [e.label] || e.aliases, e.type, e.within, e.sense))
        FROM sentences"""
    for document, own in groupby(sql.rows(database, query), itemgetter(0)):
        sentences = list(own)
        text, start = " ".join(sentence for _, sentence, _ in sentences), 0
        for _, sentence, entities in sentences:
            for key, written, type, within, sense in entities:
                at = start + max(0, *(sentence.find(name) for name in written))
                # "Lind" in a text about Jon Lind is not the Mara Lind of the knowledge base.
                if type == "PER" and " " in written[0]:
                    written = [name for name in written if " " in name]
                marked = [f"{written[0]}, {within}"] * bool(within)
                marked += [f"{written[0]} ({sense})"] * bool(sense)
                if found := linking([*marked, *written], type, text, at):
                    yield document, key, found.id, found.label, found.type or type
            start += len(sentence) + 1
