"""Which names are the same across documents.

Names are taken apart, and matched within one document, in `cpp/core/entities/names.cpp`.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ielm_fast._core import LEGAL_FORMS, name_parts

CONTINENTS = frozenset("africa america americas antarctica asia europe oceania".split())
_LEGAL_ENDING = re.compile(rf"(?:,| &| and)? (?i:{'|'.join(LEGAL_FORMS)}|group)\.?$")


def key_of(name: str) -> str:
    """A name apart from letter case, accents, spacing and a leading "the".

    Knowledge bases and indexes store these keys, so a change here is a new format of theirs.
    """
    key = name.lower()
    if not key.isascii():
        letters = unicodedata.normalize("NFKD", key.replace("’", "'"))
        key = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf", "Cs"))
    return " ".join(key.split()).removeprefix("the ")


def acronym(name: str) -> str:
    """The initials of a name's capitalised words."""
    return "".join(
        word[0] for word in name.replace("-", " ").split() if word[0].isupper() and word != "The"
    )


def spellings(name: str) -> list[str]:
    """The forms under which a list may hold a name, its own first."""
    forms = [name, name.replace(".", ""), _LEGAL_ENDING.sub("", name), name.replace("·", " ")]
    return list(dict.fromkeys(forms))


class Name(NamedTuple):
    """A name taken apart by `parse`."""

    kind: str  # PER, ORG or any other type
    words: tuple[str, ...]  # as keys, without titles, suffix or punctuation
    suffix: str = ""  # a person's generation ("jr", "ii") or a company's legal form ("inc")
    gender: str = ""  # "m" or "f", where a title says so
    letters: str = ""  # the name itself, if it is written as an acronym
    acronyms: frozenset[str] = frozenset()  # those that could stand for it

    @property
    def lone(self) -> bool:
        """A given name or a surname alone, which outside its document may be anyone's."""
        return self.kind == "PER" and len(self.words) < 2 and not self.suffix

    @property
    def block(self) -> str:
        """Equal for any two names that are the `same`, so that only its names need comparing."""
        if self.kind == "PER" and len(self.words) > 1:
            return f"{self.words[0][0]} {self.words[-1]}"
        return "".join(self.words)

    @property
    def fullness(self) -> tuple[int, int, bool]:
        """Greater for the name that says more, and so makes the better label."""
        return len(self.words), sum(map(len, self.words)), bool(self.suffix)


@lru_cache(1 << 16)
def parse(name: str, kind: str) -> Name:
    """Titles and initials count only for the kind PER, and legal forms only for ORG."""
    words, suffix, gender, letters, acronyms = name_parts(name, kind)
    return Name(kind, tuple(words), suffix, gender, letters, frozenset(acronyms))


def same(one: Name, other: Name) -> bool:
    """Whether two names may be one thing's wherever they stand. `group` settles the doubtful."""
    if one.kind != other.kind or one.block != other.block or _clash(one, other):
        return False
    if one.kind != "PER":
        return True
    if one.lone or one.suffix != other.suffix:
        return False
    given, others = one.words[:-1], other.words[:-1]
    if "".join(given) == "".join(others):
        return True
    if len(given) == len(others):  # one initial says too little
        return len(given) > 1 and all(map(_abbreviates, given, others))
    return given[0] == others[0] and len(given[0]) > 1 and 1 in (len(given), len(others))


def group(names: Iterable[Name]) -> dict[Name, Name]:
    """The fullest form of each name, in any order. One that fits two things joins neither."""
    fullest: dict[Name, Name] = {}
    blocks: dict[str, list[list[Name]]] = {}
    for name in sorted(set(names), key=lambda name: (name.fullness, name[:5]), reverse=True):
        groups = blocks.setdefault(name.block, [])
        fitting = [members for members in groups if same(name, members[0])]
        if len(fitting) == 1 and not any(_clash(name, member) for member in fitting[0]):
            fitting[0].append(name)
            fullest[name] = fitting[0][0]
        else:
            # "George Bush" beside two fuller names still gathers "President George Bush".
            twin = next((m for m in fitting if m[0].words == name.words), None)
            fullest[name] = twin[0] if twin else name
            groups += [] if twin else [[name]]
    return fullest


def _clash(one: Name, other: Name) -> bool:
    pairs = ((one.suffix, other.suffix), (one.gender, other.gender))
    return any(mine and theirs and mine != theirs for mine, theirs in pairs)


def _abbreviates(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]
