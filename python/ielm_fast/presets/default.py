"""The default preset: a small encoder whose attention points from a relation to its arguments."""

from collections.abc import Sequence
from itertools import chain, pairwise
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ielm_fast import kernel
from ielm_fast.compose import Wording, compose
from ielm_fast.config import Settings
from ielm_fast.models import folder, pointer
from ielm_fast.presets import Pace
from ielm_fast.records import Sentence, Triple
from ielm_fast.text.lexicon import FOREIGN, subwords
from ielm_fast.text.windows import windows
from ielm_fast.text.words import spaced_words

_WINDOW = 100  # subwords
_CONFIDENCE = attrgetter("confidence")

Indices = NDArray[np.int64]


class Default:
    """Works on all the words of a list of sentences at once, in flat arrays."""

    def __init__(self, settings: Settings) -> None:
        path = Path(settings.model) if settings.model else folder.SHIPPED
        card = folder.Card.read(path)
        self._settings, self._lexicon = settings, folder.read_lexicon(path)
        self._weights = list(card.evidence.values())
        self.threshold = card.threshold if settings.threshold is None else settings.threshold
        self.own_threshold, self.revision = card.threshold, card.revision
        if settings.device == "cpu":
            self.pointer, self.pace = pointer.in_onnx(path), Pace(2048, 32_000)
        else:
            self.pointer = pointer.in_torch(path, card, settings.device)
            self.pace = Pace(32_768, 250_000)

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple] | None]:
        labelling, wording, english = self.label(sentences)
        found, _ = compose(labelling, wording, self._weights, self.threshold, self._settings.binary)
        triples: list[list[Triple]] = [[] for _ in sentences]
        for number, fields in zip(wording.windows[:, 0].tolist(), found, strict=True):
            sentence = sentences[number]
            triples[number] += [Triple(*sentence, *rest) for rest in fields]
        return [
            sorted(own, key=_CONFIDENCE, reverse=True) if wanted else None
            for own, wanted in zip(triples, english.tolist(), strict=True)
        ]

    def label(
        self, sentences: Sequence[Sentence]
    ) -> tuple[kernel.Labelling, Wording, NDArray[np.bool_]]:
        """The labelled windows of the sentences that are in English, and which those are."""
        texts = [sentence.text for sentence in sentences]
        words = [spaced_words(text, self._settings.pretokenized) for text in texts]
        entries = self._lexicon.look_up(chain.from_iterable(words))
        bounds = _running(np.fromiter(map(len, words), np.int64, len(words)))
        english = np.diff(_running(entries["english"])[bounds]) > FOREIGN
        number, first, last, own_first, own_last = _windows(entries["count"], bounds, english).T

        sizes = last - first
        offsets = _running(sizes)
        chosen = np.repeat(first - offsets[:-1], sizes) + np.arange(offsets[-1])
        characters = _running(entries["advance"])
        ends = characters[chosen + 1] - np.repeat(characters[bounds[number]], sizes)
        entries = entries[chosen]
        columns = (ends - entries["length"], ends, entries["spelling"], entries["form"])
        places = np.array([sentence.offset for sentence in sentences], np.int64)[number]
        wording = Wording(
            texts,
            np.stack(columns, axis=1).astype(np.int32),
            offsets.astype(np.int32),
            np.stack([number, places, own_first - first, own_last - first], axis=1),
        )
        return self._label(entries, offsets), wording, english

    def _label(self, entries: NDArray[np.void], offsets: Indices) -> kernel.Labelling:
        """Runs the model and the kernel over windows that are in order of length."""
        pieces, shapes = subwords(entries)
        before = _running(entries["count"])
        starts = before[offsets]
        lengths = np.diff(starts) + 1  # with the start token
        nodes = np.zeros((len(entries), 3), np.int32)
        nodes[:, 0] = before[:-1] - np.repeat(starts[:-1], np.diff(offsets)) + 1
        nodes[:, 1] = nodes[:, 0] + entries["count"]

        def run(first: int, last: int) -> kernel.Labelling:
            ids, kinds = np.zeros((2, last - first, lengths[last - 1]), np.int32)
            ids[:, 0] = self._lexicon.start
            used = np.arange(1, ids.shape[1]) < lengths[first:last, None]
            ids[:, 1:][used] = pieces[starts[first] : starts[last]]
            kinds[:, 1:][used] = shapes[starts[first] : starts[last]]
            own = offsets[first : last + 1]
            layout = kernel.Layout(nodes[own[0] : own[-1]], (own - own[0]).astype(np.int32))
            attention, scores = self.pointer.run(ids, kinds)
            return kernel.label(attention, scores, layout, threads=1)

        with self.pointer.context():
            return kernel.Labelling.joined(list(self.pointer.batching.run(lengths.tolist(), run)))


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
