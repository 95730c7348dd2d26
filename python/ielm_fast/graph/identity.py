"""Decides which names in different documents are one entity. In doubt they stay apart."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ielm_fast.entities import names
from ielm_fast.entities.names import Name
from ielm_fast.graph.regions import common_name, is_region, region_of
from ielm_fast.runtime.columns import Unsigned

# A short name stands for a fuller one that has this share of the documents of all that fit it.
MAJORITY = 0.75
WELL_KNOWN = 3  # documents that must give a person's full name before a surname alone means them
_LONGEST_LETTERS = 5  # up to here, capitals throughout may be the true spelling: "US", "NATO"

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


class Variant(NamedTuple):
    """A name with its marks, and the number of documents that have just these."""

    key: Unsigned
    label: str
    type: str
    firm: bool
    born: str | None
    within: str | None
    sense: str | None
    documents: int


@dataclass(slots=True)
class Entity:
    identity: str  # what its id is a digest of
    sort: str  # PER, or for a name of one word also ORG, LOC or NORP; empty for all else
    variants: list[Variant] = field(default_factory=list)

    @property
    def id(self) -> Unsigned:
        return digest(self.identity)

    @property
    def documents(self) -> int:
        return _documents(self.variants)

    @property
    def type(self) -> str:
        if len(self.variants) == 1 and (self.variants[0].type == "PER") == (self.sort == "PER"):
            return self.variants[0].type
        votes: Counter[str] = Counter()
        for variant in self.variants:
            if (variant.type == "PER") == (self.sort == "PER"):
                votes[variant.type] += variant.documents * (3 if variant.firm else 1)
        return min(votes, key=lambda kind: (-votes[kind], kind), default=self.sort or "MISC")

    def label(self, type: str) -> str:
        """The fullest name, in its commonest spelling."""
        if len(self.variants) == 1:
            return self.variants[0].label
        uses: Counter[str] = Counter()
        for variant in self.variants:
            uses[variant.label] += variant.documents
        if len(uses) == 1:
            return self.variants[0].label

        def rank(label: str) -> tuple[object, ...]:
            name = names.parse(label, type)
            fullness = name.fullness if type == "PER" else bool(name.suffix)
            shouted = label.isupper() and len(name.letters or label) > _LONGEST_LETTERS
            return fullness, not shouted, uses[label], len(label), label

        return max(uses, key=rank)


def digest(text: str) -> Unsigned:
    return Unsigned(int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()))


def name_of(label: str, type: str) -> Name:
    """What a name is compared by. A country's official name counts as its common one."""
    return names.parse(common_name(label) if type == "LOC" else label, type)


def block_of(name: Name) -> str:
    """Equal for any names that `resolve` may join, whatever their types."""
    return "".join(name.words)[-4:] if len(name.words[-1]) > 3 else name.words[-1]


def resolve(block: Sequence[Variant], common: Container[str]) -> list[Entity]:
    """The entities of one block, in any order of it. `common` names are borne by many people."""
    people: defaultdict[Name, list[Variant]] = defaultdict(list)
    spelled: dict[str, list[Variant]] = {}
    surnames: set[str] = set()
    for variant in block:
        words = name_of(variant.label, variant.type).words
        spelled.setdefault("".join(words), []).append(variant)
        if variant.type == "PER" and len(words) > 1:
            surnames.add(words[-1])
    entities: list[Entity] = []
    for spelling, variants in spelled.items():
        for sort, members in _by_sort(variants, spelling in surnames, spelling in common).items():
            if sort == "PER":
                for variant in members:
                    people[names.parse(variant.label, "PER")].append(variant)
            else:
                entities += _namesakes(f"{sort}:{spelling}", sort, members)
    if not people:
        return entities
    lone = {name: people.pop(name) for name in list(people) if name.lone}
    fullest = names.group(people) if len(people) > 1 else {name: name for name in people}
    for family in _grouped(people, fullest.__getitem__).values():
        if len(family) > 1 and _disagree([variant for name in family for variant in people[name]]):
            for own in _grouped(family, lambda name: name.words).values():
                fullest.update(dict.fromkeys(own, min(own, key=lambda name: name[1:4])))
    bearers: defaultdict[str, list[Entity]] = defaultdict(list)
    families = _grouped(_grouped(people, fullest.__getitem__).values(), _short_form)
    for short, groups in families.items():
        for own in groups:
            identity = short if len(groups) == 1 else f"{short}/{fullest[own[0]][1:4]}"
            variants = [variant for name in own for variant in people[name]]
            found = list(_namesakes(f"PER:{identity}", "PER", variants))
            bearers[own[0].words[-1]] += found
            entities += found
    for word, own in _grouped(lone, lambda name: name.words[0]).items():
        variants = [variant for name in own for variant in lone[name]]
        entities += _lone_names(word, variants, bearers[word], word in common)
    return entities


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _documents(variants: Iterable[Variant]) -> int:
    return sum([variant.documents for variant in variants])


