"""Which names many things are likely to have."""

import math
from collections.abc import Container
from enum import IntEnum
from functools import cache

from ielm_fast.entities import names
from ielm_fast.graph.identity import Entity
from ielm_fast.graph.regions import is_region, region_of
from ielm_fast.model import folder

_COMMON_SURNAMES = 7000  # of the vocabulary
_ENDINGS = ("s", "es", "ed", "ly", "ern")
_ORGANS = frozenset("committee council court board assembly cabinet final division".split())
_JOINERS = frozenset("of for and the on in".split())


class Doubt(IntEnum):
    NONE = 0
    TOWN = 1  # "Cairo" is another town in a text about Nebraska
    NAMESAKE = 2  # "Ian Smith", "Henry IV"
    DESCRIPTION = 3  # "Salt Harbour"
    ORGAN = 4  # "Finance Committee", which any firm may have


@cache
def vocabulary() -> dict[str, int]:
    """The shipped model's words, each with its rank by frequency."""
    return {word: rank for rank, word in enumerate(folder.read_lexicon(folder.SHIPPED).pieces)}


def doubt_of(entity: Entity, label: str, type: str, peoples: Container[str]) -> Doubt:
    variants, name, ranks = entity.variants, names.parse(label, type), vocabulary()
    words = [word for word in name.words if word not in _JOINERS] or name.words
    claimed = any(variant.sense == "" for variant in variants)  # by a title with no bracket
    is_continental = len(words) == 2 and words[1] in names.CONTINENTS
    if claimed or type == "NORP" or (type == "LOC" and (is_region(label) or is_continental)):
        return Doubt.NONE
    if type == "PER" and len(words) > 1:
        fuller = len({len(names.parse(v.label, type).words) for v in variants}) > 1
        common = ranks.get(words[-1], math.inf) < (math.inf if fuller else _COMMON_SURNAMES)
        doubtful = common and words[0] in ranks
    elif len(words) < 4 and not _ORGANS.isdisjoint(words) and all(map(_is_ordinary, words)):
        return Doubt.NONE if words[0] in peoples else Doubt.ORGAN
    elif len(words) < 3 and all(map(_is_ordinary, words)) and not name.suffix:
        # There is one "European Union", but a "Liberal Party" in many a country.
        whose = len(words) == 2 and words[0] in peoples and words[1] != "party"
        return Doubt.NONE if whose else Doubt.DESCRIPTION
    else:
        familiar = type == "PER" or (type == "WORK" and words[0] in ranks)
        # The vocabulary has the acronyms that mean one thing everywhere.
        lettered = len(name.letters) == 2 or (len(name.letters) == 3 and words[0] not in ranks)
        doubtful = len(words) == 1 and (familiar or lettered)
    mixed = len({variant.type == "PER" for variant in variants}) > 1
    # A person's sense may be only a middle name.
    bracketed = any(v.sense and v.sense not in label for v in variants)
    # "Wakefield, Yorkshire" names no region that is known to lie apart from Massachusetts.
    regions = {region_of(v.within) for v in variants if v.within}
    if doubtful or mixed or bracketed or (len(regions) > 1 and (None, None) in regions):
        return Doubt.NAMESAKE
    return Doubt.TOWN if type == "LOC" and len(words) < 3 else Doubt.NONE


def _is_ordinary(word: str) -> bool:
    """An ordinary word has other forms, as "court" has "courts". "Oslo" has none."""
    words = vocabulary()
    stems = (word, word.removesuffix("s"), word.removesuffix("y") + "i")
    forms = (stem + ending for stem in stems for ending in _ENDINGS)
    return word.isdigit() or (word in words and any(f != word and f in words for f in forms))
