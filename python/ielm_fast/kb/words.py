"""What schemas need to know of English words. The tables and their credits are in `tables`."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ielm_fast._core import Vocabulary

FOLDER = Path(__file__).parent / "tables"
FORMS, CLASSES, PROPERTIES = "forms.json.gz", "classes.json.gz", "properties.json.gz"

_MOST_MEMBERS = 1200  # of a class; a larger one, such as "thing", says nothing
# What falls under each noun's first sense has these kinds. The first that fits counts.
_KINDS = {
    "person": ("PER", "ORG"),
    "organization": ("ORG", "PER"),
    "location": ("LOC", "NORP"),
    "body of water": ("LOC",),
    "time period": ("DATE",),
}
# Model-written. WordNet's are too loose to state a fact: it has "sanction" for "approve".
_SYNONYMS = """acquire buy purchase, found establish cofound, hire recruit, fund finance bankroll,
    build construct erect, manufacture fabricate, supply furnish, lease rent, defeat beat,
    ban prohibit outlaw forbid, inhibit suppress, require need necessitate, invent devise,
    write author pen, advise counsel, approve authorize authorise, replace supersede supplant,
    marry wed, kill slay, coach train, teach tutor, operate run, border adjoin abut, live reside
    dwell, locate situate, bury inter, collaborate cooperate, cause induce trigger, prevent avert,
    dismiss sack, arrest apprehend, portray depict, oversee supervise, sell divest, fine penalize"""


class Nouns(NamedTuple):
    """A verb's nouns, as in employment, employer and employee."""

    events: list[str]
    agents: list[str]
    patients: list[str]


@cache
def _table(name: str) -> Any:
    return orjson.loads(gzip.decompress((FOLDER / name).read_bytes()))


def inflections(lemma: str) -> list[str]:
    """The regular forms in -s, -ed and -ing. A doubled consonant makes a form irregular."""
    stem = lemma.removesuffix("e")
    if re.search("[^aeiou]y$", lemma):
        return [f"{lemma[:-1]}ies", f"{lemma[:-1]}ied", f"{lemma}ing"]
    return [
        lemma + ("es" if re.search("([sxz]|[cs]h)$", lemma) else "s"),
        f"{stem}ed",
        f"{stem}ing",
    ]


def vocabulary(words: Iterable[str] = ()) -> Vocabulary:
    """With the forms of those `words` that the table lacks, such as a trade's own verbs."""
    known = _table(FORMS)["lemmas"]
    more: dict[str, str] = {}
    for word in sorted(set(words)):
        if word.isalpha() and len(word) > 3 and word not in known and not is_verb(word):
            stem = re.sub("(?<=at|iz|is)ed$", "e", re.sub("ie[sd]$", "y", word))
            stem = re.sub("(?<![sui])s$|ed$", "", stem)
            more |= {form: stem for form in inflections(stem) if form not in known}
    more = {form: stem for form, stem in more.items() if not is_verb(form)}
    titles, idioms, places = (_table(FORMS)[part] for part in ("titles", "idioms", "demonyms"))
    return Vocabulary(known | more, set(titles), idioms, places)


def is_verb(lemma: str) -> bool:
    return lemma in _table(FORMS)["verbs"]


def lemma_of(word: str) -> str:
    lemma: str = _table(FORMS)["lemmas"].get(word) or word
    return lemma


def singular(word: str) -> str:
    """ "Awards" is "award". "Publishes" stays, since it is not the same as "published"."""
    lemma = lemma_of(word)
    return lemma if is_noun(lemma) and (word.endswith("s") or not is_verb(lemma)) else word


def verb_for(word: str) -> str:
    """The verb of which it is a form or the noun: "die" for "died" and for "death"."""
    lemma = lemma_of(word)
    return min(verbs_of(word).events, key=lambda verb: (verb == word, len(verb)), default=lemma)


def verbs_like(verb: str) -> list[str]:
    """The verbs that say the same of two names: "purchase" and "acquire" for "buy"."""
    groups = (group.split() for group in _SYNONYMS.split(","))
    return [other for group in groups if verb in group for other in group if other != verb]


def is_faith(name: str, alone: bool = False) -> bool:
    """Whether it names a religion or its followers: "Islam", "Sunni Muslims", "Catholic Church".

    With `alone`, only its last word counts, so that "Catholic priest" is none.
    """
    faiths, own = _table(FORMS)["faiths"], re.findall(r"\w+", name.lower())
    return any(w in faiths or w.removesuffix("s") in faiths for w in own[-1 if alone else 0 :])


