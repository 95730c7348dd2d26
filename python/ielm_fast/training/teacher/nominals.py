"""Candidates with no verb: appositives, titles, possessives and phrases that hang on nouns."""

from collections.abc import Iterator

from ielm_fast.training.teacher.frames import Frame, copula
from ielm_fast.training.teacher.phrases import Argument, complement, opener_of, phrase, tidy
from ielm_fast.training.teacher.tree import NOMINAL, Word

_HONORIFICS = frozenset(
    """mr mrs ms miss messrs sir dr st saint lady lord mme madame dear old""".split()
)
_PLACES = ("GPE", "LOC", "FAC")
_VALUES = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY")


def nominal_frames(word: Word) -> Iterator[Frame]:
    """The reading of `word` as an anchor, if it has one."""
    head = word.head
    if word.dep == "appos" and word.i > head.i and head.pos in NOMINAL:
        yield from _appositive(word)
    elif word.dep in ("compound", "nmod") and head.entity == "PERSON" and word.entity != "PERSON":
        yield from _title(word)
    elif word.dep == "case" and head.dep == "poss" and head.head.pos == "NOUN":
        if head.pos == "PRON" or head.entity in _VALUES or head.head.inside_entity:
            return
        owner = Argument(head, phrase(head, without=[word]))
        owned = Argument(head.head, _core(head.head, head).words)
        kind = "owned by a name" if head.named and not head.head.kid("prep") else "possessive"
        yield Frame(word, kind, owner, (), owned, implied="have _" if head.plural else "has _")
    elif word.dep == "prep" and head.pos in ("NOUN", "PROPN") and word.i > head.i:
        yield from _phrase_on_noun(word)
    elif word.dep == "amod" and word.i > head.i and head.pos in NOMINAL:
        for preposition in word.kids("prep")[:1]:
            lead, governed = complement(preposition)
            if governed:
                relation = (*word.subtree(word.kids("prep", "punct")), *lead)
                object_ = Argument(governed, phrase(governed))
                yield Frame(
                    word, "adjective", _core(head, word), relation, object_, (), copula(head)
                )


def _core(noun: Word, modifier: Word) -> Argument:
    """The noun's phrase without `modifier`, its clauses or what is coordinated with it."""
    others = noun.kids("cc", "conj", "preconj", "case")
    if modifier.i > noun.i:
        others += [
            child for child in noun.children if child.i > modifier.i and child.dep != "punct"
        ]
    return Argument(noun, phrase(noun, clauses=False, without=[modifier, *others]))


def _appositive(word: Word) -> Iterator[Frame]:
    head, opener = word.head, opener_of(word)
    first, second = _core(head, word), Argument(word, phrase(word))
    if word.entity in _PLACES and head.entity in (*_PLACES, "ORG") and word.pos == "PROPN":
        if opener == "," and word.entity == "GPE" and not word.kid("det", "conj"):
            yield Frame(word, "located", first, (), second, implied="is in _")
        return
    if (word.pos not in ("NOUN", "PROPN") and word.form != "one") or head.pos in ("NUM", "PRON"):
        return
    if word.entity in _VALUES or head.entity in _VALUES or opener in (";", ":", "-"):
        return
    if word.named and head.named and not word.kid("det", "poss"):
        return  # two names in a row are an address, a list or a person and their party
    if word.kid("advmod", "neg", "mark") or (word.plural != head.plural and not word.kid("conj")):
        return  # "birds, especially gulls"
    described = word.kid("det", "poss") or word.form == "one" or head.entity == "PERSON"
    if word.named and not head.named and not word.kid("det") and opener != "(":
        first, second = second, first  # the name is the subject
    elif not described or (opener == "(" and not word.kid("det")):
        return  # brackets hold units, codes and sources more often than other names
    if head.dep == "appos" and head.head.named and not head.named and not word.named:
        first = _core(head.head, head)  # a second description of the same name
    plural = first.head.plural or (first.head is word and bool(word.kid("conj")))
    implied = "are _" if plural else "is _"
    yield Frame(word, "appositive", first, (), second, implied=implied)


def _title(word: Word) -> Iterator[Frame]:
    person, sentence = word.head, word.sentence
    if word.form.rstrip(".") in _HONORIFICS or word.pos not in ("NOUN", "PROPN") or word.entity:
        return
    if word.i + 1 >= len(sentence) or sentence[word.i + 1].entity != "PERSON":
        return
    name = Argument(person, tuple(range(word.i + 1, person.i + 1)))
    title = tidy((index for index in person.subtree() if index <= word.i), sentence)
    yield Frame(word, "title", name, (), Argument(word, title), implied="is _")


def _phrase_on_noun(word: Word) -> Iterator[Frame]:
    noun = word.head
    lead, governed = complement(word)
    if governed is None or governed.pos not in ("NOUN", "PROPN") or word.inside_entity:
        return
    subject, object_ = _core(noun, word), Argument(governed, phrase(governed))
    if word.form == "including":
        yield Frame(word, "including", subject, tuple(lead), object_)
    elif word.form == "as" and word.neighbour(-1) == "such":
        yield Frame(word, "example", subject, (word.i - 1, word.i), object_)
    elif word.form in ("in", "at", "near") and governed.entity in _PLACES:
        yield Frame(word, "place", subject, tuple(lead), object_, implied=copula(noun))
