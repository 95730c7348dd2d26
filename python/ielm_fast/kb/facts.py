"""Text in, facts in a fixed schema out."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from ielm_fast import presets
from ielm_fast._core import FactContext
from ielm_fast.config import Settings, check_choice
from ielm_fast.corpus.stage import Stage
from ielm_fast.entities.values import amount, iso_date
from ielm_fast.kb.calibration import linker_weights
from ielm_fast.kb.claims import Analyses, Argument, Claim, ClaimPipeline, OpenDocument
from ielm_fast.kb.inference import Laws, Link, Premise, Reasoner
from ielm_fast.kb.linker import Linker, Method
from ielm_fast.kb.places import are_peers
from ielm_fast.kb.records import Fact
from ielm_fast.kb.rules import Rules, label_of
from ielm_fast.kb.schema import Given, Schema
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.kb.words import place_of
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage
from ielm_fast.text.sentences import encodable

__all__ = ["Fact", "FactExtractor", "FactStage"]

THRESHOLD = 0.5
_AMOUNTS = ("NUM", "MONEY", "QUANTITY", "TIME")
_VALUES = ("DATE", *_AMOUNTS)


class FactExtractor(ClaimPipeline[Fact]):
    """`schema` is a shipped one's name, a file, a dict or a list of labels.

    `kb` is a folder from `ielm kb build`. Without `learned`, only the schema's own words find
    facts, as in the paper. The other keywords are the fields of `Settings`; `threshold` applies to
    the facts.
    """

    record = Fact

    def __init__(
        self,
        schema: Schema | Given,
        kb: str | os.PathLike[str] | None = None,
        *,
        linker: Method = "context",
        learned: bool = True,
        load: presets.Loader = presets.load,
        **settings: Any,
    ) -> None:
        check_choice("linker", linker, Method)
        self.schema = Schema.of(schema)
        self._arguments: dict[str, Any] = {
            "schema": self.schema,
            "kb": kb,
            "linker": linker,
            "learned": learned,
        }
        store = KnowledgeBase(kb) if kb else None
        chosen = Settings.of(**{"resolve_pronouns": True, **settings})
        super().__init__(chosen, load)
        self._threshold = THRESHOLD if chosen.threshold is None else chosen.threshold
        self.linker = store and Linker(store, linker, linker_weights(self.folder))
        self._labels = {name: label_of(name, own) for name, own in self.schema.predicates.items()}
        rules = Rules(self.schema, self.relations if learned else (), chosen.preset == "paper")
        if any(predicate.examples for predicate in self.schema.predicates.values()):
            from ielm_fast.kb.mapping import add_examples

            add_examples(rules, self.schema, chosen, load)
        self._use(rules, self._threshold)
        self._laws = Laws(rules.paths, self._threshold)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments, **vars(self.settings)), ()

    @property
    def signature(self) -> dict[str, Any]:
        decided = repr([self.schema.predicates, self._weights])
        return self.settings.decisive() | self._arguments | {
            "threshold": self._threshold,
            "revision": self.revision,
            "schema": hashlib.sha256(decided.encode()).hexdigest()[:12],
            "kb": self.linker and self.linker.kb.meta["revision"],
        }  # fmt: skip

    def _claims(self, analyses: Analyses, context: FactContext) -> list[Claim]:
        kind = kind_of(self._claim)
        kept: dict[tuple[Any, ...], Claim] = {}
        for claim in self._finder.find(*analyses, context, kind).objects(kind):
            rule, subject, object_ = self.rules[claim.rule], claim.subject, claim.object
            if subject.type == "NORP" and "DEMONYM" in rule.subject:
                _resolve_demonym(subject)
            if object_.type == "NORP" and "DEMONYM" in rule.object:
                _resolve_demonym(object_)
            # "Kentucky, Wisconsin" is a list, and no address.
            listed = claim.cue == "be|I|in" and subject.type == object_.type == "LOC"
            if listed and are_peers(subject.name, object_.name):
                continue
            # Nothing is its own parent.
            if rule.admits(subject, object_) and subject.name.lower() != object_.name.lower():
                one = subject.name if subject.named else subject.start
                other = object_.name if object_.named else object_.start
                key = (claim.sentence, rule.predicate, one, other)
                if key not in kept or kept[key].confidence < claim.confidence:
                    kept[key] = claim
        return list(kept.values())

    def _rows(
        self, passage: Passage, claims: Sequence[Claim], first: int, state: OpenDocument
    ) -> list[Fact]:
        document, spans, number, _ = passage
        ids: dict[tuple[str, int], str | None] = {}

        def linked(own: Argument) -> str | None:
            if not self.linker or not own.named or own.type in _VALUES:
                return None
            if (key := (own.name, own.at)) not in ids:
                at = own.at - document.offset
                ids[key] = self.linker.link(own.name, document.text, at, own.type)
            return ids[key]

        def fact(predicate: str, own: Claim | Link, phrase: str | None, page: int | None) -> Fact:
            subject, object_ = own.subject, own.object
            return Fact(
                document.id, document.source, index, sentence, document.offset + start,
                predicate, subject.text, object_.text,
                [(subject.start, subject.end)], [(object_.start, object_.end)],
                linked(subject), linked(object_), own.confidence, own.attribution,
                subject.resolved, object_.resolved, phrase,
                self._labels[predicate], _type(subject), _type(object_), *_value(object_),
                own.time and iso_date(own.time), page,
                subject.mentions[:], object_.mentions[:], [], [],
            )  # fmt: skip

        facts = []
        state.reasoner = state.reasoner or Reasoner(self._laws)
        for place, group in groupby(claims, attrgetter("sentence")):
            index, (start, end) = number + place - first, spans[place - first]
            sentence, stated = encodable(document.text[start:end]), []
            for claim in group:
                rule = self.rules[claim.rule]
                facts.append(fact(rule.predicate, claim, claim.cue and rule.phrase, claim.page))
                if rule.predicate in self._laws.predicates:
                    stated += _links(rule.predicate, claim, index)
            for link in state.reasoner.conclusions(index, stated) if stated else ():
                facts.append(own := fact(link.predicate, link, None, claim.page))
                own.premises = [f"({a}; {p}; {b})" for _, a, p, b in link.premises]
                own.premise_sentences = [premise.sentence_index for premise in link.premises]
        return facts


def _resolve_demonym(own: Argument) -> None:
    if place := place_of(own.text):
        own.resolved, own.name, own.type = place, place, "LOC"


def _links(predicate: str, claim: Claim, index: int) -> list[Link]:
    """Nothing follows from a fact about an unresolved "it", or about a common noun."""
    subject, object_ = claim.subject, claim.object
    if not (subject.named and object_.named and subject.type and object_.type):
        return []
    stated = (Premise(index, subject.name, predicate, object_.name),)
    return [
        Link(predicate, subject, object_, claim.confidence, claim.attribution, claim.time, stated)
    ]


def _type(argument: Argument) -> str | None:
    """As the graph's nodes have it."""
    return "CONCEPT" if argument.type == "NOUN" else argument.type


def _value(argument: Argument) -> tuple[str | None, str | None]:
    if argument.type == "DATE":
        return iso_date(argument.text), None
    found = amount(argument.text) if argument.type in _AMOUNTS else None
    return (f"{found.value:.15g}", found.unit or None) if found else (None, None)


@dataclass(frozen=True)
class FactStage(Stage):
    """Facts in a corpus run."""

    schema: Schema
    kb: str | None = None
    linker: Method = "context"
    learned: bool = True

    @property
    def record(self) -> type:
        return Fact

    def load(self) -> FactExtractor:
        return FactExtractor(
            self.schema, self.kb, linker=self.linker, learned=self.learned, **vars(self.settings)
        )
