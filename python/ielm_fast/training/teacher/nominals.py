"""Candidates with no verb: appositives, titles, possessives and phrases that hang on nouns."""

from collections.abc import Iterator

from ielm_fast.training.teacher.frames import Frame, copula
from ielm_fast.training.teacher.phrases import Argument, complement, phrase, tidy
from ielm_fast.training.teacher.tree import NOMINAL, Word

_HONORIFICS = frozenset(
    """mr mrs ms miss messrs sir dr st saint lady lord mme madame dear old""".split()
)
_PLACES = ("GPE", "LOC", "FAC")


def nominal_frames(word: Word) -> Iterator[Frame]:
    """The readings of `word` as an anchor, the plainest first."""
    head = word.head
    if word.dep == "appos" and word.i > head.i and head.pos in NOMINAL:
        yield from _appositive(word)
    elif word.dep in ("compound", "nmod") and head.entity == "PERSON" and word.entity != "PERSON":
        yield from _title(word)
    elif word.dep == "case" and head.dep == "poss" and head.head.pos == "NOUN":
        if head.pos == "PRON" or head.entity in ("DATE", "TIME"):
            return
        owner = Argument(head, phrase(head, without=[word]))
        owned = Argument(head.head, _core(head.head, head).words)
        yield Frame(
            word, "possessive", owner, (), owned, implied="have _" if head.plural else "has _"
        )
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
    head = word.head
    first, second = _core(head, word), Argument(word, phrase(word))
    if word.entity in _PLACES and head.entity in (*_PLACES, "ORG") and word.pos == "PROPN":
        yield Frame(word, "located", first, (), second, implied="is in _")
        return
    listed = head.dep == "appos" or (head.dep == "conj" and word.plural)
    if (
        (word.pos not in ("NOUN", "PROPN") and word.form != "one")
        or listed
        or word.entity == "DATE" != head.entity
    ):
        return
    if second.words and word.sentence[second.words[0]].neighbour(-1) == "(" and not word.kid("det"):
        initials = "".join(word.sentence[index].form[:1] for index in first.words)
        if not (word.text.isupper() and word.form[:2] in initials):
            return  # brackets hold units, codes and sources more often than other names
    if word.pos == "PROPN" and head.pos != "PROPN" and not word.kid("det"):
        first, second = second, first  # the name is the subject
    yield Frame(word, "appositive", first, (), second, implied=copula(first.head))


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
        yield Frame(word, "example", object_, (), subject, implied="are _")
    elif word.form in ("in", "at", "near", "on", "from") and governed.entity in _PLACES:
        yield Frame(word, "place", subject, tuple(lead), object_, implied=copula(noun))
