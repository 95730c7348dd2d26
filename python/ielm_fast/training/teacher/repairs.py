"""Mends the parser's habitual mistakes, nearly all of which are commas read as appositions."""

import re

from spacy.tokens import Doc

from ielm_fast.training.teacher.tree import NOMINAL, Word, build

_SUFFIXES = frozenset(
    """inc incorporated ltd limited llc llp lp l.p corp co plc n.a n.v s.a ag gmbh jr sr esq ph.d
    phd m.d md""".split()
)
_YEARS = re.compile(r"[12]\d{3}[-–](?:[12]\d)?\d\d")
_COUNTRIES = (
    "trinidad tobago", "bosnia herzegovina", "antigua barbuda", "kitts nevis", "turks caicos",
    "tome principe",
)  # fmt: skip


def repaired(doc: Doc, pretokenized: bool = False) -> list[Word]:
    sentence = build(doc, pretokenized)
    for word in sentence:
        if word.form == "both" and word.head.kid("conj") and word.i < word.head.i:
            word.dep = "preconj"
        if _YEARS.fullmatch(word.form) and word.entity in ("", "CARDINAL"):
            word.entity, word.inside_entity = "DATE", False
        if word.form == "effective" and word.dep == "advcl":
            word.pos, word.tag = "ADJ", "JJ"
        if word.form == "and" and f"{word.neighbour(-1)} {word.neighbour(1)}" in _COUNTRIES:
            for part in sentence[word.i - 1 : word.i + 2]:
                part.entity, part.inside_entity = "GPE", part.i >= word.i or part.inside_entity
        if word.dep not in ("appos", "conj", "npadvmod") or word.i < word.head.i:
            continue
        if word.form.rstrip(".") in _SUFFIXES and word.neighbour(-1) == ",":
            word.dep = "piece"
            for child in word.kids("cc", "conj", "appos", "relcl"):
                child.attach(word.head, child.dep)
        elif word.dep != "npadvmod" and _is_contrast(word):
            _set_aside(word)
        elif word.dep == "appos" and _is_item(word):
            word.dep = "conj"
    return sentence


def _is_contrast(word: Word) -> bool:
    """The second half of "X, not Y", or of "is not X but Y"."""
    if word.finite or word.pos in ("VERB", "AUX"):
        return False
    first = word.sentence[word.subtree()[0]]
    opening = (first.form, first.neighbour(1))
    if first.neighbour(-1) == "not":
        opening = ("not", first.form)
    if opening[0] == "not":
        return opening[1] not in ("only", "just", "least")
    verb = next((above for above in word.lineage() if above.finite), word)
    denials = [*verb.kids("neg"), *word.head.kids("neg", "preconj")]
    denials = [
        w
        for w in denials
        if w.form in ("not", "n't") and w.neighbour(1) not in ("only", "just", "merely")
    ]
    return bool(denials) and first.neighbour(-1) in ("but", "rather")


def _set_aside(word: Word) -> None:
    word.dep = "contrast"
    first = word.subtree()[0]
    for joiner in word.head.kids("cc", "neg"):
        if first - 2 <= joiner.i < first:
            joiner.attach(word, joiner.dep)


def _is_item(word: Word) -> bool:
    """Whether an appositive is rather the next item of a list."""
    head = word.head
    if word.sentence[word.subtree()[0]].neighbour(-1) != "," or word.pos not in NOMINAL:
        return False
    if word.named != head.named or word.entity in ("GPE", "DATE"):
        return False
    if head.plural and head.dep != "conj" and word.kid("conj") and head.kid("nummod", "det"):
        return False  # "two metals, tin and lead"
    others = [
        w for w in (*head.kids("appos", "conj"), *word.kids("appos", "conj")) if w is not word
    ]
    listed = head.dep == "conj" or any(other.named == word.named for other in others)
    defines = word.determiners & {"a", "an", "the"} and word.kid("relcl", "acl")
    return listed and not defines and head.dep != "appos"
