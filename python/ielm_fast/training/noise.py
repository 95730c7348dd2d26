"""Rewrites labelled sentences as they turn up in real files.

Hard wraps need nothing here, since the model sees words and not the white space between them.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from ielm_fast.model.labels import NAMES, Cell, Label
from ielm_fast.training.examples import UNKNOWN, Example

_STARTS = np.uint8(Cell.STARTS)
_EMOJI = ("😀", "🎉", "👍", "🔥", "❤️", "✅", "*", "•")
_RENAMED = [NAMES.index(name) for name in ("PER", "ORG", "LOC")]
_PERSON = NAMES.index("PER")
_NAME_SOURCES = 30_000  # sentences
_HYPHENATED = re.compile(r"(?<=\w)(-)(?=\w)")


class Noise:
    """Gives an example back, often unchanged. Other sentences and names come from `pool`."""

    def __init__(self, pool: Sequence[Example], random: Random) -> None:
        self._pool, self._random = pool, random
        self._names = defaultdict(list)
        for example in pool[:_NAME_SOURCES]:
            for first, end, kind in _names(example):
                self._names[kind, end - first].append(example.text[first:end])

    def __call__(self, example: Example) -> Example:
        chance = self._random.random
        labelled = example.pairs is not None and len(example.pairs.known) > 0
        if chance() < (0.6 if labelled else 0.25) and not example.words["antecedent_share"].any():
            example = self._renamed(example)
        if not labelled:
            example = _reshaped(example, self._pool, self._random)
        if chance() < 0.06:
            case = self._random.choice([str.upper, str.lower, str.lower, str.capitalize])
            example = replace(example, text=[*map(case, example.text)])
        return example

    def _renamed(self, example: Example) -> Example:
        """With other names, some made up, so that the student goes by their context."""
        text, words, random = example.text.copy(), example.words.copy(), self._random
        for first, end, kind in _names(example):
            if (others := self._names[kind, end - first]) and random.random() < 0.6:
                text[first:end] = random.choice(others)
                words["feminine"][first:end] = math.nan
                if random.random() < 0.35:
                    at = random.choice([first, end - 1]) if kind == _PERSON else first
                    one, other = text[at], random.choice(others)[-1]
                    text[at] = one[: random.randint(2, 4)] + other[-random.randint(2, 4) :].lower()
        return replace(example, text=text, words=words)


def _names(example: Example) -> Iterator[tuple[int, int, int]]:
    """Those of people, bodies and places that are all capitalised words."""
    kinds, starts = example.words["name"].tolist(), example.words["name_starts"].tolist()
    for first, kind in enumerate(kinds):
        if starts[first] and kind in _RENAMED:
            end = first + 1
            while end < len(kinds) and kinds[end] == kind and not starts[end]:
                end += 1
            if all(word[0].isupper() and word.isalpha() for word in example.text[first:end]):
                yield first, end, kind


def _reshaped(example: Example, pool: Sequence[Example], random: Random) -> Example:
    chance = random.random
    if chance() < 0.015:
        return _heading(example, random)
    if chance() < 0.008:
        return _listing(example, pool, random)
    if chance() < 0.2 and any(_HYPHENATED.search(word) for word in example.text):
        parts = [(i, p) for i, word in enumerate(example.text) for p in _HYPHENATED.split(word)]
        example = _rearranged(example, parts)
    if chance() < 0.05 and example.text[-1] == ".":
        example = _rearranged(example, list(enumerate(example.text[:-1])))
    if chance() < 0.015:
        parts = list(enumerate(example.text))
        parts.insert(random.choice([0, len(parts), len(parts) - 1]), (-1, random.choice(_EMOJI)))
        example = _rearranged(example, parts)
    if chance() < 0.015:
        return _joined(_heading(random.choice(pool), random), example)
    if chance() < 0.02 and example.text[-1] == ".":
        joint = [(-1, word) for word in random.choice([[";"], [",", "and"], ["."], []])]
        first = _rearranged(example, [*enumerate(example.text[:-1]), *joint])
        return _joined(first, random.choice(pool))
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
    heading.words["name"] = UNKNOWN  # capitals hide which words are names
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
    example = replace(example, words=example.words.copy())
    example.words["name"][last] = example.words["phrase"][last] = example.words["pos"][last] = (
        UNKNOWN
    )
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
    words, rows = example.words[source], example.rows[:, source]
    words[new] = np.zeros((), words.dtype)
    words["role"][np.append(repeat[1:], False)] = 0  # a compound's last part is its anchor
    for name in ("tag", "essential", "name_starts"):
        words[name][repeat] = 0
    words["phrase"][repeat & (words["phrase"] == 1)] = 2
    rows[:, new] = 0
    rows[:, repeat] &= ~_STARTS
    rows = rows[np.isin(example.anchors, source)]
    labels = rows & np.uint8(Cell.LABEL)
    rows[:, 1:][(labels[:, 1:] == 0) & (labels[:, :-1] == 0)] &= ~_STARTS
    rows[:, 1:][labels[:, 1:] != labels[:, :-1]] |= _STARTS
    moved = np.full(len(example.text), -1)
    moved[source[~new]] = np.flatnonzero(~new)
    heads = moved[source + words["head"]]
    words["head"] = heads - np.arange(len(words))
    words["dep"][new | (heads < 0) | np.append(repeat[1:], False)] = UNKNOWN
    for name in ("pos", "phrase", "kind"):
        words[name][new] = UNKNOWN
    words["feminine"][new], words["antecedent_share"] = math.nan, 0
    return Example([text for _, text in parts], words, rows)


def _joined(first: Example, second: Example) -> Example:
    size, count = len(first.text), len(first.rows)
    rows = np.zeros((count + len(second.rows), size + len(second.text)), np.uint8)
    rows[:count, :size], rows[count:, size:] = first.rows, second.rows
    labelled = rows[:, size - 1 : size + 1] & np.uint8(Cell.LABEL)
    rows[:, size] = rows[:, size] & ~_STARTS | _STARTS * labelled.any(axis=1)
    return Example(
        first.text + second.text,
        np.concatenate([first.words, second.words], dtype=first.words.dtype),
        rows,
    )
