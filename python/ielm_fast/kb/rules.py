"""Turns a schema into the rules by which the native finder reads sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple, Protocol

from ielm_fast._core import NAMES, OTHER_KINDS
from ielm_fast.kb import labels, places, properties, words
from ielm_fast.kb.phrases import Cue, Phrases, is_phrasal, split
from ielm_fast.kb.schema import PLACES, Predicate, Schema, Step, path_of

_BITS = {name: 1 << bit for bit, name in enumerate(["NOUN", *NAMES[1:], *OTHER_KINDS])}
_WIDER = {
    "MISC": "MISC WORK PRODUCT EVENT",
    "NUM": "NUM MONEY QUANTITY COUNT",
    "ABSTRACT": "MEMBER",
    "NATIONALITY": "NORP",
    "DEMONYM": "NORP",
    "FAITH": "NORP ORG MISC NOUN",
    **dict.fromkeys(PLACES, "LOC"),
}
_ANYTHING = ("NOUN", *NAMES[1:])
_TIMES = (" in", " on", " at")
_VALUES = (("DATE",), ("NUM",), ("MONEY",))
_CODE = re.compile(r"P\d+")


class Standing(IntEnum):
    """As in `cpp/core/facts/finder.h`."""

    GIVEN, DERIVED, HINT = range(3)


class Named(Protocol):
    @property
    def type(self) -> str | None: ...
    @property
    def name(self) -> str: ...


class Rule(NamedTuple):
    predicate: str
    subject: tuple[str, ...]  # kinds; with none, anything fits
    object: tuple[str, ...]
    standing: Standing = Standing.GIVEN
    phrase: str | None = None  # the schema's own, normalised
    nouns: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # for its subject, and its object

    def admits(self, subject: Named, object_: Named) -> bool:
        """Whether the two are of the kinds that the finder cannot tell, such as a country."""
        return _fits(self.subject, subject.type, subject.name) and _fits(
            self.object, object_.type, object_.name
        )

    def takes(self, subject: Named, object_: Named) -> bool:
        """Whether two names that the finder has not matched to this rule are of its kinds."""
        return _is_of(self.subject, subject.type, subject.name) and _is_of(
            self.object, object_.type, object_.name
        )


@lru_cache(1 << 16)
def _is_of(kinds: tuple[str, ...], type_: str, name: str) -> bool:
    return bool(mask(kinds) & _BITS[type_]) and _fits(kinds, type_, name)


@lru_cache(1 << 16)
def _fits(kinds: tuple[str, ...], type_: str | None, name: str) -> bool:
    if labels.ABSTRACT in kinds:
        return words.is_abstract(name)
    if type_ == "NOUN" and (classes := [kind[1:] for kind in kinds if kind[0] == "="]):
        return any(words.may_be(name, own) for own in classes)
    narrow = {*PLACES, "NATIONALITY", "DEMONYM", "FAITH"}
    wide = tuple(kind for kind in kinds if kind not in narrow)
    if len(wide) == len(kinds) or (wide and (not type_ or mask(wide) & mask((type_,)))):
        return True
    if type_ == "LOC":
        return places.level_of(name) in kinds
    if "NATIONALITY" in kinds and type_ == "NORP" and words.is_nationality(name):
        return True
    return "FAITH" in kinds and words.is_faith(name, alone=type_ == "NOUN")


@cache
def mask(kinds: tuple[str, ...]) -> int:
    """A label's kind "=sport" is a common noun phrase for a sport."""
    given = ["NOUN" if kind[0] == "=" else kind for kind in kinds or _ANYTHING]
    names = {name for kind in given for name in _WIDER.get(kind, kind).split()}
    return sum(_BITS[name] for name in names)


def label_of(name: str, predicate: Predicate) -> str | None:
    """Its description, or else Wikidata's label for a code such as P131."""
    known = words.names_of(name) if not predicate.description and _CODE.fullmatch(name) else []
    return predicate.description or next(iter(known), None)


