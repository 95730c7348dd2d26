"""Finds the shortest chains of edges between two nodes, whichever way each edge points."""

import heapq
import math

import numpy as np

from ielm_fast.graph.index import CONCEPT, Index, Numbers

_FAR = np.iinfo(np.int8).max
MOST_HOPS = 100


def chains(
    index: Index, start: int, end: int, hops: int, count: int, hedged: bool
) -> list[list[int]]:
    """Each chain's edges. Two facts of "a company" may be of two, so concepts link last."""
    for concepts in (False, True):
        walk = _Walk(index, (start, end), concepts, hedged)
        if (distances := walk.distances(hops)) is not None:
            return walk.best(distances, count)
    return []


class _Walk:
    def __init__(self, index: Index, ends: tuple[int, int], concepts: bool, hedged: bool) -> None:
        self._index, self._concepts, self._hedged = index, concepts, hedged
        self._start, self._end = ends

    def _rows(self, nodes: Numbers) -> Numbers:
        """Those of the table of ends that may be followed from these nodes."""
        ends = self._index.ends
        rows = ends.of_all(nodes)
        if not self._hedged:
            rows = rows[ends["asserted"][rows] > 0]
        if self._concepts:
            return rows
        others = ends["other"][rows]
        own = (others == self._start) | (others == self._end)
        return rows[own | (self._index.kinds[others] != CONCEPT)]

    def distances(self, hops: int) -> Numbers | None:
        """Each node's from the end, as far out as the start; None if that is beyond `hops`."""
        distances = np.full(len(self._index.nodes), _FAR, np.int8)
        beside = self._index.ends["other"][self._rows(np.array([self._start]))]
        frontier = np.array([self._end])
        for distance in range(hops):
            distances[frontier] = distance
            if (distances[beside] == distance).any():  # which spares the widest step
                distances[self._start] = distance + 1
                return distances
            others = self._index.ends["other"][self._rows(frontier)]
            frontier = np.unique(others[distances[others] == _FAR])
        return None

    def best(self, distances: Numbers, count: int) -> list[list[int]]:
        """Sure edges first, and nodes with few edges: a hub joins anything to anything."""
        ends = self._index.ends
        found: list[list[int]] = []
        waiting: list[tuple[float, int, list[int]]] = [(0.0, self._start, [])]
        visits: dict[int, int] = {}
        while waiting and len(found) < count:
            cost, node, edges = heapq.heappop(waiting)
            visits[node] = visits.get(node, 0) + 1
            if node == self._end:
                found.append(edges)
            elif visits[node] <= count:
                rows = self._rows(np.array([node]))
                cost += math.log(len(rows))
                rows = rows[distances[ends["other"][rows]] == distances[node] - 1]
                rows = rows[np.argsort(-ends["confidence"][rows], kind="stable")]
                if distances[self._start] > 1:  # one edge stands for all between two nodes
                    rows = rows[np.unique(ends["other"][rows], return_index=True)[1]]
                for row in rows.tolist():
                    doubt = 1 - float(ends["confidence"][row])
                    step = int(ends["other"][row]), [*edges, int(ends["edge"][row])]
                    heapq.heappush(waiting, (cost + doubt, *step))
        return found
