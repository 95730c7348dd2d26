"""Text in, facts in a fixed schema out."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from ielm_fast import presets
from ielm_fast.config import Settings, check_choice
from ielm_fast.corpus.stage import Stage
from ielm_fast.entities.values import amount, iso_date
from ielm_fast.kb.calibration import fact_weights, linker_weights
from ielm_fast.kb.claims import Analyses, Argument, Claim, ClaimPipeline
from ielm_fast.kb.linker import Linker, Method
from ielm_fast.kb.records import Fact
from ielm_fast.kb.rules import Rules, label_of
from ielm_fast.kb.schema import Schema
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.runtime.results import Passage
from ielm_fast.text.sentences import encodable

__all__ = ["Fact", "FactExtractor", "FactStage"]

THRESHOLD = 0.5
_AMOUNTS = ("NUM", "MONEY", "QUANTITY", "TIME")


class FactExtractor(ClaimPipeline[Fact]):
    """`schema` is a shipped one's name, a file or a dict, and `kb` a folder from `ielm kb build`.

    Without `learned`, only the schema's own words find facts, as in the paper. The other keywords
    are the fields of `Settings`; `threshold` applies to the facts.
    """

    record = Fact

    def __init__(
        self,
        schema: Schema | Mapping[str, Any] | str | os.PathLike[str],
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

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments, **vars(self.settings)), ()

    @property
    def signature(self) -> dict[str, Any]:
        decided = repr([self.schema.predicates, fact_weights(self.folder)])
        return self.settings.decisive() | self._arguments | {
            "threshold": self._threshold,
            "revision": self.revision,
            "schema": hashlib.sha256(decided.encode()).hexdigest()[:12],
            "kb": self.linker and self.linker.kb.meta["revision"],
        }  # fmt: skip

    def _claims(self, analyses: Analyses) -> list[Claim]:
        return [
            claim
            for claim in self._found(analyses)
            if self.rules[claim.rule].admits(claim.subject, claim.object)
            and claim.subject.name.lower() != claim.object.name.lower()  # nothing is its own parent
        ]

    def _rows(self, passage: Passage, claims: Sequence[Claim], first: int) -> list[Fact]:
        document, spans, number, _ = passage

        @cache
        def linked(name: str, type_: str | None, at: int) -> str | None:
            assert self.linker
            return self.linker.link(name, document.text, at - document.offset, type_)

        def link(own: Argument) -> str | None:
            entity = self.linker and own.named and own.type not in ("DATE", *_AMOUNTS)
            return linked(own.name, own.type, own.at) if entity else None

        facts = []
        for claim in claims:
            rule, subject, object_ = self.rules[claim.rule], claim.subject, claim.object
            start, end = spans[claim.sentence - first]
            facts.append(
                Fact(
                    document.id, document.source, number + claim.sentence - first,
                    encodable(document.text[start:end]), document.offset + start,
                    rule.predicate, subject.text, object_.text,
                    [(subject.start, subject.end)], [(object_.start, object_.end)],
                    link(subject), link(object_), claim.confidence, claim.attribution,
                    subject.resolved, object_.resolved, rule.phrase if claim.cue else None,
                    self._labels[rule.predicate], _type(subject), _type(object_), *_value(object_),
                    claim.time and iso_date(claim.time), claim.page,
                    subject.mentions, object_.mentions,
                )
            )  # fmt: skip
        return facts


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