class Rules:
    """`cues` and `learned` hold each way to a predicate. A learned relation may start with "-".

    With `literal` a phrase matches only a triple's relation, as in the paper. `relations` are the
    model's, of which a label may take some; without any, each phrase counts by itself.
    """

    def __init__(self, schema: Schema, relations: Sequence[str], literal: bool) -> None:
        texts = [
            text
            for name, own in schema.predicates.items()
            for text in (labels.plain(name), own.description, *own.phrases, *own.inverse)
        ]
        self.vocabulary = words.vocabulary(word for text in texts for word in split(text))
        self.phrases = Phrases(self.vocabulary)
        self._labels, self._relations, self._literal = (
            labels.Labels(self.phrases),
            relations,
            literal,
        )
        self.cues: dict[tuple[Cue, Rule], None] = {}
        self.learned: dict[tuple[str, Rule], None] = {}
        self._codes: dict[str, tuple[Rule, bool]] = {}  # Wikidata's, and whether turned round
        self.paths: list[tuple[Rule, list[Step]]] = []  # from which each predicate follows
        for name, predicate in schema.predicates.items():
            nouns = (tuple(predicate.subject_nouns), tuple(predicate.object_nouns))
            rule = Rule(name, tuple(predicate.subject), tuple(predicate.object), nouns=nouns)
            self.paths += [(rule, path_of(path)) for path in predicate.follows_from if not literal]
            named = [] if literal else list(self._labels_of(name, predicate))
            self._add(rule, predicate, without=named)
            for label in named:
                self._add_label(rule, label)
        self._drop_rivals()
        self._borrow_paths()

    def add_cues(self, found: Iterable[Cue], rule: Rule) -> None:
        for cue in found:
            standing = max(rule.standing, Standing(cue.derived))
            self.cues[cue._replace(derived=False), rule._replace(standing=standing)] = None

    def _labels_of(self, name: str, predicate: Predicate) -> Iterator[str]:
        """A phrase is a label if it is the predicate's name, a description, or no verb."""
        coded = _CODE.fullmatch(name) and predicate.phrases + predicate.inverse
        if predicate.learned or (coded and predicate.description):
            return
        for phrase in predicate.phrases:
            given = split(phrase)
            if (
                labels.plain(phrase) == labels.plain(name)
                or labels.is_description(phrase)
                or self._is_noun_phrase(given)
            ):
                yield phrase
        if predicate.description:
            yield predicate.description
        if not (predicate.phrases or predicate.inverse or predicate.examples):
            yield label_of(name, Predicate()) or name

    def _is_noun_phrase(self, given: list[str]) -> bool:
        if not given or given[-1] in labels.PREPOSITIONS or self.phrases.is_inflected(given[0]):
            return False
        return not is_phrasal(given) and (len(given) > 1 or not words.is_verb(given[0]))

    def _add(self, rule: Rule, predicate: Predicate, without: Sequence[str] = ()) -> None:
        heads = predicate.learned if self._relations else []
        self.learned |= dict.fromkeys((head, rule) for head in heads)
        for inverse, given in enumerate((predicate.phrases, predicate.inverse)):
            for phrase in given:
                normal = self.phrases.normalise(phrase)
                if not normal or (phrase in without and not inverse):
                    continue
                found = [] if self._literal else list(self.phrases.read(phrase))
                if "DATE" not in (rule.subject if inverse else rule.object):
                    # "Died" takes a date only where the schema asks for one.
                    found = [c for c in found if c.object != "when" or normal[-3:] in _TIMES]
                found = [cue.inverted() if inverse else cue for cue in found]
                # Without its adjective, "prime minister" would match any minister.
                if not found or not any(map(words.is_modifier, split(phrase))):
                    found.append(Cue(normal, *(("2", "1") if inverse else ("1", "2"))))
                backed = heads or any(rule.nouns)
                hint = backed and not self._literal and self.phrases.is_bare(phrase)
                standing = Standing.HINT if hint else rule.standing
                self.add_cues(found, rule._replace(standing=standing, phrase=normal))

    def _add_label(self, rule: Rule, label: str) -> None:
        """By its own words, and by all that is known of the Wikidata property that has it."""
        own = list(self._labels.read(label))
        found = properties.property_of(label if _CODE.fullmatch(label) else labels.plain(label))
        known = found.predicate if found else Predicate()
        nouns = (tuple(known.subject_nouns), tuple(known.object_nouns))
        typed = rule._replace(
            subject=rule.subject or tuple(known.subject),
            object=rule.object or tuple(known.object),
            nouns=rule.nouns if any(rule.nouns) else nouns,
        )
        # The label's very words hold of anything, as "lives in" does of animals.
        for reading in own:
            chosen = typed if reading.cue.derived else rule
            self._add_readings(chosen._replace(phrase=labels.plain(label)), [reading])
        if not found:
            return
        self._codes.setdefault(found.code, (typed, found.inverse))
        if not self._relations or {head.lstrip("-") for head in known.learned} <= {
            *self._relations
        }:
            self._add(typed, known)
        if known.phrases or known.inverse or found.inverse:
            return
        # An alias may be loose, so it counts between names, or for one of the label's values.
        loose = typed._replace(subject=typed.subject or labels.NAMED, standing=Standing.DERIVED)
        turned = {reading.cue.inverted()[:3] for reading in own}
        aliases = {
            labels.plain(alias): list(self._labels.read_alias(alias, label))
            for alias in words.names_of(found.code)
        }
        # If the label or one alias asks for a date or an amount, all do.
        asked = (r.object for readings in (own, *aliases.values()) for r in readings)
        listed = any(labels.MEMBER in reading.object for reading in own)  # an instrument is no name
        kinds = (*(["MISC"] if listed else labels.NAMED), f"={labels.plain(label)}")
        kinds = next((values for values in asked if values in _VALUES), kinds)
        for alias, readings in aliases.items():
            kept = (
                r._replace(object=r.object or kinds) for r in readings if r.cue[:3] not in turned
            )
            self._add_readings(loose._replace(phrase=alias), kept)

    def _add_readings(self, rule: Rule, readings: Iterable[labels.Reading]) -> None:
        for cue, subject, object_, nouns in readings:
            kinds = object_ if labels.MEMBER in object_ else rule.object or object_
            if cue.object != "when" or "DATE" in kinds or (rule.phrase or "")[-3:] in _TIMES:
                own = rule._replace(subject=rule.subject or subject, object=kinds)
                if any(nouns):
                    own = own._replace(nouns=nouns, standing=Standing.HINT)
                self.add_cues([cue], own)

    def _borrow_paths(self) -> None:
        """Labels follow from one another as the properties of the `wikidata` schema do."""
        for code, (rule, turned) in self._codes.items():
            for path in map(path_of, properties.Property(code).predicate.follows_from):
                if all(step.predicate in self._codes for step in path):
                    own = [
                        Step(
                            self._codes[name][0].predicate, inverse ^ self._codes[name][1] ^ turned
                        )
                        for name, inverse in path
                    ]
                    self.paths.append((rule, own[::-1] if turned else own))

    def _drop_rivals(self) -> None:
        """A cue that the schema gives for one predicate is not derived for another."""
        given: dict[Cue, list[Rule]] = {}
        for cue, rule in self.cues:
            if rule.standing == Standing.GIVEN:
                given.setdefault(cue, []).append(rule)
        self.cues = {
            (cue, rule): None
            for cue, rule in self.cues
            if rule.standing != Standing.DERIVED
            or not any(_overlap(rule, other) for other in given.get(cue, ()))
        }


def _overlap(one: Rule, other: Rule) -> bool:
    return bool(mask(one.subject) & mask(other.subject) and mask(one.object) & mask(other.object))


def native(rules: Rules, relations: Mapping[str, int]) -> tuple[list[Rule], list[list[Any]]]:
    """The rules by number, and the cues, learned relations and nouns as the finder takes them."""
    numbers = {rule: None for _, rule in (*rules.cues, *rules.learned)}
    predicates = {name: n for n, name in enumerate({rule.predicate: None for rule in numbers})}
    lists = {own: n for n, own in enumerate({o: None for r in numbers for o in r.nouns if o})}
    rows = {
        rule: (
            number, predicates[rule.predicate], mask(rule.subject), mask(rule.object),
            rule.standing, *(lists.get(own, -1) for own in rule.nouns),
        )
        for number, rule in enumerate(numbers)
    }  # fmt: skip
    nouns = [[form for noun in own for form in (noun, words.inflections(noun)[0])] for own in lists]
    cues = [(cue.key, cue.subject > cue.object, rows[rule]) for cue, rule in rules.cues]
    learned = [(relations[name.lstrip("-")], name[0] == "-", rows[r]) for name, r in rules.learned]
    return list(numbers), [cues, learned, nouns]
