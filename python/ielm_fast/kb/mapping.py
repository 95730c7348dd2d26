"""Learns which phrases express which predicates, by PMI², from distantly labelled text."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.entities.annotator import Annotator
from ielm_fast.entities.mentions import Mention
from ielm_fast.entities.pronouns import Annotated
from ielm_fast.kb import phrases
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.schema import Predicate, Schema
from ielm_fast.records import Document
from ielm_fast.runtime.results import Passage
from ielm_fast.runtime.sentences import SentencePipeline, sentences_of

_MOST_PHRASES, _MOST_WORDS = 25, 3
_LEAST_SHARE = 0.4  # of a phrase's uses between fitting arguments, for it to stand for a predicate
_LEAST_KIND_SHARE = 0.08


class Observation(NamedTuple):
    """A phrase between two arguments, and the predicates that hold from each to the other."""

    phrase: tuple[str, ...]
    kinds: tuple[str, str]
    forward: frozenset[str]
    backward: frozenset[str]


Labeller = Callable[[Document, Mention, Mention], Sequence[str] | None]
"""The predicates from one mention to another, or None if nothing is known of the two."""


class Observer(SentencePipeline[Annotated, Observation]):
    record = Observation

    def __init__(self, settings: Settings, labeller: Labeller, **annotator: Any) -> None:
        engine = presets.load(replace(settings, binary=settings.preset == "default"))
        super().__init__(settings, presets.splitter(settings), engine.policy)
        self._annotator, self._labeller = Annotator(settings, engine, **annotator), labeller

    def _analyse(self, passages: list[Passage]) -> list[Annotated | None]:
        return self._annotator.extract(sentences_of(passages))

    def _finisher(self, document: Document) -> Callable[[Annotated], list[Observation]]:
        resolver = self._annotator.resolver() if self.settings.resolve_pronouns else None

        def observe(annotated: Annotated) -> Iterator[Observation]:
            referents = resolver.resolve(annotated) if resolver else {}
            for subject, phrase, object_, triple in phrases.statements(annotated):
                if (
                    triple.negated
                    or triple.modality not in (None, "asserted")
                    or not 0 < len(phrase) <= _MOST_WORDS
                ):
                    continue
                one, other = (
                    referents[m].name if m in referents else m for m in (subject, object_)
                )
                forward, backward = (
                    self._labeller(document, one, other),
                    self._labeller(document, other, one),
                )
                if forward is not None and backward is not None:
                    yield Observation(
                        phrase,
                        (one.kinds[0], other.kinds[0]),
                        frozenset(forward),
                        frozenset(backward),
                    )

        return lambda annotated: list(set(observe(annotated)))  # a list in a sentence counts once


def by_claims(linker: Linker) -> Labeller:
    """Distant supervision: a knowledge base's claims between two linked names."""

    def label(document: Document, one: Mention, other: Mention) -> list[str] | None:
        subject, object_ = (
            linker.link(m.text, document.text, m.start - document.offset, m.kind)
            for m in (one, other)
        )
        return linker.kb.properties(subject, object_) if subject and object_ else None

    return label


def learn(
    observations: Iterable[Observation], seed: Schema, least: int = 2, new_predicates: bool = False
) -> Schema:
    """Adds to each predicate the phrases with the highest PMI², log(n(p, r)² / (n(p) n(r))).

    A phrase needs `least` uses with the predicate. A predicate without kinds gets those seen.
    """
    uses: Counter[tuple[tuple[str, ...], tuple[str, str]]] = Counter()
    together: defaultdict[str, Counter[tuple[tuple[str, ...], bool]]] = defaultdict(Counter)
    kinds: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for phrase, pair, forward, backward in observations:
        uses[phrase, pair] += 1
        for inverse, names in ((False, forward), (True, backward)):
            for name in names:
                together[name][phrase, inverse] += 1
                kinds[name][(pair[1], pair[0]) if inverse else pair] += 1
    schema = deepcopy(seed)
    for name, counts in sorted(together.items()):
        if name not in schema.predicates and not new_predicates:
            continue
        scored = []
        for (phrase, inverse), count in counts.items():
            chances = sum(uses[phrase, (b, a) if inverse else (a, b)] for a, b in kinds[name])
            if count >= least and count >= _LEAST_SHARE * chances:
                scored.append((-math.log(count**2 / (chances * counts.total())), phrase, inverse))
        if not scored:
            continue
        predicate = schema.predicates.setdefault(name, Predicate())
        for _, phrase, inverse in sorted(scored)[:_MOST_PHRASES]:
            own = predicate.inverse if inverse else predicate.phrases
            if phrase not in map(phrases.normalise, own):
                own.append(" ".join(phrase))
        for slot, own in enumerate((predicate.subject, predicate.object)):
            seen: Counter[str] = Counter()
            for pair, count in kinds[name].items():
                seen[pair[slot]] += count
            own[:] = own or sorted(
                k for k, n in seen.items() if n >= _LEAST_KIND_SHARE * seen.total()
            )
    return schema
