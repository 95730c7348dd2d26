"""Answers questions from an index."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ielm_fast.errors import SettingsError, UnknownNameError
from ielm_fast.graph import paths, search
from ielm_fast.graph.answers import Citation, Edge, Node, Passage, Profile
from ielm_fast.graph.index import CONCEPT, NAME, Index, Numbers
from ielm_fast.graph.terms import name_key

_CANDIDATES = 8
_DOMINANCE = 4  # a shared name means the node with this many times the mentions of all the others


def show(index: Index, name: str, limit: int) -> Profile:
    _check("limit", limit)
    number, ends = find(index, name), index.ends
    own = ends.of(number)
    # Facts of named things and values say more than those of concepts.
    vague = index.kinds[ends["other"][own]] == CONCEPT
    chosen = np.lexsort((-ends["confidence"][own], vague))[:limit]
    cited = index.by_node["sentence"][index.by_node.of(number)][: 0 if len(chosen) else limit]
    return Profile(
        _nodes(index, [number])[0],
        _edges(index, np.sort(ends["edge"][own][chosen])),
        len(vague),
        [Citation(**row) for row in index.sentences.take(cited)],
    )


def path(
    index: Index, start: str, end: str, hops: int, limit: int, hedged: bool
) -> list[list[Edge]]:
    _check("limit", limit)
    _check("hops", hops, paths.MOST_HOPS)
    first, last = find(index, start), find(index, end)
    if first == last:
        raise SettingsError(f"{start!r} and {end!r} are one entity")
    return [_edges(index, chain) for chain in paths.chains(index, first, last, hops, limit, hedged)]


def passages(index: Index, question: str, documents: int) -> list[Passage]:
    _check("the number of documents", documents)
    found = []
    for passage, score, via in search.rank(index, question, documents):
        rows = index.sentences.take(index.sentences_of(passage))
        place = {name: value for name, value in rows[0].items() if name != "sentence"}
        label = None if via is None else _nodes(index, [via])[0].label
        sentences = [row["sentence"] for row in rows]
        found.append(Passage(**place, sentences=sentences, score=min(score, 1.0), via=label))
    return found


def _check(name: str, value: int, most: float = float("inf")) -> None:
    if not 1 <= value <= most:
        bound = "1 or more" if most == float("inf") else f"from 1 to {most}"
        raise SettingsError(f"{name} must be {bound}, not {value}")


def find(index: Index, name: str) -> int:
    """The node with this id or name. In doubt, raises with the nearest."""
    if re.fullmatch("[0-9a-f]{16}", name) and (found := index.nodes.find(name)):
        return found[0]
    numbers = index.named(name_key(name))
    nodes = dict(zip(numbers, _nodes(index, numbers), strict=True))
    # "Apple" is the name and "apple" the concept, where the graph has both.
    wanted = CONCEPT if name.islower() else NAME
    fitting = [number for number in numbers if index.kinds[number] == wanted] or numbers
    mentions = [nodes[number].mentions for number in fitting]
    if fitting and mentions[0] >= _DOMINANCE * sum(mentions[1:]):
        return fitting[0]
    cause = f"{name!r} may be several entities" if fitting else f"the graph has no {name!r}"
    nearest = (fitting or _nearest(index, name_key(name)))[:_CANDIDATES]
    candidates = _nodes(index, nearest)
    listed = []
    for number, node in zip(nearest, candidates, strict=True):
        cited = index.sentences.take(index.by_node["sentence"][index.by_node.of(number)][:1])
        where = "".join(f" in {Citation(**row).place}" for row in cited)
        listed.append(f"{node}{where}, id {node.id}" if fitting else str(node))
    advice = "give one of these ids" if fitting else "the nearest are"
    raise UnknownNameError(
        f"{cause}; {advice}: {'; '.join(listed)}" if listed else cause, candidates
    )


def _nearest(index: Index, key: str) -> list[int]:
    """Names that hold these words, or are spelled much like them."""
    import duckdb

    with duckdb.connect() as database:
        database.register("names", index.names.table)
        query = """
            SELECT node, max(jaro_winkler_similarity(key, $key) + 0.9 * contains(
                ' ' || key || ' ', ' ' || $key || ' ')::INTEGER) AS likeness
            FROM names GROUP BY node HAVING likeness > 0.75
            ORDER BY likeness DESC, node LIMIT 200"""
        likeness = dict(database.execute(query, {"key": key[:200]}).fetchall())
    nodes = dict(zip(likeness, _nodes(index, list(likeness)), strict=True))
    return sorted(nodes, key=lambda n: -min(likeness[n], 1) - 0.01 * np.log1p(nodes[n].mentions))


def _nodes(index: Index, numbers: Sequence[int]) -> list[Node]:
    return [Node(**row) for row in index.nodes.take(numbers)]


def _edges(index: Index, numbers: Sequence[int] | Numbers) -> list[Edge]:
    rows = index.edges.take(numbers)
    found: list[dict[str, Any]] = index.sentences.take([row["sentence"] for row in rows])
    starts, ends = (
        index.nodes.take([row[slot] for row in rows], ["id", "label"])
        for slot in ("subject", "object")
    )
    return [
        Edge(
            **row | cited | {"subject": start["label"], "object": end["label"]},
            subject_id=start["id"],
            object_id=end["id"],
        )
        for row, cited, start, end in zip(rows, found, starts, ends, strict=True)
    ]
