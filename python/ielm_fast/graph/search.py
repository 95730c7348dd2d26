"""Ranks passages for a question, by its words and by the entities that join one passage to another.

A question of several hops is answered by a chain of passages. A chain is as likely as a walk from
passage to entity to passage is to take it, times how well its passages together cover the
question's words and names. A passage's score is the share of all chains that hold it.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ielm_fast.errors import InputError
from ielm_fast.graph.index import CONCEPT, IS_ABOUT, Index, Numbers
from ielm_fast.graph.terms import FUNCTION_WORDS, name_key, terms_of, words_of

MOST_WORDS = 200  # of a question
_LONGEST_NAME, _LONGEST_CHAIN, _BEAM, _SHORTLIST = 12, 3, 10, 1000
_POINTS_PER_NAT = 2.0  # BM25 takes words to be independent, and so overstates their evidence
_GOES_ON, _JUMPS = (
    0.5,
    0.1,
)  # the chances that a walk takes another step, and that it follows no entity
# By how a passage bears on an entity: mentions it, states a fact of it, is about it, introduces it.
_AS_ASKED = np.array([0.7, 1, 1.3, 2], np.float32)
_AS_EXIT = np.array([0.4, 1, 1, 1])
_AS_ENTRY = np.array([1.0, 2, 3, 20])
_CONCEPT_EXIT = 0.1
_MOST_ENTRIES = 300  # for one entity; of more passages only the best matches are followed


class Found(NamedTuple):
    passage: int
    score: float
    via: int | None  # the node that most often leads to it, if it is seldom where a chain starts


class _Chain(NamedTuple):
    passages: tuple[int, ...]
    weight: float
    via: int | None


def rank(index: Index, question: str, documents: int) -> list[Found]:
    """The best passages, and the best one of each of the best documents; the best first."""
    if len(words_of(question)) > MOST_WORDS:
        raise InputError(f"a question may have {MOST_WORDS} words at most")
    found = _Search(index, question).run(documents) if len(index.sentences) else []
    homes: set[int] = set()
    chosen = []
    for place, one in enumerate(found):
        home = int(index.passages["document"][one.passage])
        if place < documents or (home not in homes and len(homes) < documents):
            homes.add(home)
            chosen.append(one)
    return chosen


def names_in(index: Index, question: str) -> list[list[int]]:
    """The nodes of each name in it. Where it has capitals, a name must have one."""
    written = [(word, token) for token in question.split() for word in words_of(token)]
    cased = not question[1:].islower()
    found, at = [], 0
    while at < len(written):
        best = None
        for end in range(at + 1, min(at + _LONGEST_NAME, len(written)) + 1):
            words, tokens = zip(*written[at:end], strict=True)
            key = name_key(" ".join(words))
            if key != "the" and not index.names.find(key, prefix=True):
                break
            marked = any(token != token.lower() for token in tokens) if cased else end > at + 1
            if marked and not FUNCTION_WORDS.issuperset(words) and (nodes := index.named(key)):
                best = end, nodes
        found += [best[1]] if best else []
        at = best[0] if best else at + 1
    return found


class _Search:
    def __init__(self, index: Index, question: str) -> None:
        self._index = index
        self._size = len(index.length_norms)
        numbers = [n for term in dict.fromkeys(terms_of(question)) for n in index.terms.find(term)]
        self._postings = [index.postings["sentence"][index.postings.of(n)] for n in numbers]
        names = names_in(index, question)
        # A row for each term and each name: what each passage scores for it.
        self._points = np.zeros((len(numbers) + len(names), self._size), np.float32)
        self._rarities = []
        for row, sentences in zip(self._points, self._postings, strict=False):
            passages, counts = np.unique(index.passage_of[sentences], return_counts=True)
            self._rarities.append(rarity := self._rarity(len(passages)))
            row[passages] = rarity * counts * 2.2 / (counts + index.length_norms[passages])
        for row, nodes in zip(self._points[len(numbers) :], names, strict=True):
            own = index.by_node.of_all(np.array(nodes))
            passages, roles = index.by_node["passage"][own], index.by_node["role"][own]
            np.maximum.at(row, passages, self._rarity(len(passages)) * _AS_ASKED[roles])
        self._totals = self._points.sum(0)
        self._steps: dict[int, tuple[Numbers, Numbers, Numbers]] = {}

    def _rarity(self, passages: int) -> float:
        return float(np.log(1 + (max(self._size - passages, 0) + 0.5) / (passages + 0.5)))

    def run(self, documents: int) -> list[Found]:
        shortlist = _best(self._totals, max(_SHORTLIST, 20 * documents))
        shortlist = shortlist[self._totals[shortlist] > 0]
        if not len(shortlist):
            return []
        # Weights are logarithms.
        starts = self._totals[shortlist].astype(float) / _POINTS_PER_NAT
        chains = [_Chain((p,), w, None) for p, w in zip(shortlist.tolist(), starts, strict=True)]
        beam = chains[:_BEAM]
        for _ in range(_LONGEST_CHAIN - 1):
            longer = [one for chain in beam for one in self._extend(chain, shortlist)]
            chains += longer
            beam = sorted(longer, key=lambda chain: -chain.weight)[:_BEAM]
        weights = np.array([chain.weight for chain in chains])
        shares = np.exp(weights - np.logaddexp.reduce(weights))
        scores: defaultdict[int, float] = defaultdict(float)
        ways: defaultdict[int, defaultdict[int | None, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for chain, share in zip(chains, shares.tolist(), strict=True):
            for passage in chain.passages:
                scores[passage] += share
            ways[chain.passages[-1]][chain.via] += share
        return [
            Found(passage, scores[passage], max(ways[passage], key=ways[passage].__getitem__))
            for passage in sorted(scores, key=lambda p: (-scores[p], -self._totals[p], p))
        ]

    def _extend(self, chain: _Chain, shortlist: Numbers) -> list[_Chain]:
        passages, chances, nodes = self._step(chain.passages[-1])
        jumps = np.setdiff1d(shortlist, passages, assume_unique=True)
        chances = np.r_[chances, np.zeros(len(jumps))] + _JUMPS / self._size
        passages = np.r_[passages, jumps]
        covered = self._points[:, chain.passages].max(1, keepdims=True)
        gains = np.maximum(self._points[:, passages] - covered, 0).sum(0)
        weights = chain.weight + np.log(_GOES_ON * chances) + gains / _POINTS_PER_NAT
        return [
            _Chain(
                (*chain.passages, passage), weights[n], int(nodes[n]) if n < len(nodes) else None
            )
            for n in _best(weights, 3 * _BEAM).tolist()
            if (passage := int(passages[n])) not in chain.passages
        ]

    def _step(self, passage: int) -> tuple[Numbers, Numbers, Numbers]:
        """The passages that share an entity with this one, each one's chance, and that entity."""
        if passage in self._steps:
            return self._steps[passage]
        index, total = self._index, 0.0
        parts = [(np.zeros(0, np.int32), np.zeros(0), np.zeros(0, np.int32))]
        for node, weight in self._exits(passage).items():
            own = index.by_node.of(node)
            others, roles = index.by_node["passage"][own], index.by_node["role"][own]
            entries = _AS_ENTRY[roles] * (others != passage)
            if not (mass := entries.sum()):
                continue
            if index.kinds[node] == CONCEPT and roles.max() < IS_ABOUT:
                weight *= _CONCEPT_EXIT
            if len(others) > _MOST_ENTRIES:
                best = _best(entries * (1 + self._totals[others]), _MOST_ENTRIES)
                others, entries = others[best], entries[best]
            parts.append((others, weight * entries / mass, np.full(len(others), node)))
            total += weight
        others, chances, nodes = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-chances, kind="stable")
        passages, first, places = np.unique(others[order], return_index=True, return_inverse=True)
        summed = np.bincount(places, chances[order], len(passages)) / (total or 1)
        self._steps[passage] = passages, summed, nodes[order][first]
        return self._steps[passage]

    def _exits(self, passage: int) -> dict[int, float]:
        """An entity is a likelier way on if its sentence has the question's words."""
        sentences = self._index.sentences_of(passage)
        bounds = np.array([sentences.start, sentences.stop], np.int32)
        matches = np.zeros(len(sentences))
        for postings, rarity in zip(self._postings, self._rarities, strict=True):
            first, last = np.searchsorted(postings, bounds)
            matches[postings[first:last] - sentences.start] += rarity
        relevance = (1 + matches) / (1 + matches.max())
        listed = self._index.by_sentence
        own = listed.of(sentences.start, sentences.stop)
        weights = _AS_EXIT[listed["role"][own]] * relevance[listed["owner"][own] - sentences.start]
        exits: dict[int, float] = {}
        for node, weight in zip(listed["node"][own].tolist(), weights.tolist(), strict=True):
            exits[node] = max(weight, exits.get(node, 0))
        return exits


def _best(values: Numbers, count: int) -> Numbers:
    """The places of the highest values, the highest first."""
    some = (
        np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    )
    return some[np.lexsort((some, -values[some]))]
