"""Fits the ranker of `cpp/core/entities` to a model's mentions. Test splits are never read.

The resolver reads the documents with the weights so far and reports the features of each choice
that it faced. The weights are fitted to those, and the two steps repeat, so that the ranker learns
from the clusters that it will itself make.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ielm_fast._core import Analysis, Ranker
from ielm_fast.config import Settings
from ielm_fast.datasets.gap import Puzzle, gap
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.datasets.litbank import litbank
from ielm_fast.entities.coreference import RANKER
from ielm_fast.evaluation.coreference import by_document, clusters_at, passages_of
from ielm_fast.model.engine import Default
from ielm_fast.records import Span
from ielm_fast.runtime.files import write_json
from ielm_fast.text.sentences import split_lines, split_sentences

# The least probability at which each kind of mention is resolved, chosen on the dev splits.
THRESHOLDS = {"he or she": 0.5, "it": 0.55, "they": 0.55, "definite noun": 0.6, "shared name": 0.6}
_EPOCHS = (2, 4, 10)  # of each round
_BATCH, _RATE, _DECAY, _DROPOUT = 128, 4e-3, 0.8, 0.05
_NOVELS = 0.15  # the weight of a choice in LitBank, which is large and unlike most users' text
_FEATURES, _VALUES, _HIDDEN = Ranker.SHAPE
_IT = Ranker.QUESTIONS.index("it")
# Each question's output layer is a common one and a smaller part of its own, so that the scarce
# "it" and "they" learn from "he" and "she".
_OUTPUTS = np.c_[np.eye(len(Ranker.QUESTIONS)) / 3, np.ones(len(Ranker.QUESTIONS))].astype(
    np.float32
)
_LEAST_DESCRIPTIONS, _LEAST_SHARE = 4, 0.09  # of a noun's uses, for it to be a category

Floats = NDArray[np.float32]


class Candidate(NamedTuple):
    """A row of `Ranker.trace`."""

    document: int
    start: int
    end: int
    question: int
    cluster: int
    label_start: int
    label_end: int  # 0 if only pronouns have stood for the thing


class Choice(NamedTuple):
    question: int
    features: NDArray[np.uint8]  # a row for each candidate
    right: list[bool]  # for each candidate, and last for having no antecedent
    weight: float


Judge = Callable[[list[Candidate]], list[bool] | None]
"""Which of a mention's candidates are right, or None if the data does not say."""


@dataclass
class Corpus:
    analysis: Analysis
    judge: Callable[[], Judge]  # for the clusters that the analysis now has
    weight: float
    seen: bool  # the model was trained on it, so its own antecedents are too good to learn from

    def choices(self, ranker: Ranker) -> Iterator[Choice]:
        rows, cells = ranker.trace(self.analysis)
        table = np.frombuffer(rows, np.int64).reshape(-1, len(Candidate._fields))
        features = np.frombuffer(cells, np.uint8).reshape(-1, _FEATURES).copy()
        if self.seen:
            features[:, : Ranker.POINTER_FEATURES] = 0
        starts = np.flatnonzero(np.diff(table[:, :4], axis=0, prepend=-1).any(1)).tolist()
        candidates, judge = list(map(Candidate._make, table.tolist())), self.judge()
        for first, last in pairwise([*starts, len(table)]):
            if right := judge(candidates[first:last]):
                yield Choice(candidates[first].question, features[first:last], right, self.weight)


class _GoldClusters:
    """Finds the gold cluster of a name, a base noun phrase or a pronoun."""

    def __init__(self, document: Coreferent, headed: bool) -> None:
        self._text, self._mentions, self._headed = document.text, sorted(document.mentions), headed
        self._starts = [gold.span[0] for gold in self._mentions]

    def find(self, span: Span) -> str | None:
        """That of the shortest mention around the span that is not of a larger phrase."""
        start, end = span
        near = self._mentions[
            bisect_left(self._starts, start - 80) : bisect_left(self._starts, end)
        ]
        around = [gold for gold in near if gold.span[1] >= end]
        own = [gold for gold in around if self._headed and start < gold.head[1] <= end]
        # A title or an owner may stand before it.
        own = own or [
            gold
            for gold in around
            if self._text.count(" ", gold.span[0], start) < 3
            and (not self._headed or (gold.kind == "person" and self._text[start].isupper()))
        ]
        best = min(
            own, key=lambda g: (self._headed and g.head, g.span[1] - g.span[0]), default=None
        )
        return best.cluster if best else None


def document_corpus(
    model: Default, documents: Sequence[Coreferent], novels: bool, seen: bool
) -> Corpus:
    finders = [cache(_GoldClusters(document, headed=not novels).find) for document in documents]
    # Every other document goes without its title, as many of the users' do.
    texts = ((d.text, d.title if number % 2 else None) for number, d in enumerate(documents))
    analysis = model.analyse(passages_of(texts, split_lines), titles=True)

    def judge() -> Judge:
        firsts = [{m.cluster: m.span for m in reversed(own)} for own in by_document(analysis)]

        def right(candidates: list[Candidate]) -> list[bool] | None:
            document, start, end, question, *_ = candidates[0]
            find = finders[document]
            wanted = find((start, end))
            if novels and (wanted is None or question == _IT):  # it marks only people and places
                return None
            found = [bool(wanted and c.label_end and find(c[5:]) == wanted) for c in candidates]
            if wanted and not any(found):
                spans = (
                    None if c.label_end else firsts[document].get(c.cluster) for c in candidates
                )
                found = [span is not None and find(span) == wanted for span in spans]
            return [*found, not any(found)]

        return right

    return Corpus(analysis, judge, _NOVELS if novels else 1, seen)


