"""Rewrites labelled sentences as they turn up in real files.

Hard wraps need nothing here, since the model sees words and not the white space between them.
"""

import re
from collections.abc import Sequence
from random import Random

import numpy as np

from ielm_fast.model.labels import Cell, Label
from ielm_fast.training.examples import Example

_STARTS = np.uint8(Cell.STARTS)
_EMOJI = ("😀", "🎉", "👍", "🔥", "❤️", "✅", "*", "•")
_HYPHENATED = re.compile(r"(?<=\w)(-)(?=\w)")


def noisy(example: Example, pool: Sequence[Example], random: Random) -> Example:
    """`example`, often unchanged. Other sentences come from `pool`."""
    chance = random.random
    if chance() < 0.015:
        return _heading(example, random)
    if chance() < 0.012:
        return _listing(example, pool, random)
    if chance() < 0.3 and any(_HYPHENATED.search(word) for word in example.text):
        parts = [(i, p) for i, word in enumerate(example.text) for p in _HYPHENATED.split(word)]
        example = _rearranged(example, parts)
    if chance() < 0.05 and example.text[-1] == ".":
        example = _rearranged(example, list(enumerate(example.text[:-1])))
    if chance() < 0.015:
        parts = list(enumerate(example.text))
        parts.insert(random.choice([0, len(parts), len(parts) - 1]), (-1, random.choice(_EMOJI)))
        example = _rearranged(example, parts)
    if chance() < 0.015:
        example = _joined(_heading(random.choice(pool), random), example)
    elif chance() < 0.03 and example.text[-1] == ".":
        joint = [(-1, word) for word in random.choice([[";"], [",", "and"], ["."], []])]
        first = _rearranged(example, [*enumerate(example.text[:-1]), *joint])
        example = _joined(first, random.choice(pool))
    if chance() < 0.08:
        case = random.choice([str.upper, str.lower, str.lower, str.capitalize])
        example = Example([*map(case, example.text)], example.words, example.rows, example.syntax)
    return example


def _heading(example: Example, random: Random) -> Example:
    """A noun phrase of the sentence, capitalised, with no triples."""
    spans = [
        np.flatnonzero(row & np.uint8(Cell.LABEL) == label)
        for row in example.rows
        for label in (Label.SUBJECT, Label.OBJECT)
    ]
    plain = [s for s in spans if 0 < len(s) < 9 and not (example.words["role"][s] == 1).any()]
    indices = random.choice(plain).tolist() if plain else [0]
    heading = _rearranged(example, [(i, example.text[i].capitalize()) for i in indices])
    heading.words["role"] = 0
    heading.rows = heading.rows[:0]
    return heading


def _listing(example: Example, pool: Sequence[Example], random: Random) -> Example:
    """A window of a very long list: its start after a verb, its middle, or its end."""
    items = [
        _heading(other, random).text[-3:] for other in random.choices(pool, k=random.randint(4, 22))
    ]
    counted = random.random() < 0.4
    words = [
        word.lower()
        for item in items
        if all(map(str.isalpha, item))
        for word in [",", *[str(random.randint(2, 300))] * counted, *item]
    ]
    last = len(example.text) - 2
    labels = example.rows[:, last] & np.uint8(Cell.LABEL)
    if last > 0 and labels.tolist() == [Label.OBJECT] and not example.words["role"][last]:
        return _rearranged(
            example, [*enumerate(example.text[:-1]), *((last, word) for word in words)]
        )
    ending = random.random() < 0.5
    words = [*words[random.randint(0, 2) :], *[",", "and"] * ending]
    if not words:
        return example
    fragment = _rearranged(example, [(-1, word) for word in words])
    return _joined(fragment, example) if ending else fragment


def _rearranged(example: Example, parts: list[tuple[int, str]]) -> Example:
    """New words, each labelled like the old word whose number it has, or not at all for -1."""
    if not parts:
        return example
    source = np.array([index for index, _ in parts])
    new = source < 0
    repeat = np.append(False, source[1:] == source[:-1]) & ~new
    words, rows, syntax = example.words[source], example.rows[:, source], example.syntax[source]
    words[new] = np.zeros((), words.dtype)
    words["role"][np.append(repeat[1:], False)] = 0  # a compound's last part is its anchor
    words["tag"][repeat] = 0
    rows[:, new] = 0
    rows[:, repeat] &= ~_STARTS
    rows = rows[np.isin(example.anchors, source)]
    labels = rows & np.uint8(Cell.LABEL)
    rows[:, 1:][(labels[:, 1:] == 0) & (labels[:, :-1] == 0)] &= ~_STARTS
    rows[:, 1:][labels[:, 1:] != labels[:, :-1]] |= _STARTS
    moved = np.full(len(example.text) + 1, -1, np.int16)
    moved[source[~new]] = np.flatnonzero(~new)
    syntax[:, 0] = moved[syntax[:, 0]]
    syntax[new] = -1
    return Example([text for _, text in parts], words, rows, syntax)


def _joined(first: Example, second: Example) -> Example:
    size, count = len(first.text), len(first.rows)
    rows = np.zeros((count + len(second.rows), size + len(second.text)), np.uint8)
    rows[:count, :size], rows[count:, size:] = first.rows, second.rows
    labelled = rows[:, size - 1 : size + 1] & np.uint8(Cell.LABEL)
    rows[:, size] = rows[:, size] & ~_STARTS | _STARTS * labelled.any(axis=1)
    syntax = np.concatenate([first.syntax, second.syntax])
    syntax[size:, 0] += size * (second.syntax[:, 0] >= 0)
    return Example(
        first.text + second.text, np.concatenate([first.words, second.words]), rows, syntax
    )
