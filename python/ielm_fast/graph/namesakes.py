"""Parts the documents that share a doubtful name and nothing else.

"The High Court" and "Salem" are many things, and most texts give no mark to tell them apart. But
documents that mean the same one nearly always have another name in common.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from ielm_fast.graph.doubts import Doubt
from ielm_fast.graph.identity import digest
from ielm_fast.io import sql
from ielm_fast.runtime.columns import Unsigned

MOST_DOCUMENTS = 30  # a name in more is well known, and its documents would all hang together
_MOST_NEIGHBOURS = 200  # of a long document's names, the most mentioned


class _Rule(NamedTuple):
    rare: int  # a neighbour tells something if no more documents than this have it,
    share: float  # or no more than this share of all
    names: int  # a document with fewer shares none by chance, and counts as agreeing
    known: int  # where so many documents hang together, the name means their thing everywhere


_RULES = {
    Doubt.TOWN: _Rule(20, 0.05, 10, 4),
    Doubt.NAMESAKE: _Rule(20, 0.03, 10, 4),
    Doubt.DESCRIPTION: _Rule(8, 0.004, 6, 10),
    Doubt.ORGAN: _Rule(5, 0.002, 0, 10),
}

# A row for each neighbour, since DuckDB cannot spill the lists that an aggregate makes.
_NEIGHBOURS = f"""
    WITH borne AS MATERIALIZED (
        SELECT node, document, sum(mentions) AS mentions FROM uses JOIN renamed USING (key)
        GROUP BY ALL),
    shared AS MATERIALIZED (
        SELECT node, count(*) AS documents FROM borne GROUP BY node HAVING documents > 1),
    asked AS MATERIALIZED (
        SELECT node, document, doubt FROM borne JOIN (
            SELECT DISTINCT node, doubt FROM judged JOIN shared USING (node)
            WHERE doubt > 0 AND documents <= {MOST_DOCUMENTS}) USING (node)),
    near AS MATERIALIZED (
        FROM (FROM borne SEMI JOIN asked USING (document)) LEFT JOIN shared USING (node)),
    sized AS (
        SELECT document, count(*) AS size,
            bool_or(mentions > 1 AND node IN (SELECT node FROM judged WHERE state)) AS regional
        FROM near GROUP BY document),
    neighbours AS (
        SELECT document, node AS neighbour, documents,
            node IN (SELECT node FROM judged WHERE doubt >= {Doubt.DESCRIPTION}) AS vague
        FROM near WHERE documents IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY document ORDER BY mentions DESC, node)
            <= {_MOST_NEIGHBOURS})
    SELECT node, doubt, document, size, regional, neighbour, documents, vague
    FROM asked JOIN sized USING (document) JOIN neighbours USING (document) ORDER BY node"""


@dataclass
class Parted:
    """A document whose name of a node is that of another thing, and the other's node."""

    node: Unsigned
    document: Unsigned
    other: Unsigned


def parted(database: DuckDBPyConnection) -> Iterator[Parted]:
    """From the tables `uses`, `renamed` and `judged`. The largest circle keeps its node."""
    total = sql.count(database, "(SELECT DISTINCT document FROM uses)")
    for (node, doubt), rows in groupby(sql.rows(database, _NEIGHBOURS), itemgetter(0, 1)):
        rule, telling = _RULES[doubt], set()
        rare = max(rule.rare, rule.share * total)
        neighbours: dict[Unsigned, set[int]] = {}
        for _, _, document, size, regional, neighbour, count, vague in rows:
            own = neighbours.setdefault(document, set())
            # Two texts that have a "High Court" may well each have a "Parliament" too.
            if count <= rare and neighbour != node and not (vague and doubt >= Doubt.DESCRIPTION):
                own.add(neighbour)
            if size > rule.names and (regional or doubt != Doubt.TOWN):
                telling.add(document)
        circles = _circles(neighbours) if telling else []
        if not circles or max(map(len, circles)) >= rule.known:
            continue
        apart = [circle for circle in circles if not telling.isdisjoint(circle)]
        apart.sort(key=lambda circle: (-len(circle), min(circle)))
        # A town in a text that dwells on no state is the one that everybody knows.
        famous = doubt == Doubt.TOWN and len(apart) < len(circles)
        for circle in apart[not famous :]:
            other = digest(f"{node}@{min(circle)}")
            yield from (Parted(node, document, other) for document in circle)


def _circles(neighbours: Mapping[Unsigned, set[int]]) -> list[list[Unsigned]]:
    """The documents that a chain of shared neighbours joins."""
    circles: list[list[Unsigned]] = []
    for document, own in neighbours.items():
        joined = [c for c in circles if any(not own.isdisjoint(neighbours[other]) for other in c)]
        circles = [circle for circle in circles if circle not in joined]
        circles.append([document, *chain.from_iterable(joined)])
    return circles