def puzzle_corpus(model: Default, puzzles: Sequence[Puzzle], seen: bool) -> Corpus:
    texts = ((p.text, None if number % 3 else p.title) for number, p in enumerate(puzzles))
    analysis = model.analyse(passages_of(texts, split_sentences), titles=True)

    def judge() -> Judge:
        mentions = by_document(analysis)

        def right(candidates: list[Candidate]) -> list[bool] | None:
            document, start, end, *_ = candidates[0]
            puzzle = puzzles[document]
            if (start, end) != puzzle.pronoun:
                return None
            named = [(clusters_at(mentions[document], span), own) for span, own in puzzle.names]
            if wanted := next((clusters for clusters, own in named if own), None):
                found = [candidate.cluster in wanted for candidate in candidates]
                return [*found, False] if any(found) else None
            return [*(all(c.cluster not in wrong for wrong, _ in named) for c in candidates), True]

        return right

    return Corpus(analysis, judge, 1, seen)


def corpora(model: Default, data: Path) -> list[Corpus]:
    return [
        document_corpus(model, gum(data, "train"), novels=False, seen=True),
        document_corpus(model, gum(data, "dev"), novels=False, seen=False),
        document_corpus(model, litbank(data, "train")[::2], novels=True, seen=True),
        document_corpus(model, litbank(data, "dev"), novels=True, seen=False),
        puzzle_corpus(model, gap(data, "development"), seen=True),
        puzzle_corpus(model, gap(data, "validation"), seen=False),
    ]


class Network:
    """The same function as `Ranker::score`, with Adam."""

    def __init__(self) -> None:
        self.categories: dict[str, int] = {}
        self._random = np.random.default_rng(0)
        shapes = (_FEATURES * _VALUES, _HIDDEN), (len(_OUTPUTS) + 1, _HIDDEN)
        self._weights = [self._random.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
        self._moments = [np.zeros((2, *shape), np.float32) for shape in shapes]

    def stored(self) -> dict[str, Any]:
        layers = self._weights[0], _OUTPUTS @ self._weights[1]
        embeddings, outputs = (own.astype(float).round(3).ravel().tolist() for own in layers)
        thresholds = [THRESHOLDS[question] for question in Ranker.QUESTIONS]
        return {
            "embeddings": embeddings,
            "outputs": outputs,
            "thresholds": thresholds,
            "categories": self.categories,
        }

    def ranker(self) -> Ranker:
        return Ranker(*self.stored().values())

    def fit(self, choices: Sequence[Choice], epochs: int) -> None:
        order = np.concatenate([self._random.permutation(len(choices)) for _ in range(epochs)])
        for start in range(0, len(order), _BATCH):
            gradients = self._gradients([choices[index] for index in order[start : start + _BATCH]])
            rate = _RATE * min(1 - start / len(order), (start / _BATCH + 1) / 30)
            for own, (mean, square), gradient in zip(
                self._weights, self._moments, gradients, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                own -= rate * (mean / (np.sqrt(square) + 1e-2) + _DECAY * own)

    def _gradients(self, batch: Sequence[Choice]) -> list[Floats]:
        """Of the negative log of the probability that each choice gives to its right answers."""
        embeddings, outputs = self._weights
        features = np.concatenate([choice.features for choice in batch])
        owner = np.repeat(np.arange(len(batch)), [len(choice.features) for choice in batch])
        # A feature drops out for all of a choice's candidates at once.
        kept = self._random.random((len(batch), _FEATURES)) > _DROPOUT
        inputs = np.zeros((len(features), len(embeddings)), np.float32)
        columns = features + _VALUES * np.arange(_FEATURES)
        np.put_along_axis(inputs, columns, (kept[owner] & (features > 0)) / (1 - _DROPOUT), 1)
        questions = _OUTPUTS[[choice.question for choice in batch]][owner]
        hidden, output = (inputs @ embeddings).clip(0), questions @ outputs
        odds = np.exp((hidden * output).sum(1, np.float64).clip(-40, 40))
        good = odds * [right for choice in batch for right in choice.right[:-1]]
        total = np.bincount(owner, odds) + 1
        right = np.bincount(owner, good) + [choice.right[-1] for choice in batch]
        weights = np.array([choice.weight for choice in batch])[owner]
        error = (weights * (odds / total[owner] - good / right[owner])).astype(np.float32)[:, None]
        return [inputs.T @ (error * output * (hidden > 0)), questions.T @ (error * hidden)]


def categories(sources: Sequence[Corpus]) -> dict[str, int]:
    """The nouns that often say what a named thing is, with how often they do."""
    uses, descriptions = Counter[str](), Counter[str]()
    for mentions in (own for source in sources for own in by_document(source.analysis)):
        named = {mention.cluster for mention in mentions if mention.form == "name"}
        for mention in mentions:
            if mention.form == "nominal":
                noun = mention.text.split()[-1].lower()
                uses[noun] += 1
                descriptions[noun] += mention.describes in named
    return {
        noun: count
        for noun, count in sorted(descriptions.items())
        if count >= max(_LEAST_DESCRIPTIONS, _LEAST_SHARE * uses[noun])
    }


def fit_network(sources: Sequence[Corpus]) -> Network:
    network = Network()
    for epochs in _EPOCHS:
        ranker = network.ranker()
        network.fit([choice for source in sources for choice in source.choices(ranker)], epochs)
        network.categories = network.categories or categories(sources)
    return network


def fit(folder: Path, data: Path) -> None:
    """Adds the ranker's weights to a model folder of format 2."""
    network = fit_network(corpora(Default(Settings(model=str(folder))), data))
    write_json(folder / RANKER, {"format": Ranker.VERSION, **network.stored()})