def _disagree(variants: Sequence[Variant]) -> bool:
    """Whether they have two years of birth or two titles. A middle name then tells them apart."""
    marks = ({v.born for v in variants}, {v.sense for v in variants})
    return any(len(own - {None}) > 1 for own in marks)


def _short_form(group: Sequence[Name]) -> str:
    """Without middle names, so that an id outlasts the arrival of one."""
    return min(f"{name.words[0]} {name.words[-1]} {name.suffix}" for name in group)


def _by_sort(variants: list[Variant], surname: bool, common: bool) -> dict[str, list[Variant]]:
    """Parts equal spellings by type. A type that nothing confirms may be the tagger's mistake."""
    short = 1 in [len(name_of(v.label, v.type).words) for v in variants]
    apart = ("PER", "ORG", "LOC", "NORP") if short else ("PER",)
    if len(variants) == 1:
        return {variants[0].type if variants[0].type in apart else "": variants}
    sorts = _grouped(variants, lambda v: v.type if v.type in apart else "")
    if len(sorts) == 1:
        return sorts
    firm = {sort for sort, own in sorts.items() if any(variant.firm for variant in own)}
    main = max(sorts, key=lambda sort: (sort in firm, _documents(sorts[sort]), sort))
    for sort in sorted(sorts.keys() - firm - {main}):
        if short and surname and "PER" in (sort, main):
            continue
        rare = 3 * _documents(sorts[sort]) <= _documents(sorts[main])
        vague = all(v.type == "MISC" or (v.type == "NORP" and main != "PER") for v in sorts[sort])
        outweighed = main in firm and _documents(sorts[sort]) <= _documents(sorts[main])
        outweighed &= not (common and "PER" in (sort, main))
        # The tagger takes an unusual word for a person's name more often than it is one.
        if not short or rare or vague or outweighed or ("PER" in (sort, main) and not common):
            sorts[main] += sorts.pop(sort)
    return sorts


def _namesakes(identity: str, sort: str, variants: list[Variant]) -> Iterator[Entity]:
    """Parts the bearers of one name by their marks."""
    if len(variants) == 1:
        yield Entity(identity, sort, variants)
        return
    placed = len({variant.within for variant in variants} - {None}) > 1
    # "Ireland, Japan" is a list, and no town.
    placed = placed and not is_region(variants[0].label)
    marked: dict[tuple[str | None, ...], list[Variant]]
    marked = _grouped(
        variants, lambda v: (v.born, v.sense, *region_of(v.within if placed else None))
    )
    groups: dict[tuple[str | None, ...], list[Variant]] = {}
    # The best described go first, and gather those that agree with them.
    for marks in sorted(marked, key=lambda marks: (marks.count(None), repr(marks))):
        fitting = [known for known in groups if _agree(marks, known)]
        if len(fitting) > 1:
            fitting = _likeliest({known: groups[known] for known in fitting})
        if fitting:
            joined = tuple(
                a if a is not None else b for a, b in zip(fitting[0], marks, strict=True)
            )
            members = groups.pop(fitting[0]) + marked[marks]
            groups.setdefault(joined, []).extend(members)
        else:
            groups.setdefault(marks, []).extend(marked[marks])
    for marks, members in groups.items():
        given = [mark for mark in marks if mark is not None] if len(groups) > 1 else []
        yield Entity(f"{identity}{marks}" if given else identity, sort, members)


def _agree(one: Sequence[str | None], other: Sequence[str | None]) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))


def _likeliest(groups: dict[_Key, list[Variant]]) -> list[_Key]:
    """The group that has most of the documents, or the one whose title needs no brackets."""
    total = sum(map(_documents, groups.values()))
    found = [key for key, own in groups.items() if _documents(own) >= MAJORITY * total]
    found = found or [key for key, own in groups.items() if any(v.sense == "" for v in own)]
    return found if len(found) == 1 else []


def _lone_names(
    word: str, variants: list[Variant], bearers: list[Entity], common: bool
) -> Iterator[Entity]:
    """A surname alone means someone whom the corpus knows well, or else its own document's."""
    known = max(bearers, key=lambda bearer: bearer.documents, default=None)
    total = sum(bearer.documents for bearer in bearers)
    # A title that is one word, as "Plato" is, shows that there is such a name.
    addressed = any(" " in variant.label for variant in variants)  # "Dr. Roe" has a given name too
    if any(v.sense is not None for v in variants) or not (bearers or common or addressed):
        yield from _namesakes(f"PER:{word}", "PER", variants)
    elif known and known.documents >= max(WELL_KNOWN * (1 + 2 * common), MAJORITY * total):
        known.variants += variants
    else:
        yield from (Entity(f"PER:{word}@{variant.key}", "PER", [variant]) for variant in variants)
