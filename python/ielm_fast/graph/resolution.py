"""Gives each name its node, out of core: DuckDB groups and sorts, and `identity` judges."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast._core import COMMON_PIECES
from ielm_fast.entities import names
from ielm_fast.graph import doubts, identity, namesakes
from ielm_fast.graph.identity import MAJORITY, WELL_KNOWN, Variant
from ielm_fast.graph.regions import are_apart, region_of
from ielm_fast.graph.rows import Linking
from ielm_fast.io import sql
from ielm_fast.runtime.columns import Unsigned

_MOST_ALIASES = 30
_OF_A_PEOPLE = ("an", "ish", "ese", "ic", "ch", "et")  # the tagger also has "West" and "Red"
_SETTLED = ("US", "CA", "AU", "NZ")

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
            FROM (SELECT key, unnest(aliases) AS alias FROM uses) JOIN judged USING (key)
            UNION ALL SELECT node, initials, false FROM sized WHERE initials[2:] <> '')
        WHERE form IN (SELECT form FROM short) GROUP BY ALL),
    chosen AS (
        SELECT short.node, holder.node AS joins, holder.documents AS known,
            CASE WHEN NOT attested THEN 4 * holder.documents >= short.documents
                WHEN letters THEN 20 * holder.documents >= short.documents
                    AND NOT holder.label ^@ short.label
                WHEN holder.type = 'LOC' OR holder.type <> short.type THEN false
                WHEN holder.label ^@ (short.label || ' of ') THEN false
                WHEN holder.type = 'ORG' AND holder.label ^@ (short.label || ' ')
                    THEN holder.documents >= short.documents
                        AND len(string_split(holder.label, ' ')) = 2
                ELSE holder.topic AND contains(short.label, ' ') END AS fits
        FROM claimed JOIN short USING (form) JOIN sized AS holder ON holder.node = claimed.node
        WHERE short.node <> holder.node
            AND (holder.type = short.type OR (attested AND letters AND holder.type <> 'PER'))
        QUALIFY fits AND known >= {MAJORITY} * sum(known) OVER (PARTITION BY short.node))
    SELECT node, joins FROM chosen WHERE joins NOT IN (SELECT node FROM chosen)"""


@dataclass(slots=True)
class _Blocked:
    key: Unsigned
    block: str


@dataclass(slots=True)
class _Judged:
    key: Unsigned
    node: Unsigned
    label: str
    type: str
    initials: str  # if it is so well known that they may stand for it
    lone: bool  # a surname or a common word, which is short for nothing in particular
    state: bool  # of a country where towns were named after others
    doubt: int


@dataclass(slots=True)
class _Linked:
    document: Unsigned
    key: Unsigned
    kb_id: str
    label: str
    type: str


def resolve(database: DuckDBPyConnection, scratch: Path) -> None:
    """From the view `entities` and the table `links`, makes `named`, the nodes of names.

    A name's node is that of `links(document, key)`, which grows, or else that of `renamed(key)`.
    """
    marks = Variant._fields[1:-1]
    database.execute(f"""
        CREATE TABLE all_uses AS
        SELECT document, key, {", ".join(marks)}, aliases, mentions, edges, node AS linked
        FROM entities LEFT JOIN (SELECT document, key, node FROM links) USING (document, key)
        WHERE kind = 'name' OR linked IS NOT NULL;
        CREATE VIEW uses AS FROM all_uses WHERE linked IS NULL;
        CREATE TABLE variants AS
        SELECT key, {", ".join(f"any_value({name}) AS {name}" for name in marks)},
            count(*) AS documents
        FROM uses GROUP BY key""")
    given: set[str] = set()
    peoples: set[str] = set()
    sql.store(database, "blocks", _blocks(database, given, peoples), _Blocked, scratch)
    sql.store(database, "judged", _judged(database, given, peoples), _Judged, scratch)
    database.execute(f"""
        CREATE TABLE shortened AS {_SHORT_FORMS};
        CREATE TABLE renamed AS
        SELECT key, coalesce(joins, node) AS node FROM judged LEFT JOIN shortened USING (node);
        CREATE TABLE heads AS
        SELECT node, min(label) AS label, min(type) AS type, NULL::VARCHAR AS kb_id
        FROM judged ANTI JOIN shortened USING (node) GROUP BY node
        UNION ALL
        SELECT node, mode(label ORDER BY label), mode(type ORDER BY type), any_value(kb_id)
        FROM links GROUP BY node""")
    sql.store(database, "parted", namesakes.parted(database), namesakes.Parted, scratch)
    database.execute(f"""
        INSERT INTO links BY NAME SELECT DISTINCT document, key, other AS node
        FROM uses JOIN renamed USING (key) JOIN parted USING (node, document);
        INSERT INTO heads
        SELECT DISTINCT other, label, type, kb_id FROM parted JOIN heads USING (node);
        CREATE VIEW placed_uses AS
        SELECT coalesce(links.node, renamed.node) AS node, all_uses.*
        FROM all_uses LEFT JOIN renamed USING (key) LEFT JOIN links USING (document, key);
        CREATE TABLE named AS
        SELECT node, label, type, 'name' AS kind, coalesce(aliases, []) AS aliases, mentions,
            documents, kb_id, NULL::DOUBLE AS value, NULL::VARCHAR AS unit, edges
        FROM heads JOIN (
            SELECT node, sum(mentions)::BIGINT AS mentions, count(*) AS documents,
                sum(edges)::BIGINT AS edges
            FROM placed_uses GROUP BY node) USING (node)
        LEFT JOIN (
            SELECT node, list_transform(
                list_sort(list({{'rank': -uses, 'alias': alias}}))[:{_MOST_ALIASES}],
                lambda entry: entry.alias) AS aliases
            FROM (
                SELECT node, alias, count(*) AS uses
                FROM (SELECT node, unnest([label] || aliases) AS alias FROM placed_uses)
                JOIN heads USING (node) WHERE alias <> heads.label GROUP BY node, alias)
            GROUP BY node) USING (node);
        DROP TABLE all_uses; DROP TABLE variants; DROP TABLE heads""")


