"""The paper's subword merge and beam search (its Algorithm 1)."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from ielm_fast.config import Heads, SearchOptions
from ielm_fast.kernel import Kind, Node, Path

Matrix = list[list[float]]

TIE = 1e-9  # confidences this close differ only by the order of their sums


def merge(attention: Any, nodes: Sequence[Node], heads: Heads = "mean") -> Matrix:
    """Attention between nodes, from one sentence's torch tensor `[heads, T, T]`."""
    attention = attention.float()
    matrix = (attention.sum(0) / len(attention) if heads == "mean" else attention.amax(0)).tolist()
    merged = []
    for source in nodes:
        row = []
        for target in nodes:
            total = 0.0
            for query in range(source.first, source.last):
                for key in range(target.first, target.last):
                    total += matrix[query][key]
            row.append(total / max(source.last - source.first, 1))
        merged.append(row)
    return merged


def beam_search(
    weights: Matrix, nodes: Sequence[Node], start: int, end: int, options: SearchOptions
) -> list[tuple[float, list[int]]]:
    """The best paths from `start` to `end`, each with its summed attention."""
    direction = 1 if end > start else -1
    allowed = (Kind.WORD, Kind.CHUNK) if options.through_chunks else (Kind.WORD,)

    def weight(source: int, target: int) -> float:
        if options.causal:
            return weights[max(source, target)][min(source, target)]
        return weights[source][target]

    def next_nodes(path: list[int]) -> list[int]:
        ahead = [n for n in range(path[-1] + direction, end, direction) if nodes[n].kind in allowed]
        if len(path) == 1:  # a relation has at least one word
            return ahead
        if options.contiguous:
            ahead = [node for node in ahead if node == path[-1] + direction]
        return [*ahead, end]

    beam = [(0.0, [start])]
    while any(path[-1] != end for _, path in beam):
        candidates = []
        for score, path in beam:
            if path[-1] == end:
                candidates.append((score, path))
            else:
                for node in next_nodes(path):
                    candidates.append((score + weight(path[-1], node), [*path, node]))
        candidates.sort(key=lambda c: (-c[0], [abs(node - start) for node in c[1]]))
        beam = candidates[: options.beam]
    return beam


def search_pair(
    weights: Matrix, nodes: Sequence[Node], start: int, end: int, options: SearchOptions
) -> list[tuple[float, list[int]]]:
    """The paths to report from `start` to `end`, each with its attention over its length."""
    results = []
    for score, path in beam_search(weights, nodes, start, end, options):
        length = len(path)
        if options.per_subword:
            length = sum(max(nodes[node].last - nodes[node].first, 1) for node in path)
        if options.causal and end < start:  # left to right, to tie with its mirror image exactly
            score = 0.0
            for source, target in pairwise(reversed(path)):
                score += weights[target][source]
        results.append((score / length, path))
        if not options.whole_beam:
            break
    return results


def search(attention: Any, batch: Sequence[Sequence[Node]], options: SearchOptions) -> list[Path]:
    """Searches between every pair of noun chunks in each sentence of a batch."""
    paths = []
    for sentence, nodes in enumerate(batch):
        own = []
        weights = merge(attention[sentence], nodes, options.heads)
        chunks = [index for index, node in enumerate(nodes) if node.kind == Kind.CHUNK]
        for left, right in combinations(chunks, 2):
            found = search_pair(weights, nodes, left, right, options)
            if options.both_directions:
                backward = search_pair(weights, nodes, right, left, options)
                if not options.one_per_pair:
                    found += backward
                elif found and backward[0][0] > found[0][0] + TIE:
                    found = backward
            for confidence, (start, *relation, end) in found:
                if confidence >= options.threshold:
                    own.append(Path(sentence, start, tuple(sorted(relation)), end, confidence))
        if options.max_triples:  # of equals, the earlier
            best = sorted(range(len(own)), key=lambda n: -own[n].confidence)[: options.max_triples]
            own = [own[number] for number in sorted(best)]
        paths += own
    return paths