def _entry(adjective: str, table: str) -> Any:
    known, plain = _table(FORMS)[table], " ".join(adjective.lower().replace("-", " ").split())
    forms = (plain, plain.removesuffix("s"), plain.rpartition(" ")[2].removesuffix("s"))
    return next((known[form] for form in (*forms, plain.rpartition(" ")[2]) if form in known), None)


def is_nationality(name: str) -> bool:
    """As in "Danish", "Polish-American" and "Americans", but not "Texan" or "Liberal"."""
    return bool(_entry(name, "nationalities"))


def place_of(adjective: str) -> str | None:
    """Denmark for "Danish", and Texas for "Texans"."""
    place: str | None = _entry(adjective, "demonyms")
    return place


def is_intransitive(verb: str) -> bool:
    return verb in _table(FORMS)["intransitive"]


def is_modifier(word: str) -> bool:
    """Whether it is as a rule an adjective or an adverb."""
    return bool(_table(FORMS)["lemmas"].get(word) == "")


def nouns_of(verb: str) -> Nouns:
    return Nouns(*(nouns.split() for nouns in _table(FORMS)["verbs"].get(verb) or [""] * 3))


@cache
def _verbs() -> dict[str, Nouns]:
    found: defaultdict[str, Nouns] = defaultdict(lambda: Nouns([], [], []))
    for verb in _table(FORMS)["verbs"]:
        for role, nouns in enumerate(nouns_of(verb)):
            for noun in nouns:
                found[noun][role].append(verb)
    return dict(found)


def verbs_of(noun: str) -> Nouns:
    """The verbs whose event, agent or patient the noun is."""
    return _verbs().get(noun, Nouns([], [], []))


def is_noun(lemma: str) -> bool:
    return lemma in _table(CLASSES)["senses"]


def _is_a(noun: str, other: str) -> bool:
    """By the first sense of each."""
    senses, above = (_table(CLASSES)[part] for part in ("senses", "above"))
    classes = senses.get(noun, [])[:1]
    for own in classes:
        classes += above[own]
    return senses[other][0] in classes


def kinds_of(noun: str) -> tuple[str, ...]:
    """The kinds of name that the things which a noun stands for have, if that is clear."""
    return next((kinds for name, kinds in _KINDS.items() if _is_a(noun, name)), ())


def may_be(phrase: str, noun: str) -> bool:
    """Whether a phrase may stand for one of a noun's kind, as "the violin" for an instrument."""
    senses, above = (_table(CLASSES)[part] for part in ("senses", "above"))
    head = phrase.lower().partition(" of ")[0].rpartition(" ")[2]
    classes = list(senses.get(lemma_of(head), ()))
    for own in classes:
        classes += above[own]
    wanted = senses.get(noun) or senses.get(noun.rpartition(" ")[2], ())
    return bool(wanted) and (not classes or not set(wanted).isdisjoint(classes))


def is_abstract(phrase: str) -> bool:
    """Whether its last noun stands for no object, group, time, format or status."""
    noun = phrase.lower().replace("-", " ").rpartition(" ")[2]
    others = ("group", "measure", "debut", "feature", "television", "parent", "liability")
    return _is_a(noun, "abstract entity") and not any(_is_a(noun, other) for other in others)


def synonyms_of(noun: str) -> list[str]:
    return [
        own for sense in _table(CLASSES)["senses"].get(noun, [])[:1] for own in _below()[1][sense]
    ]


@cache
def _below() -> tuple[dict[int, list[int]], dict[int, list[str]]]:
    classes: defaultdict[int, list[int]] = defaultdict(list)
    nouns: defaultdict[int, list[str]] = defaultdict(list)
    for own, above in enumerate(_table(CLASSES)["above"]):
        for other in above:
            classes[other].append(own)
    for noun, senses in _table(CLASSES)["senses"].items():
        for sense in senses[:2]:
            nouns[sense].append(noun)
    return classes, nouns


def members_of(noun: str, loosely: bool = False) -> set[str]:
    """The nouns for its kinds and instances: "tennis" for "sport". Loosely, by a second sense."""
    found: set[str] = set()
    senses = _table(CLASSES)["senses"]
    for sense in senses.get(noun, []):
        classes, nouns = _below()
        below = list(classes.get(sense, ()))
        for own in below:
            below += classes.get(own, ()) if len(below) <= _MOST_MEMBERS else ()
        if len(below) <= _MOST_MEMBERS:
            found.update(
                word
                for own in below
                for word in nouns.get(own, ())
                if senses[word][0] == own or loosely
            )
    return {word for word in found - {noun} if len(word) > 2}


def property_names() -> dict[str, list[str]]:
    """By its code, each Wikidata property's label, and then its aliases."""
    names: dict[str, list[str]] = _table(PROPERTIES)
    return names


def names_of(code: str) -> list[str]:
    return property_names().get(code, [])
