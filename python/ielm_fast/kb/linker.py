"""Links a name to an entity of a knowledge base, or to none."""

import html
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import repeat
from operator import mul, truediv
from typing import Literal, NamedTuple

from ielm_fast.kb.calibration import linker_weights
from ielm_fast.kb.store import ANCHOR, TITLE, KnowledgeBase
from ielm_fast.model import folder

Method = Literal["context", "prior"]
Features = dict[str, float]

_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d_]{3,}")
_SPOT_WORD = re.compile(r"\w[\w&.'’-]*\w|\w")
_MOST_SPOT_WORDS = 8
_NEARBY, _FAR = 150, 1500  # characters on each side of a name
# What a kind that agrees or disagrees adds to the log-odds. The data that the other weights are
# fitted on has no kinds, so these are set and not fitted.
_SAME_KIND, _OTHER_KIND = 1.0, -4.0
_COMMONEST = 1996  # where the words of the vocabulary start, in order of frequency


class Spot(NamedTuple):
    start: int
    end: int
    id: str


class _Profile(NamedTuple):
    kind: str | None
    links: int
    title: frozenset[str]
    terms: dict[str, float]  # of unit length


@cache
def _rarities() -> tuple[dict[str, float], float]:
    """A weight for each word of the vocabulary, and the one for any other."""
    ranks = enumerate(folder.read_lexicon(folder.SHIPPED).pieces[_COMMONEST:])
    rarity = {word: math.log(1 + rank / 100) for rank, word in ranks}
    return rarity, max(rarity.values())


def _shared(some: Mapping[str, float], others: Mapping[str, float], but: frozenset[str]) -> float:
    return math.fsum([some[term] * others[term] for term in (some.keys() & others.keys()) - but])


class Linker:
    """`prior` is the paper's dictionary: the entity that a name most often links to.

    `context` also weighs the words around the name and its kind, and may answer None (NIL).
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        method: Method = "context",
        weights: Mapping[str, float] | None = None,
    ) -> None:
        self.kb, self._method = kb, method
        self._weights = linker_weights() if weights is None else weights
        self._rarity, self._unseen = _rarities()
        self.candidates = lru_cache(50_000)(kb.candidates)
        self._profile = lru_cache(50_000)(self._load_profile)
        self._terms_in = lru_cache(64)(self._terms)

    def link(self, name: str, text: str = "", at: int = 0, kind: str | None = None) -> str | None:
        """The entity's id, for a name that stands at offset `at` of `text`."""
        name = html.unescape(name) if ";" in name else name  # as TAC's documents write AT&T
        if self._method == "prior":
            return next((candidate.id for candidate in self.candidates(name)), None)
        best, best_score = None, 0.0  # NIL's
        for id_, features in self.features(name, text, at):
            score = sum(map(mul, map(self._weights.__getitem__, features), features.values()))
            known = self._profile(id_).kind
            # Countries and cities act as organisations, and those lend their names to places.
            if known and kind in ("PER", "ORG", "LOC"):
                score += (
                    _SAME_KIND if kind == known else _OTHER_KIND if "PER" in (kind, known) else 0
                )
            if score > best_score:
                best, best_score = id_, score
        return best

    def features(self, name: str, text: str, at: int) -> Iterator[tuple[str, Features]]:
        candidates = self.candidates(name)
        if not candidates:
            return
        own = frozenset(_WORD.findall(name.lower()))
        profiles = [self._profile(candidate.id) for candidate in candidates]
        near: Mapping[str, float] = {}
        far = near
        # Of an entity in a plain list nothing may be known but its name.
        if not all(own.issuperset(profile.terms) for profile in profiles):
            near = self._terms(text[max(0, at - _NEARBY) : at + len(name) + _NEARBY])
            # Whole blocks, so that neighbouring names share the work.
            block = at // _FAR * _FAR
            far = self._terms_in(text[max(0, block - _FAR) : block + 2 * _FAR])
        total = sum(candidate.links + 0.5 for candidate in candidates)
        likeness = [
            (_shared(near, profile.terms, own), _shared(far, profile.terms, own))
            for profile in profiles
        ]
        most = max(*map(sum, likeness), 1e-9)
        for candidate, profile, (close, wide) in zip(candidates, profiles, likeness, strict=True):
            extra = profile.title - own  # such as "Tasmania" in "Perth, Tasmania"
            seen = len(far.keys() & extra) / max(len(extra), 1)
            yield candidate.id, {
                "bias": 1.0,
                "prior": math.log((candidate.links + 0.5) / total),
                "links": math.log1p(min(candidate.links, 20)),
                "popularity": math.log1p(min(profile.links, 50)),
                "title": candidate.standing == TITLE,
                "anchor only": candidate.standing == ANCHOR,
                "longer title": bool(extra),
                "title in context": seen,
                "title nearby": len(near.keys() & extra) / max(len(extra), 1),
                "near": math.sqrt(close),
                "far": math.sqrt(wide),
                "likest": (close + wide + 1e-9) / (most + 1e-9),
            }  # fmt: skip

    def spot(self, text: str) -> list[Spot]:
        """The longest name of the dictionary at each capital, with its likeliest entity."""
        words, spots, done = list(_SPOT_WORD.finditer(text)), [], 0
        for index, word in enumerate(words):
            if word.start() < done or not word[0][0].isupper():
                continue
            for last in reversed(words[index : index + _MOST_SPOT_WORDS]):
                name = text[word.start() : last.end()]
                name = name.removesuffix("'s").removesuffix("’s")
                common = self._rarity.get(name.lower(), 1) < 0.7 and not name.isupper()
                if not common and (found := self.candidates(name)):
                    done = word.start() + len(name)
                    spots.append(Spot(word.start(), done, found[0].id))
                    break
        return spots

    def _terms(self, text: str) -> dict[str, float]:
        words = dict.fromkeys(_WORD.findall(text.lower()))
        weights = list(map(self._rarity.get, words, repeat(self._unseen)))
        length = math.hypot(*weights) or 1
        return dict(zip(words, map(truediv, weights, repeat(length)), strict=True))

    def _load_profile(self, id_: str) -> _Profile:
        entity = self.kb.entity_of(id_)
        title = frozenset(_WORD.findall(entity.title.lower()))
        return _Profile(
            entity.kind, entity.links, title, self._terms(f"{entity.title} {entity.context}")
        )
