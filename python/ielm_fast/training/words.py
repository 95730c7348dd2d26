"""Derives the tables in `kb/tables` from WordNet 3.0 and from Wikidata's property labels.

python -m ielm_fast.training.words WORDNET_FOLDER wikidata-properties.tsv.gz
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ielm_fast.kb import words

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_KEY = dict(zip("12345", "nvara", strict=True))
_PERSON, _EVENTS = 18, (4, 10, 11, 21, 22, 26)  # the numbers of WordNet's lexicographer files
_TRANSITIVE = {"05", "08", "09", "10", "11", "14", "15", "17", "19", "21"}  # of its verb frames
# Each is a noun's sense. What falls under the first is an office or an occupation, unless it falls
# under the second.
_TITLES = """worker.1 professional.1 leader.1 creator.2 scientist.1 entertainer.1 athlete.1
    communicator.1 expert.1 intellectual.1 engineer.1 businessperson.1 adjudicator.1 authority.3
    negotiator.1 advocate.2 farmer.1 explorer.1 activist.1 lawman.1 defender.2 president.1"""
_NOT_TITLES = (
    "relative.1 friend.1 wrongdoer.1 witness.1 hero.1 source.4 volunteer.2 campaigner.1 owner.1"
)
# WordNet lacks these, or has them for a language or an island first.
_MORE_NATIONALITIES = """British United_Kingdom, American United_States, English England, Scottish
    Scotland, Welsh Wales, Irish Ireland, Czech Czech_Republic, Slovak Slovakia, Korean Korea,
    Serbian Serbia, Bosnian Bosnia_and_Herzegovina, Macedonian Macedonia, Montenegrin Montenegro,
    Kosovar Kosovo, Taiwanese Taiwan, Palestinian Palestine, Emirati United_Arab_Emirates, Saudi
    Saudi_Arabia, Argentine Argentina, Filipino Philippines, Soviet Soviet_Union, Ottoman
    Ottoman_Empire, Thai Thailand, Persian Persia, Greek Greece, Australian Australia, Chinese
    China, Malaysian Malaysia, Sri_Lankan Sri_Lanka, Cypriot Cyprus, Bahraini Bahrain, Belizean
    Belize, Barbadian Barbados, Mauritanian Mauritania, Puerto_Rican Puerto_Rico, Surinamese
    Suriname, Maldivian Maldives, Ivorian Ivory_Coast, Luxembourgish Luxembourg, Nigerien Niger"""
_COUNTRIES, _OTHER_PLACES = "country.2 country.1", "state.1 continent.1 city.1 geographical_area.1"
_NEWER_TITLES = "ceo cfo coo cto cio chair chairperson founder cofounder spokesperson blogger"


@dataclass
class _Synset:
    file: int
    words: list[str]
    capitals: list[str]  # those of them that are written with one
    names: list[str]  # as they are written
    pointers: list[tuple[str, str, int, int]]  # symbol, target, and the words that it joins
    transitive: bool


class _WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, _Synset] = {}
        self.senses: dict[str, dict[str, list[str]]] = {part: {} for part in _PARTS}
        self.irregular: dict[str, dict[str, str]] = {}
        for part, name in _PARTS.items():
            for row in _rows(folder / f"index.{name}"):
                self.senses[part][_plain(row[0])] = [part + n for n in row[-int(row[2]) :]]
            self.irregular[part] = {row[0]: row[1] for row in _rows(folder / f"{name}.exc")}
        for part in "nva":
            for row in _rows(folder / f"data.{_PARTS[part]}"):
                end = 4 + 2 * int(row[3], 16)
                pointers = [
                    (row[at], row[at + 2] + row[at + 1], *divmod(int(row[at + 3], 16), 256))
                    for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)
                ]
                frames = row[end + 3 + 4 * len(pointers) :: 3]
                transitive = not _TRANSITIVE.isdisjoint(frames)
                own = list(map(_plain, row[4:end:2]))
                capitals = [word.lower() for word in row[4:end:2] if word[0].isupper()]
                self.synsets[part + row[0]] = _Synset(
                    int(row[1]), own, capitals, row[4:end:2], pointers, transitive
                )
        self.uses: Counter[tuple[str, str]] = Counter()
        for key, _, count in _rows(folder / "cntlist.rev"):
            word, _, sense = key.partition("%")
            self.uses[_plain(word), _PART_OF_KEY[sense[0]]] += int(count)

    def linked(self, synset: str, *symbols: str) -> list[str]:
        return [target for symbol, target, *_ in self.synsets[synset].pointers if symbol in symbols]

    def below(self, senses: str) -> set[str]:
        named = (sense.split(".") for sense in senses.split())
        found = [self.senses["n"][_plain(word)][int(number) - 1] for word, number in named]
        for synset in found:
            found += self.linked(synset, "~")
        return set(found)

    def commonest_part(self, word: str) -> str:
        parts = [part for part in _PARTS if word in self.senses[part]]
        return max(parts, key=lambda p: (self.uses[word, p], len(self.senses[p][word])), default="")


def _rows(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("utf-8").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def _plain(word: str) -> str:
    return word.lower().replace("_", " ").replace("-", " ")


def _titles(net: _WordNet) -> set[str]:
    wanted = net.below(_TITLES) - net.below(_NOT_TITLES)
    return {*_NEWER_TITLES.split()} | {
        noun
        for noun, senses in net.senses["n"].items()
        if "." not in noun
        and next((s for s in senses[:2] if net.synsets[s].file == _PERSON), None) in wanted
    }


def _faiths(net: _WordNet) -> list[str]:
    """Religions and their followers, as far as they are written with a capital."""
    wanted = net.below("religion.1 religion.2 religious_person.1 denomination.1")
    found = {word for synset in wanted for word in net.synsets[synset].capitals if word.isalpha()}
    own = [word for word in found if set(net.senses["n"][word][:2]) & wanted]
    return sorted(
        {*own, "jewish", "islamic", "orthodox", "evangelical"}
        - {"friend", "brother", "father", "sister"}
    )


def _demonyms(net: _WordNet, classes: str) -> dict[str, str]:
    """The adjectives of the places that fall under these senses, each with its place's name."""
    places = {own for synset in net.below(classes) for own in net.linked(synset, "~i")}
    found = {}
    for adjective, senses in net.senses["a"].items():
        named = (
            net.synsets[target].names[max(word - 1, 0)]
            for sense in senses
            if net.synsets[sense].capitals
            for symbol, target, _, word in net.synsets[sense].pointers
            if symbol == "\\" and target in places
        )
        if place := next(named, None):
            found[adjective] = place
    pairs = (pair.split() for pair in _MORE_NATIONALITIES.split(","))
    found |= {_plain(adjective): place for adjective, place in pairs}
    return {adjective: place.replace("_", " ") for adjective, place in sorted(found.items())}


