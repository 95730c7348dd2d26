"""Learns which phrases express which predicates: from examples, or by PMI² from distant labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from ielm_fast import presets
from ielm_fast._core import FactContext
from ielm_fast.config import Settings
from ielm_fast.entities.values import iso_date
from ielm_fast.errors import InputError
from ielm_fast.kb.claims import Analyses, Argument, Claim, ClaimPipeline
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.phrases import Cue, Phrases
from ielm_fast.kb.rules import Rule, Rules
from ielm_fast.kb.schema import EXAMPLE_MARKS, Predicate, Schema
from ielm_fast.kb.words import vocabulary
from ielm_fast.records import Document, Span
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage

_MOST_PHRASES, _MOST_WORDS = 25, 4
_LEAST_SHARE = 0.4  # of a phrase's uses between fitting arguments, for it to stand for a predicate
_LEAST_KIND_SHARE = 0.08


class Observation(NamedTuple):
    """A phrase between two arguments, and the predicates that hold from each to the other."""

    phrase: str
    kinds: tuple[str, str]
    forward: frozenset[str]
    backward: frozenset[str]


Labeller = Callable[[Document, Argument, Argument], Sequence[str] | None]
"""The predicates from one argument to another, or None if nothing is known of the two."""


class Statements(ClaimPipeline[Claim]):
    """Every two arguments that a sentence joins, with the cue that joins them."""

    record = Claim

    def __init__(self, settings: Settings, load: presets.Loader = presets.load) -> None:
        super().__init__(settings, load)
        rules = Rules(Schema({}), (), settings.preset == "paper")
        self.phrases = rules.phrases
        self._use(rules, 0)

    def _claims(self, analyses: Analyses, context: FactContext) -> list[Claim]:
        return self._finder.observe(*analyses, context, kind_of(Claim)).objects(kind_of(Claim))

    def _rows(self, passage: Passage, claims: Sequence[Claim], *_: object) -> list[Claim]:
        return list(claims)


def observe(
    documents: Iterable[Document], settings: Settings, labeller: Labeller
) -> Iterator[Observation]:
    """The paper preset's phrases are its triples' relations; the default's are the tree's."""
    statements = Statements(settings)
    for chunk in statements.stream(documents):
        for (document, *_), claims in chunk.by_passage():
            found: dict[tuple[int, Observation], None] = {}  # a list in a sentence counts once
            for claim in claims:
                cue = claim.cue or ""
                read = statements.phrases.phrase_of(cue)
                if not read or cue.endswith("|1|2") != (settings.preset == "paper"):
                    continue
                phrase, inverse = read
                one, other = (
                    (claim.object, claim.subject) if inverse else (claim.subject, claim.object)
                )
                if not 0 < len(phrase.split()) <= _MOST_WORDS or not one.type or not other.type:
                    continue
                forward, backward = labeller(document, one, other), labeller(document, other, one)
                if forward is not None or backward is not None:
                    held = (frozenset(forward or ()), frozenset(backward or ()))
                    found[claim.sentence, Observation(phrase, (one.type, other.type), *held)] = None
            yield from (observation for _, observation in found)


def by_claims(linker: Linker) -> Labeller:
    """Distant supervision: a knowledge base's claims from a linked name to another or a date."""

    def link(document: Document, own: Argument) -> str | None:
        at = own.at - document.offset
        return linker.link(own.name, document.text, at, own.type) if own.named else None

    def label(document: Document, one: Argument, other: Argument) -> list[str] | None:
        subject = one.type != "DATE" and link(document, one)
        object_ = subject and (
            iso_date(other.text) if other.type == "DATE" else link(document, other)
        )
        return linker.kb.properties(subject, object_) if subject and object_ else None

    return label


def add_examples(rules: Rules, schema: Schema, settings: Settings, load: presets.Loader) -> None:
    """Gives each predicate the cues that join the marked words of its examples."""
    given = [(name, own, text) for name, own in schema.predicates.items() for text in own.examples]
    marked = [_unmarked(text) for *_, text in given]
    found = Statements(replace(settings, lines=True), load).pipe(text for text, _ in marked)
    for (name, own, text), (_, spans), claims in zip(given, marked, found, strict=True):
        cues = list(_joining(claims, *spans))
        if not cues:
            raise InputError(f"{name}: no phrase was found between the marked words of {text!r}")
        # A triple's relation alone may lack a noun that the tree's cues have.
        longest = max(len(cue.words.split()) * (cue.subject not in "12") for cue in cues)
        for cue in cues:
            if len(cue.words.split()) >= longest and (cue.words != "be" or len(cues) == 1):
                rule = Rule(name, tuple(own.subject), tuple(own.object), phrase=cue.words)
                rules.add_cues(rules.phrases.like(cue), rule)


def _unmarked(example: str) -> tuple[str, list[Span]]:
    marks = [found.span() for pattern in EXAMPLE_MARKS for found in pattern.finditer(example)]
    cuts = sorted(place for start, end in marks for place in (start, end - 1))
    text = "".join(letter for place, letter in enumerate(example) if place not in cuts)
    return text, [(a - cuts.index(a), b - 1 - cuts.index(b - 1)) for a, b in marks]


def _joining(claims: Iterable[Claim], subject: Span, object_: Span) -> Iterator[Cue]:
    def at(own: Argument, span: Span) -> bool:
        return span[0] < own.end <= span[1]

    for claim in claims:
        words, one, other = (claim.cue or "").rsplit("|", 2)
        cue = Cue(words, one, other)
        if at(claim.subject, subject) and at(claim.object, object_):
            yield cue
        elif at(claim.object, subject) and at(claim.subject, object_):
            yield cue.inverted()


def learn(
    observations: Iterable[Observation], seed: Schema, least: int = 2, new_predicates: bool = False
) -> Schema:
    """Adds to each predicate the phrases with the highest PMI², log(n(p, r)² / (n(p) n(r))).

    A phrase needs `least` uses with the predicate. A predicate without kinds gets those seen.
    """
    uses: Counter[tuple[str, tuple[str, str]]] = Counter()
    together: defaultdict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    kinds: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for phrase, pair, forward, backward in observations:
        uses[phrase, pair] += 1
        for inverse, names in ((False, forward), (True, backward)):
            for name in names:
                together[name][phrase, inverse] += 1
                kinds[name][(pair[1], pair[0]) if inverse else pair] += 1
    schema, normalise = deepcopy(seed), Phrases(vocabulary()).normalise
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
            if normalise(phrase) not in map(normalise, own):
                own.append(phrase)
        for slot, own in enumerate((predicate.subject, predicate.object)):
            seen: Counter[str] = Counter()
            for pair, count in kinds[name].items():
                seen[pair[slot]] += count
            own[:] = own or sorted(
                k for k, n in seen.items() if n >= _LEAST_KIND_SHARE * seen.total()
            )
    return schema
