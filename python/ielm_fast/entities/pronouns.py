"""Gives third-person pronouns and bare surnames their antecedents, or when unsure leaves them."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ielm_fast._core import NameDirectory
from ielm_fast.entities.mentions import VALUES, Mention, Relation
from ielm_fast.entities.names import parse
from ielm_fast.entities.nouns import is_person
from ielm_fast.records import Sentence, Triple

# How many sentences back each family of pronouns reaches.
REACH = {"he": 12, "she": 12, "it": 3, "they": 3}
_MOST_CANDIDATES = 24
_PHRASE_END = re.compile(r"[,;:(]| (?:who|which|that|in|on|at|for|from|with|by|to)\b")
_EMPTY_IT = re.compile(
    r"\S* ?(?:is|was|'s|’s|seems|would be|will be|has been)\b[^,.;]{0,40}? (?:to|that|if|when)\b"
)
_SHARE = re.compile(r"^(?:many|most|some|all|several|both|a few|a number|two|three) of ")
_NOT_NOUNS = frozenset("this that there you what which who these those one".split())


class Annotated(NamedTuple):
    sentence: Sentence
    triples: list[Triple]
    syntax: list[Triple]  # the default preset's triples, which tell subjects from objects
    mentions: list[Mention]
    relations: list[Relation]


@dataclass(eq=False)
class Referent:
    name: Mention  # its fullest mention
    plural: bool
    person: bool
    sentence: int = 0  # of its latest mention of any kind
    place: int = 0
    subject: bool = False
    mentions: int = 0
    subjects: int = 0
    pronouns: list[str] = field(default_factory=list)  # the families that have stood for it


Features = dict[str, float]


class Resolver:
    """Takes one document's sentences in order. `weights` has a logistic model for each family."""

    def __init__(self, weights: Mapping[str, Mapping[str, float]], threshold: float) -> None:
        self._weights, self._threshold = weights, threshold
        self._recent: dict[Referent, None] = {}  # in order of latest mention
        self._by_text: dict[str, Referent] = {}
        self._people, self._named = NameDirectory(), list[Referent]()
        self._now = 0

    def triples(self, annotated: Annotated) -> list[Triple]:
        """The sentence's triples, with `subject_resolved` and `object_resolved` filled in."""
        names = {
            mention.span: referent.name.text
            for mention, referent in self.resolve(annotated).items()
        }
        for triple in annotated.triples:
            if len(triple.subject_spans) == 1:
                triple.subject_resolved = names.get(triple.subject_spans[0])
            if len(triple.object_spans) == 1:
                triple.object_resolved = names.get(triple.object_spans[0])
        return annotated.triples

    def resolve(self, annotated: Annotated) -> dict[Mention, Referent]:
        """The referent of each pronoun or short name that has a fuller mention before it."""
        self._now += 1
        sentence, resolved = annotated.sentence, {}
        for mention, subject in _phrases(annotated):
            if mention.kind in REACH:
                following = sentence.text[mention.start - sentence.offset :][:70]
                referent = self.choose(mention, dict(self._candidates(mention, subject, following)))
                if referent is None:
                    continue
                if mention.kind not in referent.pronouns:
                    referent.pronouns.append(mention.kind)
            elif mention.pronoun:
                continue
            else:
                referent = self._referent(mention)
            if referent.name.text != mention.text and (
                mention.pronoun or referent.name.kind == "PER"
            ):
                resolved[mention] = referent
            self._notice(referent, mention, subject)
        return resolved

    def choose(self, pronoun: Mention, candidates: dict[Referent, Features]) -> Referent | None:
        weights = self._weights[model_for(pronoun)]
        odds = {
            referent: math.exp(
                sum(weights.get(name, 0) * value for name, value in features.items())
            )
            for referent, features in candidates.items()
        }
        best = max(odds, key=odds.__getitem__, default=None)
        # The 1 stands for having no antecedent among them.
        return best if best and odds[best] / (1 + sum(odds.values())) >= self._threshold else None

    def _referent(self, mention: Mention) -> Referent:
        key, name = mention.text.lower(), parse(mention.text, "PER")
        people = (
            [self._named[n] for n in self._people.find(mention.text, "PER")]
            if mention.kind in ("PER", "NOUN") and mention.text.istitle()
            else []
        )
        referent = people[0] if len(people) == 1 else self._by_text.get(key)
        if referent is None:
            referent = self._by_text[key] = Referent(mention, _plural(mention), _person(mention))
            if mention.kind == "PER" and not name.lone:
                self._people.add(mention.text, "PER", len(self._named))
                self._named.append(referent)
        return referent

    def _notice(self, referent: Referent, mention: Mention, subject: bool) -> None:
        referent.subject = subject or (referent.subject and referent.sentence == self._now)
        referent.sentence, referent.place = self._now, mention.start
        referent.mentions += 1
        referent.subjects += subject
        self._recent.pop(referent, None)
        self._recent[referent] = None

    def _candidates(
        self, pronoun: Mention, subject: bool, following: str
    ) -> Iterator[tuple[Referent, Features]]:
        family, rank = pronoun.kind, 0
        possessive = pronoun.text.lower() in ("his", "her", "its", "their")
        ranks: dict[str, int] = {}
        for referent in reversed(self._recent):
            gap, kind = self._now - referent.sentence, referent.name.kind
            if gap > REACH[family] or rank >= _MOST_CANDIDATES:
                break
            if not _agrees(referent, family) or (
                gap > 1 and kind != "PER" and referent.mentions == 1
            ):
                continue
            near = "same" if gap == 0 else "previous" if gap == 1 else "far"
            role = "possessive" if possessive else "subject" if subject else "object"
            facts = [
                "bias", kind, near, f"{near} {role}", f"{kind} {min(ranks.get(kind, 0), 2)}",
                *[f"subject {near} {role}", "subject"] * referent.subject,
                *["same pronoun"] * (family in referent.pronouns),
                *["other pronoun"] * bool(set(referent.pronouns) - {family}),
                *["empty it"] * (family == "it" and bool(_EMPTY_IT.match(following))),
                *[f"{kind} plural"] * referent.plural,
            ]  # fmt: skip
            feminine = max(-4, min(referent.name.feminine, 4)) * (kind == "PER")
            yield referent, dict.fromkeys(facts, 1.0) | {
                "gap": math.log1p(gap),
                "rank": math.log1p(rank),
                "mentions": math.log(referent.mentions),
                "subjects": math.log1p(referent.subjects),
                "characters": math.log1p(min(abs(pronoun.start - referent.place), 500) / 20),
                "other gender": max(0, feminine if family == "he" else -feminine),
                "same gender": max(0, feminine if family == "she" else -feminine),
            }  # fmt: skip
            rank += 1
            ranks[kind] = ranks.get(kind, 0) + 1