def _idioms(net: _WordNet, titles: set[str]) -> list[str]:
    """Nouns of two words that end in a title and are none, such as "best man"."""
    wanted = net.below(_TITLES) - net.below(_NOT_TITLES)
    return sorted(
        noun
        for noun, senses in net.senses["n"].items()
        if noun.partition(" ")[2] in titles and noun not in titles and wanted.isdisjoint(senses)
    )


def _lemmas(net: _WordNet, titles: set[str]) -> dict[str, str]:
    """A verb's form outranks a noun's, and a common word's a rare one's."""
    table = {
        word: ""
        for word in (*net.senses["a"], *net.senses["r"])
        if word.isalpha()
        and net.commonest_part(word) in "ar"
        and (net.uses[word, "a"] or net.uses[word, "r"] or word.endswith("ly"))
    }
    for part in "nv":
        known = [word for word in net.senses[part] if word.isalpha() and len(word) > 1]
        if part == "n":
            known = [word for word in known if net.uses[word, "n"] or word in titles]
        forms = {
            form: word
            for word in sorted(known, key=lambda word: net.uses[word, part])
            for form in words.inflections(word)[: 1 if part == "n" else None]
        }
        kept = set(known)
        forms |= {form: word for form, word in net.irregular[part].items() if word in kept}
        table |= {
            form: word
            for form, word in forms.items()
            if form != word
            and form.isalpha()
            and sum(net.uses[form, own] for own in "nv") <= net.uses[word, part]
        }
    closed = "as is was has his its this us does".split()
    table = {form: word for form, word in table.items() if form not in closed}
    return dict(sorted((table | {"is": "be", "was": "be", "has": "have", "does": "do"}).items()))


