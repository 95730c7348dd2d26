"""Reads a predicate's label, such as "director", or a line that describes it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ielm_fast.kb import words
from ielm_fast.kb.phrases import (
    DETERMINERS,
    PREPOSITIONS,
    Cue,
    Phrases,
    cues,
    is_phrasal,
    of_oblique,
    of_transitive,
    split,
)

NAMED = ("PER", "ORG", "LOC", "MISC")
MEMBER, ABSTRACT = "MEMBER", "ABSTRACT"  # kinds that only a label asks for
# Their values are too many to list, and are the nouns before one of these: "a horror film".
_CLASSIFIERS = {
    **dict.fromkeys(["genre", "style"], "film movie novel book series game show play story"),
    **dict.fromkeys(["industry", "sector"], "company firm corporation business group startup"),
}
# Nouns that name the kind of an event's argument, with the prepositions that lead to that.
_CIRCUMSTANCES = {
    **dict.fromkeys("date time year day".split(), ("when", ("DATE",))),
    **dict.fromkeys("place location site".split(), ("in at near", ("LOC",))),
    **dict.fromkeys(["city", "town"], ("in at near", ("CITY",))),
    "country": ("in", ("COUNTRY", "DEMONYM")),
    **dict.fromkeys("cause reason".split(), ("of from for", ())),
    **dict.fromkeys("price cost".split(), ("for", ("MONEY",))),
}
_ACTORS = "company organization organisation firm body person entity".split()
# These say too little by themselves: as an alias, or with a class that the text does not confirm.
_VAGUE = "be have include contain use make take show feature follow involve give get".split()
_MOST_KINDS = 60  # of a relative or an officer, for each to be read as one
_AMOUNTS = "number amount count size".split()
_RELATIVES = ("who", "whom", "that", "which", "where", "when")
_SUBJECTS = ("subject", "someone", "somebody", "something", "x", "it", "they", "he", "she")
_OBJECTS = ("object", "another", "y", "someone", "something")


class Reading(NamedTuple):
    """A cue, and the kinds that the label itself asks of the arguments."""

    cue: Cue
    subject: tuple[str, ...] = ()
    object: tuple[str, ...] = ()
    # If there are any, the text must call the subject, or the object, by one of them.
    nouns: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())


def plain(name: str) -> str:
    """ "dateOfBirth", "DATE_OF_BIRTH" and "per:date_of_birth" are "date of birth"."""
    name = re.sub(r"\(.*?\)|^\w+:(?=\w)", "", name)
    return " ".join(split(re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_description(text: str) -> bool:
    """Whether it names its arguments, which a phrase does not."""
    given = split(text)
    return len(given) > 2 and (
        given[0] in (*DETERMINERS, *_SUBJECTS) or not set(_RELATIVES).isdisjoint(given)
    ) and not (given[0] in DETERMINERS and given[-1] == "of")  # fmt: skip


class Labels:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases

    def read(self, label: str) -> Iterator[Reading]:
        given = plain(label).split()
        if is_description(label):
            yield from self._described(given)
        else:
            yield from self._labelled([word for word in given if word not in DETERMINERS])

    def read_alias(self, alias: str, label: str) -> Iterator[Reading]:
        """Only an alias that is one verb, or a noun for a label that is one too, says enough."""
        given, own = plain(alias).split(), plain(label).split()
        verb = [word for word in given if self._phrases.lemma(word) != "be" and word != "also"]
        if given[-1:] == ["of"] or (verb and self._is_verb(verb)):
            usable = len(verb) == 1 or verb[-1] in PREPOSITIONS
        elif len(given) > 1 and (PREPOSITIONS & {*given} or self._is_verb(given[-1:])):
            usable = given[0] in _CIRCUMSTANCES
        else:
            # "Editor" says less than "film editor", and a "keeper" is as a rule no "curator".
            usable = bool(own) and own[-1] not in PREPOSITIONS and not self._is_verb(own)
            if usable and len(given) == 1:
                noun = " ".join(own) if words.is_noun(" ".join(own)) else own[-1]
                usable = given[0] not in own and words.may_be(given[0], words.singular(noun))
        for reading in self.read(alias) if usable else ():
            if reading.cue.words not in _VAGUE and MEMBER not in reading.object:
                yield reading

    def _class_of(self, noun: list[str]) -> tuple[str, ...]:
        """What a label's noun asks of an object: "island" in "located on island"."""
        key = self._phrases.key(_before(noun, PREPOSITIONS))
        return self._kinds(noun) or (("MISC", f"={key}") if key else ())

    def _nouns_for(self, noun: list[str]) -> tuple[str, ...]:
        """What a text may call one of a class, such as "river"; nothing for a wide class."""
        noun = [word for word in noun if word not in DETERMINERS]
        head = self._phrases.key(_before(noun, PREPOSITIONS)[-1:])
        key = own if words.is_noun(own := " ".join(noun)) else head
        if not head or head in _CIRCUMSTANCES or head in _ACTORS:
            return ()
        return (head, *sorted(word for word in words.members_of(key) if " " not in word))

    def _kinds(self, noun: list[str]) -> tuple[str, ...]:
        """Of the first noun phrase among the words."""
        noun = [word for word in _before(noun, PREPOSITIONS) if word not in DETERMINERS]
        head = self._phrases.key(noun[-1:])
        return _CIRCUMSTANCES[head][1] if head in _CIRCUMSTANCES else words.kinds_of(head)

    def _is_verb(self, given: list[str]) -> bool:
        """Whether a label starts with one. "Stars" is a verb, and "characters" is not."""
        first, lemma = given[0], self._phrases.lemma(given[0])
        if lemma in ("be", "have"):
            return True
        if not self._phrases.is_inflected(first):
            return (
                words.is_verb(first) and not words.is_noun(first) and not words.is_modifier(first)
            )
        if first.endswith("s"):
            return not words.is_noun(first) and words.kinds_of(lemma) != ("PER", "ORG")
        return (len(given) == 1 and not words.is_noun(first)) or not PREPOSITIONS.isdisjoint(
            given[1:2]
        )

    def _labelled(self, given: list[str]) -> Iterator[Reading]:
        if not given:
            return
        place = next((n for n, word in enumerate(given) if word in PREPOSITIONS), len(given))
        before, after, lemma = given[:place], given[place + 1 :], self._phrases.lemma
        if lemma(given[0]) == "have" and before[1:] and not after and given[-1] not in PREPOSITIONS:
            yield from self._labelled(given[1:])
        elif not before or given[-1] in PREPOSITIONS or is_phrasal(given):
            yield from self._verbal(given)
            if before and given[len(before) :] == ["of"]:  # "sibling of"
                noun = before[lemma(before[0]) == "be" :]
                for own in self._kinds_of_holder(self._phrases.key(noun)):
                    yield from map(Reading, cues(own, "H", "of P", True))
        elif self._is_verb(given):
            # "located on island" and "treats disease" end in a noun for their object.
            phrase = given[: place + 1] if after else given[: 1 + (lemma(given[0]) == "be")]
            kinds = self._class_of(given[len(phrase) :])
            vague = all(
                lemma(word) in (*_VAGUE, "locate", "situate", *PREPOSITIONS) for word in phrase
            )
            nouns = self._nouns_for(given[len(phrase) :]) if vague else ()
            for reading in self._verbal(phrase):
                yield reading._replace(object=NAMED if nouns else kinds, nouns=((), nouns))
            if len(given) == 1 and words.is_noun(lemma(given[0])):
                yield from self._noun([lemma(given[0])])
        elif lemma(before[-1]) in _CIRCUMSTANCES and (after or before[1:]):
            yield from self._circumstance(lemma(before[-1]), after or before[:-1])
        elif before[0] in _CIRCUMSTANCES and not after and self._is_verb(given[1:] or before):
            yield from self._circumstance(before[0], given[1:2])  # "date published"
        elif before[-1] in _AMOUNTS and after:
            yield from _typed(self._counted(after), object_=("NUM",))
        elif len(before) > 1 and not before[-1].endswith("s") and self._is_verb(before[-1:]):
            kinds = self._class_of(before[:-1])  # "award received"
            yield from _typed(of_transitive(lemma(before[-1]), True), object_=kinds)
        elif after and before[-1] in ("member", "part"):
            for cue in self._phrases.read(f"{before[-1]} of"):
                yield Reading(cue, (), NAMED, ((), self._nouns_for(after)))
        elif not after:
            yield from self._noun(before)
        elif self._kinds(before)[:1] != ("PER",):  # not "director of photography"
            # A river has a "mouth of the watercourse", but a person's age is no "age of consent".
            nouns = self._nouns_for(after)
            yield from (own._replace(nouns=(nouns, ())) for own in self._noun(before, whole=False))

    def _verbal(self, given: list[str]) -> Iterator[Reading]:
        """A phrase, and between names the same with its verb's synonyms."""
        found = list(self._phrases.read(" ".join(given)))
        yield from map(Reading, found)
        for cue in found:
            if not cue.derived and {cue.subject, cue.object} & {"I", "O", "S"}:
                for verb in words.verbs_like(cue.words):
                    yield Reading(cue._replace(words=verb, derived=True), NAMED)

    def _kinds_of_holder(self, noun: str) -> list[str]:
        """A wife is a "spouse", and a brother a "sibling"."""
        found = words.members_of(noun) if words.kinds_of(noun)[:1] == ("PER",) else set()
        few = sorted(found) if len(found) <= _MOST_KINDS else []
        return [self._phrases.key(own.split()) for own in few]

    def _circumstance(self, noun: str, event: list[str]) -> Iterator[Reading]:
        """ "Date of birth" is when someone was born."""
        slots, kinds = _CIRCUMSTANCES[noun]
        name = self._phrases.lemma(event[-1])
        found = [*cues(name, "P of", slots, True)]
        for key in (f"{self._phrases.key(event[-2:])} {noun}", f"{noun} of {name}"):
            found += cues(key, "P of", "H")
        for verb in {*words.verbs_of(name).events, *[name] * words.is_verb(name)}:
            found += of_oblique(verb, "I O", slots, True)
        # "Date of spacecraft launch" is not that of any launch.
        named = len(event) > 1 and words.is_noun(event[-2]) and not words.is_modifier(event[-2])
        nouns = self._nouns_for(event[-2:-1]) if named else ()
        return (Reading(cue, (), kinds, (nouns, ())) for cue in found)

    def _counted(self, noun: list[str]) -> Iterator[Cue]:
        key = self._phrases.key(noun[-1:])
        yield Cue(key, "P", "N")
        yield from (Cue(verb, "S", "O", True) for verb in words.verbs_of(key).patients)

    def _noun(self, given: list[str], whole: bool = True) -> Iterator[Reading]:
        """The object is the subject's "director": its holder, and the agent of its verb."""
        key, head = self._phrases.key(given[-3:]), self._phrases.lemma(given[-1])
        kinds = words.kinds_of(key) or words.kinds_of(head)
        actor = bool(kinds) and kinds[0] in ("PER", "ORG")
        subject = NAMED if actor else ()
        found = [*cues(key, "P of", "H", not whole)]
        if actor:
            found += cues(key, "for at", "H", True)
            for own in self._kinds_of_holder(key):
                found += cues(own, "P of", "H", True)
        else:
            found += [Cue(key, "P", "of", True), Cue(key, "T", "H", True), Cue(key, "T", "P", True)]
        yield from _typed(found, object_=kinds)
        events, agents, patients = words.verbs_of(key if whole else "")
        if len(given) > 1 and head in _ACTORS:  # "production company"
            agents = words.verbs_of(self._phrases.lemma(given[-2])).events
        if actor and whole and not agents:  # an architect is a designer
            agents = [v for own in words.synonyms_of(key) for v in words.verbs_of(own).agents]
        for verb in agents:
            if words.is_intransitive(verb) and actor:  # "invested in", "competes with"
                found = [Cue(verb, slot, "I", True) for slot in ("in", "with", "against")]
                yield from _typed(found, ("ORG",), kinds)
            yield from _typed((c.inverted() for c in of_transitive(verb, True)), subject, kinds)
        for verb in patients + ([] if agents or kinds else events):
            yield from _typed(of_transitive(verb, True), NAMED, kinds or NAMED)
        if whole and (not actor or head in _CLASSIFIERS):
            yield from self._members(key, head)

    def _members(self, key: str, head: str) -> Iterator[Reading]:
        """ "A football club" names a sport. A nationality's language is only that of a work."""
        for member in words.members_of(key, loosely=head in _CLASSIFIERS):
            subject = ("WORK",) if words.is_nationality(member) else NAMED
            if words.is_modifier(member) and subject == NAMED:
                continue
            yield Reading(
                Cue(f"={self._phrases.key(member.split())}", "H", "M"), subject, (MEMBER,)
            )
        if head in _CLASSIFIERS:
            nouns = (tuple(_CLASSIFIERS[head].split()), ())
            yield Reading(Cue("=", "H", "M", True), ("ORG", "MISC"), (MEMBER, ABSTRACT), nouns)

    def _described(self, given: list[str]) -> Iterator[Reading]:
        """ "The person who directed it", "a company buys another", "the film's director"."""
        place = next((n for n, word in enumerate(given) if word in _RELATIVES), None)
        if place is None:
            clause = [*self._clause(given, ())]
            noun = given[given.index("s") + 1 :] if "s" in given else _without_owner(given)
            yield from clause or self._labelled([w for w in noun if w not in DETERMINERS])
            return
        noun, relative, rest = given[:place], given[place], given[place + 1 :]
        fronted = [noun.pop()] if noun and noun[-1] in PREPOSITIONS else []
        kinds = self._kinds(noun) or {"when": ("DATE",), "where": ("LOC",)}.get(relative, ())
        kinds = kinds or (("PER", "ORG") if relative.startswith("who") else ())
        if not rest:
            return
        if rest[0] not in (*DETERMINERS, *_SUBJECTS):
            for cue, _, subject, _ in self._clause(["x", *rest], ()):
                yield Reading(cue.inverted(), subject or (NAMED if kinds else ()), kinds)
            return
        for ending in fronted or {"where": ["in", "at"], "when": ["in"]}.get(relative, [""]):
            yield from self._clause([*rest, *ending.split()], kinds)

    def _clause(self, given: list[str], kinds: tuple[str, ...]) -> Iterator[Reading]:
        """A subject, a phrase, and perhaps an object."""
        start = 1 + (given[0] in DETERMINERS)
        while start < len(given) and not self._phrases.is_inflected(given[start]):
            if given[start] in PREPOSITIONS:
                return
            start += 1
        if start >= len(given):
            return
        end = len(given)
        if not kinds and given[-1] not in PREPOSITIONS:
            marks = (n for n in range(start + 1, end) if given[n] in (*DETERMINERS, *_OBJECTS))
            end = max(marks, default=max(end - 1, start + 1))
            end -= given[end - 1] in DETERMINERS
        found = self._phrases.read(" ".join(given[start:end]))
        yield from _typed(found, self._kinds(given[:start]), kinds or self._kinds(given[end:]))


def _typed(
    found: Iterable[Cue], subject: tuple[str, ...] = (), object_: tuple[str, ...] = ()
) -> Iterator[Reading]:
    return (Reading(cue, subject, object_) for cue in found)


def _before(given: list[str], stops: Iterable[str]) -> list[str]:
    return given[: next((n for n, word in enumerate(given) if word in stops), None)]


def _without_owner(given: list[str]) -> list[str]:
    """ "The date of birth of a person" without its last three words."""
    places = [
        n for n in range(1, len(given) - 1) if given[n] == "of" and given[n + 1] in DETERMINERS
    ]
    return given[: max(places, default=None)]
