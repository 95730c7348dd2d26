"""From a schema's phrases to the cues that `cpp/core/facts/statements.h` describes, and back."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ielm_fast._core import Vocabulary
from ielm_fast.kb import words

PREPOSITIONS = frozenset(
    """of in on at to by for from with as into under during since until near after before against
    over through within between about like across along around upon via""".split()
)
DETERMINERS = frozenset("a an the this that these those his her its their".split())
TITLE = "TITLE"  # in a phrase, any office or occupation
NUMBER = "NUM"  # in "has NUM employees", the object
_PARTICLES = ("over", "on", "in")  # these may end a verb as well as start its argument
_ADVERB_PARTICLES = ("up", "out", "off", "down", "back", "away")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Cue(NamedTuple):
    words: str
    subject: str  # its slot
    object: str
    derived: bool = False  # by word formation

    def inverted(self) -> "Cue":
        return self._replace(subject=self.object, object=self.subject)

    @property
    def key(self) -> str:
        return "|".join([self.words, *sorted([self.subject, self.object])])


def split(phrase: str) -> list[str]:
    return [word if word in (TITLE, NUMBER) else word.lower() for word in _WORD.findall(phrase)]


def is_phrasal(given: list[str]) -> bool:
    """Whether it is a verb and its particle, such as "set up"."""
    return len(given) == 2 and words.is_verb(given[0]) and given[1] in _ADVERB_PARTICLES


def cues(key: str, subjects: str, objects: str, derived: bool = False) -> Iterator[Cue]:
    """One for each pair of slots. With "in", "on" or "at", the object may be a date."""
    slots = objects.split()
    slots += ["when"] * bool({"in", "on", "at"} & set(slots))
    return (Cue(key, *pair, derived) for pair in product(subjects.split(), slots))


def of_transitive(verb: str, derived: bool = False) -> Iterator[Cue]:
    """In either voice, and as a noun: "its acquisition of", "the acquirer of"."""
    yield Cue(verb, "S", "O", derived)
    if verb.endswith(("ise", "ize")):
        yield Cue(verb[:-2] + ("se" if verb[-2] == "z" else "ze"), "S", "O", derived)
    events, agents, patients = words.nouns_of(verb)
    for noun in events:
        yield from cues(noun, "P by", "of", True)
        yield Cue(noun, "by", "P", True)
    for noun in agents:
        yield from cues(noun, "H", "of P", True)
    for noun in patients:
        yield from cues(noun, "of P", "H", True)


def of_oblique(verb: str, subjects: str, prepositions: str, derived: bool = False) -> Iterator[Cue]:
    """A verb with a preposition, and its noun with the same: "died in", "her death in"."""
    yield from cues(verb, subjects, prepositions, derived)
    for noun in words.nouns_of(verb).events:
        yield from cues(noun, "P of" if "O" in subjects else "P", prepositions, True)


class Phrases:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def lemma(self, word: str) -> str:
        return word if word == TITLE else self._vocabulary.lemma(word)

    def key(self, some: list[str]) -> str:
        return " ".join(map(self.lemma, some))

    def normalise(self, phrase: str) -> str:
        """As the paper does: lemmas, without auxiliaries, adjectives, adverbs or determiners."""
        return self._vocabulary.normalise(split(phrase))

    def is_inflected(self, word: str) -> bool:
        """Whether it is a verb's form other than its lemma, or looks like one."""
        lemma = self.lemma(word)
        plain = word.removeprefix("co-").replace("-", " ")
        return lemma != plain and (words.is_verb(lemma) or not words.is_noun(lemma))

    def is_bare(self, phrase: str) -> bool:
        """Whether it starts with a lemma, as those that `ielm kb map` learns do."""
        return all(self.lemma(word) == word for word in split(phrase)[:1])

    def read(self, phrase: str) -> Iterator[Cue]:
        """The cues of "subject PHRASE object"."""
        given = split(phrase)
        article = not DETERMINERS.isdisjoint(given)
        auxiliaries, body = [], [word for word in given if word not in DETERMINERS]
        while body and (self.lemma(body[0]) in ("be", "become", "have") or _is_adverb(body)):
            auxiliaries.append(self.lemma(body.pop(0)))
        preposition = body.pop() if body and body[-1] in PREPOSITIONS else None
        verbal = bool(body) and self.is_inflected(body[0]) and not body[0].endswith("s")
        verbal = verbal or (preposition == "by" and is_phrasal(body))  # "was set up by"
        if body[:1] == [NUMBER]:
            yield Cue(self.key(body[-1:]), "P", "N")
        elif "be" in auxiliaries or "become" in auxiliaries:
            if not body:
                yield from cues("be", "I", preposition or "O M")
            elif verbal and body[0].endswith("ing") and not article:
                yield from self._active(body, preposition)
            elif (verbal and not article) or (len(body) == 1 and given[0] == "be"):
                yield from self._passive(self.key(body), preposition)
            if body and preposition:
                yield from self._nominal(body, preposition)
        elif "have" in auxiliaries and (article or not verbal):
            yield from self._owned(self.key(body[-3:]), preposition)
        elif body:
            yield from self._active(body, preposition)
            if (preposition and not verbal and not body[0].endswith("s")) or given[
                0
            ] in DETERMINERS:
                yield from self._nominal(body, preposition or "of")
        elif preposition:
            yield from cues("be", "I", preposition)

    def _owned(self, noun: str, preposition: str | None) -> Iterator[Cue]:
        """As in "has a population of", "its population is" and "the population of Oslo is"."""
        if not noun:
            yield Cue("have", "S", "O")
        elif preposition in (None, "of"):
            yield from cues(noun, "P of", "H")
            yield from cues(noun, "P", preposition or "")
        else:
            yield from cues(noun, "P of", preposition)

    def _nominal(self, body: list[str], preposition: str) -> Iterator[Cue]:
        key = self.key(body[-3:])
        yield from cues(key, "H", "of P" if preposition == "of" else preposition)
        yield from cues(key, "O", preposition)  # an adjective
        yield from cues(key, "P T", "by" if preposition == "by" else "")  # "with music by"

    def _passive(self, verb: str, preposition: str | None) -> Iterator[Cue]:
        if preposition == "by":
            yield from (cue.inverted() for cue in of_transitive(verb))
        elif preposition:
            yield from of_oblique(verb, "O", preposition)
        else:
            yield from cues(verb, "O", "as O2 when")

    def _active(self, body: list[str], preposition: str | None) -> Iterator[Cue]:
        """With no auxiliary, "founded in" may be passive too."""
        first, plain = body[0], [body[0], *(w for w in body[1:] if not words.is_modifier(w))]
        present = self.is_inflected(first) and first.endswith(("s", "ing"))
        for verb in {self.key(body), self.key(plain if len(plain) > 1 else body)}:
            if not preposition:
                yield from of_transitive(verb)
                yield Cue(verb, "I", "when")
            elif preposition == "by" and not present:
                yield from self._passive(verb, preposition)
            else:
                past = self.is_inflected(first) and len(body) == 1 and not present
                subjects = "I S" if present else "I O" if past else "I O S"
                yield from of_oblique(verb, subjects, preposition)
                if preposition in _PARTICLES:
                    yield Cue(f"{verb} {preposition}", "S", "O")

    def like(self, cue: Cue) -> Iterator[Cue]:
        """The cue, and the other ways to say what it does."""
        yield cue
        if read := self.phrase_of(cue.key):
            forward = (cue.subject < cue.object) != read[1]
            for own in self.read(read[0]):
                yield (own if forward else own.inverted())._replace(derived=True)

    def phrase_of(self, key: str) -> tuple[str, bool] | None:
        """A phrase that has this cue, and whether the cue's second slot is its subject."""
        text, *slots = key.rsplit("|", 2)
        first, _, rest = text.partition(" ")
        if self.lemma(first) != first:  # "found" would be read as a form of "find"
            text = f"{words.inflections(first)[1]} {rest}".strip()
        if slots == ["1", "2"]:
            return text, False
        if slots == ["O", "S"]:
            return text, True
        owner, other = slots
        other = {"when": "in", "P": "of"}.get(other, other)
        if owner in ("H", "I", "O", "P", "S") and other in PREPOSITIONS:
            lead = {"O": "be ", "P": "have a "}.get(owner, "")
            return f"{lead}{text} {other}", False
        return None


def _is_adverb(body: list[str]) -> bool:
    first = body[0]
    return len(body) > 1 and (
        first == "also" or (first.endswith("ly") and words.is_modifier(first))
    )