def _derived(net: _WordNet) -> dict[str, list[str]]:
    """Each verb's nouns: for the event, for who does it, and for whom it is done to."""
    found: defaultdict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set()])
    for noun, senses in net.senses["n"].items():
        event = net.synsets[senses[0]].file in _EVENTS
        person = net.synsets[senses[0]].file == _PERSON
        for sense in senses[:4] if noun.isalpha() else ():
            synset = net.synsets[sense]
            for symbol, target, source, place in synset.pointers:
                if symbol != "+" or target[0] != "v" or synset.words[source - 1] != noun:
                    continue
                verb = net.synsets[target].words[place - 1]
                if noun.endswith("ee") and person:
                    found[verb][2].add(noun)
                elif (noun.endswith(("er", "or")) and noun != verb and not event) or (
                    person and synset.file == _PERSON
                ):
                    found[verb][1].add(noun)
                elif synset.file in _EVENTS and not person and sense in senses[:3]:
                    found[verb][0].add(noun)
    found["bear"][0].add("birth")  # WordNet links only words of one stem
    return {
        verb: [" ".join(sorted(nouns)) for nouns in found.get(verb, ())]
        for verb in sorted(net.senses["v"])
        if verb.isalpha()
    }


def _intransitive(net: _WordNet) -> Iterator[str]:
    """The verbs that take no object in one of their two commonest senses."""
    for verb, senses in net.senses["v"].items():
        if verb.isalpha() and not all(net.synsets[sense].transitive for sense in senses[:2]):
            yield verb


def _classes(net: _WordNet) -> dict[str, Any]:
    """The nouns' hierarchy, with each synset as a number, and each noun's commonest senses."""
    number = {synset: n for n, synset in enumerate(s for s in net.synsets if s[0] == "n")}
    return {
        "senses": {
            noun: [number[synset] for synset in senses[:3]]
            for noun, senses in net.senses["n"].items()
            if noun.count(" ") < 3
        },
        "above": [[number[own] for own in net.linked(synset, "@", "@i")] for synset in number],
    }


def _properties(path: Path) -> dict[str, list[str]]:
    """Each property's label, and then its aliases."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for address, kind, quoted in (line.rstrip("\n").split("\t") for line in file):
            own = names[address.rpartition("/")[2]]
            name = quoted.strip('"').encode().decode("unicode_escape", "ignore")
            own.insert(0 if kind.endswith("#label") else len(own), name)
    return names


def build(wordnet: Path, properties: Path, out: Path = words.FOLDER) -> None:
    net = _WordNet(wordnet)
    titles = _titles(net)
    tables = {
        words.FORMS: {
            "lemmas": _lemmas(net, titles),
            "titles": sorted(titles),
            "intransitive": dict.fromkeys(_intransitive(net), 1),
            "faiths": dict.fromkeys(_faiths(net), 1),
            "nationalities": dict.fromkeys(_demonyms(net, _COUNTRIES), 1),
            "demonyms": _demonyms(net, _OTHER_PLACES) | _demonyms(net, _COUNTRIES),
            "idioms": _idioms(net, titles),
            "verbs": _derived(net),
        },
        words.CLASSES: _classes(net),
        words.PROPERTIES: _properties(properties),
    }
    for name, table in tables.items():
        text = json.dumps(table, separators=(",", ":"))
        (out / name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
