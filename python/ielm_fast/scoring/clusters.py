"""Measures of how well two clusterings agree. Each gives precision, recall and F1."""

from collections import Counter
from collections.abc import Hashable, Mapping
from math import comb
from typing import Any

from ielm_fast.scoring.overlap import measures

Clustering = Mapping[Any, Hashable]
"""Each mention's cluster."""


def _shared(gold: Clustering, system: Clustering) -> Counter[tuple[Hashable, Hashable]]:
    return Counter((gold[mention], system[mention]) for mention in gold if mention in system)


def _best_pairing(weights: Mapping[tuple[Hashable, Hashable], float]) -> float:
    """The most weight that a one-to-one pairing holds. Only pairs that overlap are stored."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not weights:
        return 0
    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, int] = {}
    cells = [
        (weight + 1, rows.setdefault(one, len(rows)), columns.setdefault(other, len(columns)))
        for (one, other), weight in weights.items()
    ]
    cells += [(1, row, len(columns) + row) for row in rows.values()]  # each may stay unpaired
    values, *places = zip(*cells, strict=True)
    matrix = csr_array((values, tuple(places)), dtype=float)
    return float(matrix[min_weight_full_bipartite_matching(matrix, maximize=True)].sum()) - len(
        rows
    )


def mention_ceaf(gold: Clustering, system: Clustering) -> dict[str, float]:
    total = _best_pairing(_shared(gold, system))
    return measures(total, len(system), total, len(gold))


def entity_ceaf(gold: Clustering, system: Clustering) -> dict[str, float]:
    wanted, given = Counter(gold.values()), Counter(system.values())
    dice = {(a, b): 2 * n / (wanted[a] + given[b]) for (a, b), n in _shared(gold, system).items()}
    total = _best_pairing(dice)
    return measures(total, len(given), total, len(wanted))


def b_cubed(gold: Clustering, system: Clustering) -> dict[str, float]:
    wanted, given, shared = Counter(gold.values()), Counter(system.values()), _shared(gold, system)
    precision = sum(n * n / given[other] for (_, other), n in shared.items())
    recall = sum(n * n / wanted[one] for (one, _), n in shared.items())
    return measures(precision, len(system), recall, len(gold))


def muc(gold: Clustering, system: Clustering) -> dict[str, float]:
    links = sum(n - 1 for n in _shared(gold, system).values())
    given, wanted = (len(one) - len(set(one.values())) for one in (system, gold))
    return measures(links, given, links, wanted)


def pairwise(gold: Clustering, system: Clustering) -> dict[str, float]:
    counts = (_shared(gold, system), Counter(system.values()), Counter(gold.values()))
    both, given, wanted = (sum(comb(n, 2) for n in sizes.values()) for sizes in counts)
    return measures(both, given, both, wanted)
