"""Finds lists whose items each make a fact of their own."""

from itertools import pairwise
from typing import NamedTuple

from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import Argument, tidy
from ielm_fast.training.teacher.tree import VERBAL, Word

# With these, a list is one thing: "a mix of A and B", "joins A and B".
_JOINT_GOVERNORS = frozenset(
    """between among amongst combination mixture mix blend merger union marriage sum total
    intersection junction confluence border boundary ratio difference alliance comparison fusion
    combine connect link compare separate divide unite merge reconcile distinguish
    balance""".split()
)
# With these as the predicate, a listed subject acts as one: "A and B met".
_RECIPROCAL = frozenset(
    """meet marry wed merge divorce collide agree disagree differ separate split unite combine
    converge compete cooperate collaborate clash fight argue quarrel interact overlap coincide
    intersect date kiss reconcile negotiate talk correspond team join married similar different
    equal identical related alike same friend sibling brother sister twin cousin partner rival
    neighbor neighbour colleague couple ally enemy synonym parent engaged""".split()
)
_SHARED_ACTS = frozenset(["share", "exchange", "form", "swap", "trade", "constitute", "comprise"])
_JOINT_MARKERS = frozenset(["together", "respectively", "jointly", "combined", "apart"])
_TRANSPARENT = frozenset(["prep", "pobj", "agent", "amod", "compound", "nmod", "conj", "dative"])


class Coordination(NamedTuple):
    coordinator: Word
    first: Word
    conjuncts: tuple[tuple[int, ...], ...]


def coordinations(sentence: list[Word]) -> list[Coordination]:
    """The distributive lists with "and". "A or B" claims neither, so it stays whole."""
    found = []
    for first in sentence:
        if first.dep == "conj" or first.pos in VERBAL or not first.kid("conj"):
            continue
        items = first.conjuncts
        joiners = [c for item in items for c in item.kids("cc") if c.i < items[-1].i]
        if not joiners or any(j.form not in ("and", "as") for j in joiners):
            continue
        coordinator = max(joiners, key=lambda word: word.i)
        if coordinator.inside_entity or any(item.finite for item in items) or _joint(first):
            continue
        conjuncts = tuple(_extent(item, items) for item in items)
        if all(conjuncts) and all(a[-1] < b[0] for a, b in pairwise(conjuncts)):
            found.append(Coordination(coordinator, first, conjuncts))
    return found


def _joint(first: Word) -> bool:
    governor = first.head.head if first.head.form == "of" else first.head
    if first.dep in ("pobj", "dobj") and governor.lemma in _JOINT_GOVERNORS:
        return True
    if first.dep in ("quantmod", "nummod") or first.kid("quantmod"):
        return True
    verb = next((word for word in first.lineage() if word.pos in VERBAL), None)
    if verb is None:
        return False
    clause = [first.sentence[index] for index in verb.subtree()]
    pairs = {(word.form, word.neighbour(1)) for word in clause}
    if any(word.form in _JOINT_MARKERS for word in clause):
        return True
    if first.dep not in ("nsubj", "nsubjpass"):
        return False
    if pairs & {("each", "other"), ("one", "another")} or verb.lemma in _SHARED_ACTS:
        return True
    if verb.tag == "VBZ" or any(aux.form in ("is", "was", "has") for aux in (verb, *verb.children)):
        return True  # a singular verb: the list names one thing
    predicate = verb.kid("attr", "acomp", "xcomp") or verb
    if predicate.dep == "attr" and (predicate.kid("nummod") or not predicate.plural):
        return True
    return {predicate.lemma, predicate.form} & _RECIPROCAL != set() and not predicate.kid("dobj")


def _extent(item: Word, items: list[Word]) -> tuple[int, ...]:
    """An item's own words, without those that the whole list shares."""
    shared = item.kids("conj", "cc", "preconj", "case")
    if item is items[0] and not any(
        other.kid("det", "poss", "nummod") or other.pos == "PROPN" for other in items[1:]
    ):
        shared += item.kids("det", "poss", "predet")
    following = next((other.i for other in items if other.i > item.i), len(item.sentence))
    return tidy((i for i in item.subtree(shared) if i < following), item.sentence)


def splits(frame: Frame, lists: list[Coordination], deep: bool) -> tuple[int, ...]:
    """The coordinators that a frame distributes over.

    A list that is the subject or the object is always split. With `deep`, so is one further down
    in them or in a qualifier, unless a clause lies between.
    """
    chosen = []
    for coordinator, first, _ in lists:
        for argument in frame.arguments:
            if coordinator.i in argument.words and not argument.clause:
                depth = _depth(first, argument)
                core = argument is frame.subject or argument is frame.object
                if depth is not None and (deep or (depth == 0 and core)):
                    chosen.append(coordinator.i)
    return tuple(chosen)


def _depth(first: Word, argument: Argument) -> int | None:
    for depth, word in enumerate(first.lineage()):
        if word is argument.head or word.head.i not in argument.words:
            return 0 if depth == 1 and word.pos == "ADP" else depth
        if word.dep not in _TRANSPARENT:
            break
    return None