def _blocks(database: DuckDBPyConnection, given: set[str], peoples: set[str]) -> Iterator[_Blocked]:
    """Also gathers the corpus's given names, and its words such as "Danish" and "Catholic"."""
    for key, label, type in sql.rows(database, "SELECT key, label, type FROM variants"):
        name = identity.name_of(label, type)
        if type == "PER" and len(name.words) > 1:
            given.add(name.words[0])
        if type == "NORP" and len(name.words) == 1 and name.words[0].endswith(_OF_A_PEOPLE):
            peoples.add(name.words[0])
        yield _Blocked(key, identity.block_of(name))


def _judged(database: DuckDBPyConnection, given: set[str], peoples: set[str]) -> Iterator[_Judged]:
    given.update(islice(doubts.vocabulary(), COMMON_PIECES))
    query = f"""SELECT block, {", ".join(Variant._fields)}
        FROM variants JOIN blocks USING (key) ORDER BY block, key"""
    for _, block in groupby(sql.rows(database, query), itemgetter(0)):
        for entity in identity.resolve([Variant(*row[1:]) for row in block], given):
            node, type = entity.id, entity.type
            label = entity.label(type)
            documents = entity.documents
            country, part = region_of(label) if type == "LOC" else (None, None)
            known, state = (
                documents >= WELL_KNOWN or (country and not part),
                bool(part) and country in _SETTLED,
            )
            initials = names.acronym(label) if type != "PER" and " " in label and known else ""
            lone = names.parse(label, type).lone or (label.istitle() and label.lower() in given)
            shared = 1 < documents <= namesakes.MOST_DOCUMENTS
            doubt = doubts.doubt_of(entity, label, type, peoples) if shared else 0
            for variant in entity.variants:
                yield _Judged(variant.key, node, label, type, initials, lone, state, doubt)


def link(database: DuckDBPyConnection, linking: Linking | None, scratch: Path) -> None:
    """Defines `decided`: the names of each document that a knowledge base has."""
    sql.store(database, "decided", _links(database, linking) if linking else (), _Linked, scratch)


def _links(database: DuckDBPyConnection, linking: Linking) -> Iterator[_Linked]:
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
                # "Lind" in a text about Jon Lind is not the Mara Lind of the knowledge base, nor is
                # the "Lincoln" of Lincoln High School the town.
                words = set(written[0].split())
                written = [name for name in written if not set(name.split()) < words]
                marked = [f"{written[0]}, {within}"] * bool(within)
                marked += [f"{written[0]} ({sense})"] * bool(sense)
                found = linking([*marked, *written], type, text, at)
                if found and not are_apart(within, found.label.partition(", ")[2]):
                    yield _Linked(document, key, found.id, found.label, found.type or type)
            start += len(sentence) + 1
