"""The one rule for which names are the same: `same` across documents, `shortens` within one."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

# Each title, with the gender that it gives away. Those that are also given names are left out.
_TITLES = {
    **dict.fromkeys("mr mister sir lord king prince emperor sheikh herr senor".split(), "m"),
    **dict.fromkeys("mrs ms miss madam mme dame lady queen princess frau senora".split(), "f"),
    **dict.fromkeys(
        """mx dr doctor prof professor rev reverend hon pope cardinal archbishop bishop rabbi imam
        president vice prime minister chancellor premier secretary ambassador senator sen rep
        representative governor gov mayor judge justice chief chairman chairwoman ceo general gen
        admiral adm colonel col major maj captain capt lieutenant lt sergeant sgt""".split(),
        "",
    ),
}
_GENERATIONS = {"junior": "jr", "senior": "sr"} | {
    word: word for word in "jr sr ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi".split()
}
_DEGREES = frozenset("phd md esq mba qc kc obe mbe cbe mp".split())
_LEGAL_FORMS = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"} | {
    word: word
    for word in """inc corp co ltd llc llp lp plc pty pte gmbh ag kg kgaa se sa sas sarl spa srl nv
    bv ab asa oy oyj kk""".split()
}
_SPELLED_OUT = {
    "&": "and",
    "st": "saint",
    "mt": "mount",
    "univ": "university",
    "intl": "international",
}
_JOINERS = frozenset("of for and the on in de del la".split())
_WORD = re.compile(r"\w+(?:['‐‑-]\w+)*[+#]*|&")
_DOTTED = re.compile(r"\b(?:\w\.){2,}(?:\w\b)?|\bph\.d\b")
_ACRONYM = re.compile(r"(?:[A-ZÀ-Þ][.&]?){2,10}")
_POSSESSIVE = re.compile(r"['’]s?$")
_LEGAL_ENDING = re.compile(rf"(?:,| &| and)? (?i:{'|'.join(_LEGAL_FORMS)}|group)\.?$")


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
    if kind == "PER":
        return _person(_POSSESSIVE.sub("", key_of(name)))
    key = _DOTTED.sub(lambda dotted: dotted[0].replace(".", "") + " ", key_of(name))
    found = [part for word in _WORD.findall(key) for part in re.split("[‐‑-]", word)]
    whole = [_SPELLED_OUT.get(word, word.replace("'", "")) for word in found] or [key]
    words, suffix = list(whole), ""
    while kind == "ORG" and len(words) > 1 and words[-1] in _LEGAL_FORMS:
        suffix = suffix or _LEGAL_FORMS[words[-1]]
        del words[-2 if len(words) > 2 and words[-2] == "and" else -1 :]
    acronyms = {
        "".join(word[0] for word in form if word and word not in skipped)
        for form in (words, whole)
        for skipped in (_JOINERS, ())
    }
    written = name.removeprefix("the ").removeprefix("The ")
    letters = re.sub(r"\W", "", key) if _ACRONYM.fullmatch(written) else ""
    return Name(kind, tuple(words), suffix, "", letters, frozenset(a for a in acronyms if a[1:]))


def _person(key: str) -> Name:
    suffix, gender, parts = "", "", []
    for part in key.replace("ph.d", "phd").replace("m.d.", "md").split(","):
        words = [re.sub("['‐‑-]", "", word) for word in _WORD.findall(part)]
        # A last word is a suffix only after a name, in this part or an earlier one.
        while len(words) > (not parts) and (words[-1] in _GENERATIONS or words[-1] in _DEGREES):
            suffix = _GENERATIONS.get(words.pop(), suffix)
        parts += [words] if words else []
    words = [word for part in reversed(parts) for word in part] or [key]  # "Varnek, Ilse"
    while len(words) > 1 and words[0] in _TITLES:
        gender = _TITLES[words.pop(0)] or gender
    return Name("PER", tuple(words), suffix, gender)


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


def shortens(short: Name, full: Name) -> bool:
    """Whether, within one document, the first name may stand for the second."""
    if short.letters and short.letters in full.acronyms:
        return True
    if short.kind != full.kind or _clash(short, full):
        return False
    if "".join(short.words) == "".join(full.words):
        return True
    if short.kind != "PER":  # "Korvex" for "Korvex Industries", but no "Bank" for "Bank of Oslo"
        head, rest = full.words[: len(short.words)], full.words[len(short.words) :]
        return short.kind == "ORG" and head == short.words and _JOINERS.isdisjoint(rest)
    if len(short.words) == 1:
        return short.words[0] in (full.words[0], full.words[-1]) and len(short.words[0]) > 1
    return short.words == full.words[: len(short.words)] or (
        short.words[-1] == full.words[-1] and _in_order(short.words[:-1], full.words[:-1])
    )


def _clash(one: Name, other: Name) -> bool:
    pairs = ((one.suffix, other.suffix), (one.gender, other.gender))
    return any(mine and theirs and mine != theirs for mine, theirs in pairs)


def _abbreviates(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]


def _in_order(some: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(words)
    return all(any(_abbreviates(word, other) for other in rest) for word in some)


class Directory(Generic[Value]):
    """The names of one document so far, each with the thing that it stands for."""

    def __init__(self) -> None:
        self._by_word: dict[str, dict[Name, Value]] = {}

    def add(self, name: Name, value: Value) -> None:
        for word in {name.words[0], name.words[-1], *name.acronyms}:
            self._by_word.setdefault(word, {}).setdefault(name, value)

    def find(self, name: Name) -> list[Value]:
        """Each thing that the name may stand for. One with these very words rules out the rest."""
        near = {
            full: value
            for word in (name.words[-1], name.words[0], name.letters)
            for full, value in self._by_word.get(word, {}).items()
            if shortens(name, full) or same(name, full)
        }
        exact = [value for full, value in near.items() if full.words == name.words]
        return list(dict.fromkeys(near.values() if name.lone or not exact else exact))
