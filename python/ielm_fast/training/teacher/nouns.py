"""Learns from the text what each noun stands for, and which names and nouns are a woman's."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ielm_fast.model.labels import THINGS
from ielm_fast.training.examples import UNKNOWN
from ielm_fast.training.teacher.tagging import names
from ielm_fast.training.teacher.tree import Word

_THINGS = {"PER": "PER", "ORG": "ORG", "LOC": "LOC", "WORK": "WORK", "EVENT": "EVENT"}
_THINGS |= {"DATE": "TIME", "TIME": "TIME", "PRODUCT": "OTHER"}
FEMININE = {
    **dict.fromkeys(["she", "her", "hers", "herself"], True),
    **dict.fromkeys(["he", "him", "his", "himself"], False),
}
_HONORIFICS = {
    **dict.fromkeys("mrs ms miss lady dame madame queen princess sister".split(), True),
    **dict.fromkeys("mr sir lord king prince father pope".split(), False),
}
_AGREEMENT = 0.7  # the share of a noun's votes that settle its kind
_COMMON = 25  # a noun seen so often with no vote is no person, body, place or work


class Nouns:
    """A sentence that says what a noun is, as "Oslo, a city" does, is a vote for that noun."""

    def __init__(self) -> None:
        self._kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._genders: defaultdict[str, Counter[bool]] = defaultdict(Counter)
        self._seen = Counter[str]()

    def vote_kind(self, noun: Word, kind: str) -> None:
        if noun.pos == "NOUN":
            # People's labels count works among other things, so that label says less.
            self._kinds[noun.lemma][kind] += 1 if kind == "OTHER" else 2

    def vote_gender(self, first_name_or_noun: str, feminine: bool) -> None:
        self._genders[first_name_or_noun][feminine] += 1

    def observe(self, sentence: list[Word]) -> None:
        named = {i: kind for first, end, kind in names(sentence) for i in range(first, end)}
        for word in sentence:
            if word.pos == "NOUN":
                self._seen[word.lemma] += 1
                for kind in _kinds_said(word, named):
                    self.vote_kind(word, kind)
        for (first, end), feminine in _genders_said(sentence).items():
            if end - first > 1:
                self.vote_gender(sentence[first].form, feminine)

    def label(self, sentence: list[Word], words: NDArray[np.void]) -> None:
        """Fills in `kind` and `feminine`."""
        kinds = [self._kind(word) for word in sentence]
        odds = [
            self._odds(word.lemma) if kind == "PER" and not word.plural else math.nan
            for word, kind in zip(sentence, kinds, strict=True)
        ]
        said = _genders_said(sentence)
        for first, end, kind in names(sentence):
            kinds[first:end] = [_THINGS.get(kind, "OTHER")] * (end - first)
            if kind == "PER":
                known = sentence[first].form in self._genders or end - first == 1
                own = self._odds(sentence[first].form) if known else math.nan
                own = 6.0 * said[first, end] - 3 if (first, end) in said else own
                odds[first:end] = [own] * (end - first)
        words["kind"] = [THINGS.index(kind) if kind else UNKNOWN for kind in kinds]
        words["feminine"] = odds

    def _kind(self, word: Word) -> str | None:
        if word.form in FEMININE:
            return "PER"
        if word.pos not in ("NOUN", "PROPN"):
            return None if word.pos == "PRON" else "OTHER"
        votes = self._kinds.get(word.lemma)
        if not votes:
            return "OTHER" if self._seen[word.lemma] >= _COMMON else None
        ((kind, count),) = votes.most_common(1)
        outweighed = kind != "OTHER" and count < 4 and self._seen[word.lemma] >= 2 * _COMMON
        return kind if count >= _AGREEMENT * votes.total() and not outweighed else None

    def _odds(self, word: str) -> float:
        if word in FEMININE:
            return 8.0 * FEMININE[word] - 4
        votes = self._genders.get(word, Counter())
        return math.log((votes[True] + 0.2) / (votes[False] + 0.3))


def _kinds_said(noun: Word, named: dict[int, str]) -> Iterator[str]:
    equals = [*noun.kids("appos"), *[noun.head] * (noun.dep == "appos")]
    if noun.first_conjunct.dep == "attr":
        equals += noun.first_conjunct.head.kids("nsubj")
    if noun.dep == "compound" and named.get(noun.i + 1) == "PER":
        yield "PER"
    for other in equals:
        kind = "PER" if other.form in FEMININE else _THINGS.get(named.get(other.i, ""))
        if kind and kind != "TIME" and other.plural == noun.plural:
            yield kind
    if any(w.form == "who" for clause in noun.kids("relcl") for w in clause.kids("nsubj")):
        yield "PER"


def _genders_said(sentence: list[Word]) -> dict[tuple[int, int], bool]:
    """By a title before the name, or by the pronouns after a sentence's only person."""
    people = [(first, end) for first, end, kind in names(sentence) if kind == "PER"]
    pronouns = [word for word in sentence if word.form in FEMININE]
    said = {}
    if len(people) == 1 == len({FEMININE[word.form] for word in pronouns}):
        subject = sentence[people[0][1] - 1].dep in ("nsubj", "nsubjpass", "poss")
        if subject and pronouns[0].i > people[0][0]:
            said[people[0]] = FEMININE[pronouns[0].form]
    for first, end in people:
        if (title := sentence[first].neighbour(-1).rstrip(".")) in _HONORIFICS:
            said[first, end] = _HONORIFICS[title]
    return said
