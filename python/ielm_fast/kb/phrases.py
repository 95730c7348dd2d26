"""Reads a triple as a normalised phrase between two tight arguments."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ielm_fast.entities.mentions import Mention
from ielm_fast.entities.nouns import is_title
from ielm_fast.entities.pronouns import Annotated
from ielm_fast.entities.tagger import SHIPPED
from ielm_fast.records import Span, Triple

LEMMAS = "lemmas.json"
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?|\0")
_DROPPED = frozenset(
    """a an the this that these those his her its their my our one be have do will would shall can
    could may might must should also and s co""".split()
)
_PREPOSITIONS = frozenset(
    "of in on at to by for from with as into under during since until near".split()
)
_DETERMINER = re.compile(r"(?:the|an?) +", re.IGNORECASE)
_TITLE_END = re.compile(r"[,(]| (?:of|for|in|at|to|with|from|on|who|that|and) ")
_TITLE_WORDS = frozenset("prime executive chief general senior foreign managing".split())
_LIST_GAP = re.compile(r",? ?(?:and )?")


class Statement(NamedTuple):
    subject: Mention
    phrase: tuple[str, ...]
    object: Mention
    triple: Triple


@cache
def _lemmas() -> dict[str, str]:
    return dict(json.loads((SHIPPED / LEMMAS).read_bytes()))


def normalise(phrase: str) -> tuple[str, ...]:
    """As the paper does: lemmas, without auxiliaries, adjectives and adverbs, or determiners.

    A NUL stands for a name inside the phrase, which goes along with its preposition.
    """
    table, kept, modifiers = _lemmas(), list[str](), []
    words = _WORD.findall(phrase.lower())
    lemmas = [table.get(word, word) for word in words]
    for word, lemma in zip(words, lemmas, strict=True):
        if word == "\0":
            if kept and kept[-1] in _PREPOSITIONS:
                kept.pop()
        elif not lemma and word not in _PREPOSITIONS:
            modifiers.append(word)
        elif lemma not in _DROPPED:
            kept.append(lemma or word)
    if set(kept) <= _PREPOSITIONS:  # "is close to" and "has" have nothing else to go by
        return (
            *(modifiers[-1:] or [lemma for lemma in lemmas if lemma in ("be", "have")][-1:]),
            *kept,
        )
    return tuple(kept)


def shortenings(phrase: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """A phrase such as "receive doctorate degree from", then without its middle or its start."""
    yield phrase
    if len(phrase) > 2 and phrase[-1] in _PREPOSITIONS:
        yield phrase[0], *phrase[-2:]
        yield phrase[-2:]
        if not _PREPOSITIONS.intersection(phrase[:-1]):
            yield phrase[0], phrase[-1]


def _title(phrase: Mention, names: Sequence[Mention]) -> Mention | None:
    """The office in a phrase: "Senator" in "Ohio's former Senator", "film director" as it is."""
    core = _TITLE_END.split(phrase.text, maxsplit=1)[0]
    if not is_title(core):
        return None
    end = phrase.start + len(core)
    start = end - len(core.split()[-1])
    for word in reversed(core.split()[-3:-1]):
        before = start - len(word) - 1
        modifier = (
            not word.isalpha() or not _lemmas().get(word.lower(), word) or word.lower() in _DROPPED
        )
        if word.lower() not in _TITLE_WORDS and (
            modifier or any(n.overlaps([(before, start)]) for n in names)
        ):
            break
        start = before
    return Mention(start, end, phrase.text[start - phrase.start : end - phrase.start], "TITLE")


def statements(annotated: Annotated) -> Iterator[Statement]:
    """The object is each name in a triple's object, or that object as a whole."""
    sentence, names = annotated.sentence, annotated.mentions

    def text(start: int, end: int) -> str:
        return sentence.text[start - sentence.offset : end - sentence.offset]

    def whole(spans: Sequence[Span]) -> Mention:
        start, end = spans[0][0], spans[-1][1]
        if len(spans) > 1:  # one conjunct and what it shares: the last run has the head
            start = spans[-1][0]
        if determiner := _DETERMINER.match(text(start, end)):
            start += determiner.end()
        return Mention(start, end, text(start, end), "NOUN")

    def head_name(spans: Sequence[Span]) -> Mention | None:
        """The name that the phrase is about: "the poet Ada Lind", but not "Ada Lind's book"."""
        for name in names:
            if name.overlaps(list(spans)):
                rest = text(name.end, max(name.end, spans[-1][1]))
                before = text(min(spans[0][0], name.start), name.start).lower().split()
                if not _PREPOSITIONS.intersection(before) and (
                    not rest.strip()
                    or rest.lstrip()[0] in ',("”'
                    or rest.split()[0] in _PREPOSITIONS
                ):
                    return name
        return None

    for triple in annotated.triples:
        subject = head_name(triple.subject_spans) or whole(triple.subject_spans)
        relation = triple.relation
        for name in names:
            if name.overlaps(triple.relation_spans):
                relation = re.sub(rf"(?<!\w){re.escape(name.text)}(?!\w)", "\0", relation, count=1)
        head = head_name(triple.object_spans)
        phrase = normalise(relation)
        yield Statement(subject, phrase, head or whole(triple.object_spans), triple)
        if not head and (title := _title(whole(triple.object_spans), names)):
            yield Statement(subject, phrase, title, triple)
        previous, start = head, triple.object_spans[0][0]
        for name in names:
            if name is head or not name.overlaps(triple.object_spans) or name.pronoun:
                continue
            lead = text(min(start, name.start), name.start)
            if (
                previous
                and previous.end <= name.start
                and _LIST_GAP.fullmatch(text(previous.end, name.start))
            ):
                yield Statement(subject, phrase, name, triple)  # "Duluth, Minnesota"
                previous = name
            elif lead.split()[-1:] and _PREPOSITIONS.intersection(lead.split()[-2:]) and not head:
                phrase, previous = normalise(f"{relation} {lead}"), name  # "is the mayor of Oslo"
                yield Statement(subject, phrase, name, triple)
            elif name.kind == "NORP" and not head:
                yield Statement(subject, normalise(relation), name, triple)  # "is a Danish poet"
