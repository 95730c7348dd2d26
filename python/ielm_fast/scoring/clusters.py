"""Measures of how well two clusterings agree. Each gives precision, recall and F1."""

from collections import Counter
from collections.abc import Hashable, Mapping
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ielm_fast.scoring.overlap import measures

Clustering = Mapping[Any, Hashable]
"""Each mention's cluster."""


def _shared(gold: Clustering, system: Clustering) -> Counter[tuple[Hashable, Hashable]]:
    return Counter((gold[mention], system[mention]) for mention in gold if mention in system)


def _best_pairing(weights: Mapping[tuple[Hashable, Hashable], float]) -> float:
    """The most weight that a one-to-one pairing holds. Only pairs that overlap are stored."""
    numbers: list[dict[Hashable, int]] = [{}, {}]
    rows, columns = (
        np.array([own.setdefault(pair[side], len(own)) for pair in weights], np.intp)
        for side, own in enumerate(numbers)
    )
    values, total = np.fromiter(weights.values(), float), 0.0
    # The solver's time grows with the square of the clusters, so the evident pairs go first: one
    # that outweighs the runners-up of its row and its column together is in some best pairing.
    while len(values):
        sure = values >= _rivals(rows, values) + _rivals(columns, values)
        left = ~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure])
        total += values[sure].sum()
        rows, columns, values = rows[left], columns[left], values[left]
        if left.mean() > 0.99:
            return float(total + _solved(rows, columns, values))
    return float(total)


def _rivals(groups: NDArray[np.intp], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """For one largest value in each group, the next largest; for the rest, infinity."""
    order = np.lexsort((-values, groups))
    first = np.diff(groups[order], prepend=-1) != 0
    following = np.append(values[order][1:] * ~first[1:], 0)
    rivals = np.empty(len(values))
    rivals[order] = np.where(first, following, np.inf)
    return rivals


def _solved(
    rows: NDArray[np.intp], columns: NDArray[np.intp], values: NDArray[np.float64]
) -> float:
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    places = tuple(np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    pairs = csr_array((values + 1, places))
    matrix = hstack([pairs, eye_array(pairs.shape[0])], "csr")  # each row may stay unpaired
    best = min_weight_full_bipartite_matching(matrix, maximize=True)
    return float(matrix[best].sum() - pairs.shape[0])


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
