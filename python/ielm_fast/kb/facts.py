"""Text in, facts in a fixed schema out."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

from ielm_fast import presets
from ielm_fast.config import Settings, check_choice
from ielm_fast.corpus.stage import Stage
from ielm_fast.entities.annotator import Annotator
from ielm_fast.entities.mentions import VALUES, Mention
from ielm_fast.entities.pronouns import Annotated, Referent
from ielm_fast.errors import InputError
from ielm_fast.kb import phrases, places
from ielm_fast.kb.linker import Linker, Method
from ielm_fast.kb.schema import PLACES, Schema
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.records import Document, Span, Triple
from ielm_fast.runtime.results import Passage
from ielm_fast.runtime.sentences import SentencePipeline, sentences_of

THRESHOLD = 0.5
# What a matching phrase is worth where the learned step has judged the same pair.
_BESIDE_LEARNED = 0.25
_PAPER = 0.6

_Key = tuple[str, Mention, Mention]


@dataclass
class Fact:
    doc_id: str
    source: str | None
    sentence_index: int
    sentence: str
    sentence_start: int
    predicate: str
    subject: str
    object: str
    subject_spans: list[Span]
    object_spans: list[Span]
    subject_id: str | None
    object_id: str | None
    confidence: float
    attribution: str | None
    subject_resolved: str | None
    object_resolved: str | None
    phrase: str | None  # the schema's phrase that matched, normalised; None if none did

    def __str__(self) -> str:
        return f"({'; '.join(self.cells()[:3])})"

    def cells(self) -> tuple[str, ...]:
        """For a table: the three slots, the confidence, and all the rest."""
        notes = (
            [f"{self.subject_id or 'NIL'} → {self.object_id or 'NIL'}"]
            if self.subject_id or self.object_id
            else []
        )
        notes += [f"[according to {self.attribution}]"] if self.attribution else []
        subject, object_ = (
            self.subject_resolved or self.subject,
            self.object_resolved or self.object,
        )
        return subject, self.predicate, object_, f"{self.confidence:.2f}", "; ".join(notes)


class _Claim(NamedTuple):
    predicate: str
    subject: Mention
    object: Mention
    confidence: float
    attribution: str | None
    phrase: str | None


class FactExtractor(SentencePipeline[tuple[Annotated, list[_Claim]], Fact]):
    """`schema` is a shipped one's name or a file, and `kb` a folder made by `ielm kb build`.

    Without `learned`, only the schema's phrases find facts, as in the paper. The other keywords are
    the fields of `Settings`; `threshold` applies to the facts.
    """

    record = Fact

    def __init__(
        self,
        schema: Schema | str | os.PathLike[str],
        kb: str | os.PathLike[str] | None = None,
        *,
        linker: Method = "context",
        learned: bool = True,
        load: presets.Loader = presets.load,
        **settings: Any,
    ) -> None:
        check_choice("linker", linker, Method)
        self.schema = schema if isinstance(schema, Schema) else Schema.load(schema)
        chosen = Settings.of(**{"resolve_pronouns": True, **settings})
        self._arguments: dict[str, Any] = {
            "schema": self.schema,
            "kb": kb,
            "linker": linker,
            "learned": learned,
        }
        self._threshold = THRESHOLD if chosen.threshold is None else chosen.threshold
        self.linker = Linker(KnowledgeBase(kb), linker) if kb else None
        # Each normalised phrase or learned relation: its predicates, and whether it inverts them.
        self._phrases: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
        self._heads: dict[str, list[tuple[str, bool]]] = {}
        for name, predicate in self.schema.predicates.items():
            for inverse, found in enumerate((predicate.phrases, predicate.inverse)):
                for phrase in set(map(phrases.normalise, found)) - {()}:
                    self._phrases.setdefault(phrase, []).append((name, bool(inverse)))
            for head in predicate.learned if learned else ():
                self._heads.setdefault(head.lstrip("-"), []).append((name, head.startswith("-")))
        # Every triple counts here: short ones from the default preset, both directions from paper.
        own: Any = {"binary": True, "threshold": 0}
        if chosen.preset == "paper":
            chosen = replace(chosen, max_triples=chosen.max_triples or 0)
            own = {"one_per_pair": False, "threshold": None}
        engine = load(replace(chosen, **own))
        self.annotator = Annotator(chosen, engine, self._heads)
        if unknown := self._heads.keys() - self.annotator.tagger.relations:
            raise InputError(
                f"the schema names {min(unknown)} as learned, and the model has no such relation"
            )
        self._learned = {name for found in self._heads.values() for name, _ in found}
        super().__init__(chosen, presets.splitter(chosen), engine.policy)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments, **vars(self.settings)), ()

    @property
    def signature(self) -> dict[str, Any]:
        return self.settings.decisive() | self._arguments | {
            "threshold": self._threshold,
            "revision": self.annotator.revision,
            "schema": hashlib.sha256(repr(self.schema.predicates).encode()).hexdigest()[:12],
            "kb": self.linker and self.linker.kb.meta["revision"],
        }  # fmt: skip

    def _analyse(self, passages: list[Passage]) -> list[tuple[Annotated, list[_Claim]] | None]:
        return [
            one and (one, list(self._claims(one)))
            for one in self.annotator.extract(sentences_of(passages))
        ]

    def _claims(self, annotated: Annotated) -> Iterator[_Claim]:
        if annotated.sentence.text.rstrip("\"'”’)").endswith("?"):
            return
        learned, mapped = self._learned_in(annotated), self._mapped_in(annotated)
        for key in {**learned, **mapped}:
            name, subject, object_ = key
            predicate, (worth, phrase) = self.schema.predicates[name], mapped.get(key, (0, None))
            confidence = round(1 - (1 - learned.get(key, 0)) * (1 - worth), 4)
            if (
                confidence >= self._threshold
                and _fits(subject, predicate.subject)
                and _fits(object_, predicate.object)
                and not subject.overlaps([object_.span])
                and (phrase or not _only_speaks(annotated, subject, object_))
            ):
                source = _source(annotated, subject, object_)
                if source is None or not (source.negated or source.modality != "asserted"):
                    yield _Claim(*key, confidence, source.attribution if source else None, phrase)

    def _learned_in(self, annotated: Annotated) -> dict[_Key, float]:
        found: dict[_Key, float] = {}
        for head, one, other, probability in annotated.relations:
            for name, inverse in self._heads[head]:
                key = (name, other, one) if inverse else (name, one, other)
                found[key] = max(found.get(key, 0), probability)
        return found

    def _mapped_in(self, annotated: Annotated) -> dict[_Key, tuple[float, str]]:
        found = {}
        for one, phrase, other, triple in phrases.statements(annotated):
            known = next(filter(self._phrases.__contains__, phrases.shortenings(phrase)), ())
            for name, inverse in self._phrases.get(known, ()):
                if name in self._learned and "NOUN" not in (one.kind, other.kind):
                    worth = _BESIDE_LEARNED
                else:
                    # A known phrase bears a triple out. The paper's scores are no probabilities.
                    worth = triple.confidence**0.5 if self.settings.preset == "default" else _PAPER
                found[(name, other, one) if inverse else (name, one, other)] = (
                    worth,
                    " ".join(known),
                )
        return found

    def _finisher(
        self, document: Document
    ) -> Callable[[tuple[Annotated, list[_Claim]]], list[Fact]]:
        resolver = self.annotator.resolver() if self.settings.resolve_pronouns else None

        @cache
        def link(name: Mention) -> str | None:
            if self.linker is None or name.pronoun or name.kind in VALUES:
                return None
            return self.linker.link(
                name.text, document.text, name.start - document.offset, name.kind
            )

        def finish(analysis: tuple[Annotated, list[_Claim]]) -> list[Fact]:
            annotated, claims = analysis
            referents: dict[Mention, Referent] = resolver.resolve(annotated) if resolver else {}
            facts = []
            for name, subject, object_, confidence, attribution, phrase in sorted(
                claims, key=lambda c: (c.subject, c.object, c.predicate)
            ):
                first, second = (_named(m, referents) for m in (subject, object_))
                if first.text.lower() == second.text.lower() or (
                    first.pronoun and first.kind == second.kind
                ):
                    continue  # nothing is its own parent
                facts.append(
                    Fact(
                        *annotated.sentence, name, subject.text, object_.text,
                        [subject.span], [object_.span],
                        link(first), link(second), confidence, attribution,
                        None if first is subject else first.text,
                        None if second is object_ else second.text, phrase,
                    )
                )  # fmt: skip
            return facts

        return finish


def _named(mention: Mention, referents: dict[Mention, Referent]) -> Mention:
    """The antecedent, if it is a name: a common noun has no kind, and links to nothing."""
    name = referents[mention].name if mention in referents else mention
    return mention if name.kind == "NOUN" else name


def _fits(mention: Mention, kinds: list[str]) -> bool:
    if not kinds:
        return mention.kind != "TITLE"  # which is a part of a NOUN that fits as well
    if not set(kinds).isdisjoint(mention.kinds):
        return True
    return (
        mention.kind == "LOC"
        and not set(kinds).isdisjoint(PLACES)
        and places.level_of(mention.text) in kinds
    )


def _only_speaks(annotated: Annotated, one: Mention, other: Mention) -> bool:
    """In "Reuters said that Ada left", nothing holds between Reuters and Ada."""
    return any(
        triple.attribution == speaker.text
        and told.overlaps([*triple.subject_spans, *triple.object_spans])
        for triple in annotated.syntax
        for speaker, told in ((one, other), (other, one))
        if not speaker.overlaps([*triple.subject_spans, *triple.object_spans])
    )


def _source(annotated: Annotated, subject: Mention, object_: Mention) -> Triple | None:
    """The triple whose stance a fact takes: the shortest that has its arguments in different slots,
    or failing that, the shortest with a verb that holds either.
    """
    ranked = []
    for triple in annotated.syntax:
        slots = [triple.subject_spans, triple.relation_spans, triple.object_spans]
        slots += [qualifier.spans for qualifier in triple.qualifiers]
        one, other = (
            {n for n, spans in enumerate(slots) if m.overlaps(spans)} for m in (subject, object_)
        )
        apart = bool(one and other and one != other)
        if apart or ((one or other) and triple.relation_spans):
            size = sum(end - start for spans in slots for start, end in spans)
            ranked.append(((not apart, not other, size), triple))
    return min(ranked, key=lambda item: item[0])[1] if ranked else None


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
