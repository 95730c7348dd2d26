"""Lays the words of many sentences out in flat arrays, for the shipped models."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ielm_fast._core import windows
from ielm_fast.kernel import Layout
from ielm_fast.model.backends import OnnxBackend
from ielm_fast.model.lexicon import Lexicon, subwords
from ielm_fast.records import Sentence
from ielm_fast.text.words import word_spans

_WINDOW = 100  # subwords

Indices = NDArray[np.int64]
Result = TypeVar("Result")


class Sheet:
    """`english` marks the sentences in English."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, pretokenized: bool) -> None:
        spans = [word_spans(sentence.text, pretokenized) for sentence in sentences]
        words = [s.text[a:b] for s, own in zip(sentences, spans, strict=True) for a, b in own]
        entries = lexicon.look_up(words)
        bounds = _running(np.fromiter(map(len, spans), np.int64, len(spans)))
        self.english = np.array([lexicon.language(s.text) == "english" for s in sentences], bool)
        number, first, last, own_first, own_last = _windows(
            entries["count"], bounds, self.english
        ).T

        sizes = last - first
        offsets = _running(sizes)
        chosen = np.repeat(first - offsets[:-1], sizes) + np.arange(offsets[-1])
        entries = entries[chosen]
        self.spans = np.array([*chain.from_iterable(spans)], np.int32).reshape(-1, 2)[chosen]
        self.words, self.offsets = [words[index] for index in chosen], offsets
        places = np.array([sentence.offset for sentence in sentences], np.int64)[number]
        self.windows = np.stack([number, places, own_first - first, own_last - first], axis=1)
        self._entries, self._offsets, self._start = entries, offsets, lexicon.start

    def run(self, model: OnnxBackend, read: Callable[[Any, Layout], Result]) -> list[Result]:
        """Gives `read` the model's outputs for each batch of windows, and where its words lie."""
        entries, offsets = self._entries, self._offsets
        pieces, shapes = subwords(entries)
        before = _running(entries["count"])
        starts = before[offsets]
        lengths = np.diff(starts) + 1  # with the start token
        nodes = np.zeros((len(entries), 3), np.int32)
        nodes[:, 0] = before[:-1] - np.repeat(starts[:-1], np.diff(offsets)) + 1
        nodes[:, 1] = nodes[:, 0] + entries["count"]

        def run(first: int, last: int) -> Result:
            ids, kinds = np.zeros((2, last - first, lengths[last - 1]), np.int32)
            ids[:, 0] = self._start
            used = np.arange(1, ids.shape[1]) < lengths[first:last, None]
            ids[:, 1:][used] = pieces[starts[first] : starts[last]]
            kinds[:, 1:][used] = shapes[starts[first] : starts[last]]
            own = offsets[first : last + 1]
            layout = Layout(nodes[own[0] : own[-1]], (own - own[0]).astype(np.int32))
            return read(model.run(np.stack([ids, kinds])), layout)

        return list(model.batching.run(lengths.tolist(), run))


def _running(values: NDArray[np.integer]) -> Indices:
    """The sum of the values before each place, and their total."""
    return np.cumulative_sum(values, dtype=np.int64, include_initial=True)


def _windows(counts: NDArray[np.int16], bounds: Indices, wanted: NDArray[np.bool_]) -> Indices:
    """For each window, shortest first: its sentence, its words, and the words that it owns."""
    before = _running(counts)
    totals = np.diff(before[bounds])
    whole = np.flatnonzero(wanted & (totals > 0) & (totals <= _WINDOW))
    tables = [np.stack([whole, *(bounds[whole], bounds[whole + 1]) * 2], axis=1)]
    for number in np.flatnonzero(wanted & (totals > _WINDOW)):
        start, end = bounds[number : number + 2]
        spans = np.array(windows(counts[start:end].tolist(), _WINDOW)) + start
        # A verb needs more of what follows it than of what precedes it.
        cuts = [start, *((a[1] + 2 * b[0]) // 3 for a, b in pairwise(spans)), end]
        tables.append(np.column_stack([[number] * len(spans), spans, cuts[:-1], cuts[1:]]))
    table = np.concatenate(tables)
    return table[np.argsort(before[table[:, 2]] - before[table[:, 1]], kind="stable")]