def model_for(pronoun: Mention) -> str:
    return "he" if pronoun.kind == "she" else pronoun.kind


def _agrees(referent: Referent, family: str) -> bool:
    kind = referent.name.kind
    if family == "they":
        return referent.plural or kind == "ORG"
    if family == "it":
        return kind in ("ORG", "LOC", "MISC") or (kind == "NOUN" and not referent.plural)
    opposite = "she" if family == "he" else "he"
    return referent.person and not referent.plural and opposite not in referent.pronouns


def _head(mention: Mention) -> str:
    """The phrase up to its head noun."""
    return _SHARE.sub("", mention.text.lower()).partition(" of ")[0]


def _person(mention: Mention) -> bool:
    return mention.kind == "PER" or (mention.kind == "NOUN" and is_person(_head(mention)))


def _plural(mention: Mention) -> bool:
    head = _head(mention)
    if mention.kind == "PER":
        return False
    regular = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    return (
        regular
        or head.endswith(("people", "men", "children", "police"))
        or (mention.kind == "NOUN" and " and " in head)
    )


def _phrases(annotated: Annotated) -> list[tuple[Mention, bool]]:
    """The mentions and the other arguments of a sentence, in order, and which are subjects."""
    sentence = annotated.sentence
    found = {m: False for m in annotated.mentions if m.kind not in VALUES}
    for triple in annotated.syntax:
        verbal = bool(triple.relation_spans)
        for spans, subject in ((triple.subject_spans, verbal), (triple.object_spans, False)):
            start, end = spans[0]
            text = sentence.text[start - sentence.offset : end - sentence.offset]
            text = _PHRASE_END.split(text, maxsplit=1)[0].rstrip()
            head_end = start + len(text.partition(" of ")[0])
            named = next((m for m in annotated.mentions if m.start < head_end <= m.end), None)
            if named is None and text and text.count(" ") < 8 and text.lower() not in _NOT_NOUNS:
                named = Mention(start, start + len(text), text, "NOUN")
            if named and named.kind not in VALUES:
                found[named] = found.get(named, False) or subject
    # A phrase is whole only at its end: "his father" is no antecedent of "his".
    return sorted(found.items(), key=lambda item: (item[0].end, -item[0].start))
