"""Cuts a sentence that is too long for a model into overlapping windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate


def windows(sizes: Iterable[int], budget: int) -> list[tuple[int, int]]:
    """Ranges of words with at most `budget` subwords each; neighbours share about a third.

    `sizes` gives each word's subwords, and none is over the budget. A word without subwords
    counts as one.
    """
    before = [0, *accumulate(max(size, 1) for size in sizes)]
    found, first = [], 0
    while True:
        last = bisect_right(before, before[first] + budget) - 1
        found.append((first, last))
        if last == len(before) - 1:
            return found
        reach = max(before[last] - budget // 3, before[last + 1] - budget)
        first = max(first + 1, bisect_left(before, reach))
