"""Finds the Wikidata property that a label stands for, and its predicate in `wikidata`."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ielm_fast.kb import words
from ielm_fast.kb.phrases import DETERMINERS, PREPOSITIONS, split
from ielm_fast.kb.schema import Predicate, Schema

_CIRCUMSTANCES = {
    **dict.fromkeys(["date", "year", "time"], "date"),
    **dict.fromkeys(["place", "location"], "place"),
}
# What other ontologies call the shipped properties, where Wikidata's own aliases lack it.
_OTHER_NAMES = {
    "P19": "born in, native of",
    "P26": "married, marriage",
    "P27": "citizenship",
    "P40": "-parent",
    "P54": "plays for, club",
    "P69": "graduated from, school attended",
    "P102": "party, political affiliation, party membership",
    "P108": "works for, works at, employed by, -employee",
    "P112": "established by, cofounder",
    "P131": "located in",
    "P159": "headquarters, headquartered in, based in, head office",
    "P169": "chief executive",
    "P355": "division",
    "P551": "lives in, resides in, place of residence, home location",
    "P749": "parent company",
}


class Property(NamedTuple):
    code: str
    inverse: bool = False

    @property
    def predicate(self) -> Predicate:
        """The shipped one, turned round if need be, or else an empty one."""
        own = shipped().get(self.code, Predicate())
        if not self.inverse:
            return own
        return replace(
            own, subject=own.object, object=own.subject, phrases=own.inverse, inverse=own.phrases,
            subject_nouns=own.object_nouns, object_nouns=own.subject_nouns,
            learned=[name[1:] if name[0] == "-" else f"-{name}" for name in own.learned],
        )  # fmt: skip


@cache
def shipped() -> dict[str, Predicate]:
    return Schema.load("wikidata").predicates


def _key(label: str) -> str:
    """The same for "date of birth", "birth year" and "date born", and for "has child"."""
    given = [word for word in split(label) if word not in DETERMINERS]
    if len(given) > 1 and words.lemma_of(given[0]) in ("be", "have"):
        given = given[1:]
    if len(given) > 1 and given[-1] == "name" and words.kinds_of(given[-2]):
        given = given[:-1]
    event = [word for word in given if word not in _CIRCUMSTANCES and word != "of"]
    circumstance = [_CIRCUMSTANCES[word] for word in given if word in _CIRCUMSTANCES]
    if len(event) == len(circumstance) == 1 and given[-1] != "of":
        return f"{circumstance[0]}:{words.verb_for(event[0])}"
    if given and given[-1] in PREPOSITIONS:
        return " ".join(map(words.lemma_of, given))
    return " ".join(words.singular(word) for word in given)


@cache
def _by_key() -> dict[str, Property | None]:
    """A label outranks an alias, and an alias of several properties stands for none."""
    found: dict[str, Property | None] = {}
    names = words.property_names()
    for code, (_, *aliases) in names.items():
        for key in set(map(_key, aliases)):
            found[key] = None if key in found else Property(code)
    for code, others in _OTHER_NAMES.items():
        found |= {_key(name): Property(code, name[0] == "-") for name in others.split(", ")}
    found |= {_key(own[0]): Property(code) for code, own in names.items() if "(" not in own[0]}
    return found | {_key(own.description): Property(code) for code, own in shipped().items()}


def property_of(label: str) -> Property | None:
    """ "Director of" is the inverse of "director", and "owns" that of "owned by"."""
    if label.upper() in words.property_names():
        return Property(label.upper())
    key = _key(label)
    if found := _by_key().get(key):
        return found
    first, *rest = split(label) or [""]
    if key.endswith(" of"):
        found = _by_key().get(_key(" ".join([first, *rest[:-1]])))
    elif not rest and first.endswith("s") and words.is_verb(words.lemma_of(first)):
        found = _by_key().get(f"{words.lemma_of(first)} by")
    return Property(found.code, not found.inverse) if found and found.code in shipped() else None
