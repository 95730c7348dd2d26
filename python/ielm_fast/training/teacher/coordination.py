"""Finds lists whose items each make a fact of their own."""

from itertools import pairwise
from typing import NamedTuple

from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import Argument, singled_out, tidy
from ielm_fast.training.teacher.tree import VERBAL, Word

# With these, a list is one thing: "a mix of A and B", "joins A and B".
_JOINT_GOVERNORS = frozenset(
    """between among amongst combination mixture mix blend merger union marriage sum total
    intersection junction confluence border boundary ratio difference alliance comparison fusion
    combine connect link compare separate divide unite merge reconcile distinguish
    balance relationship relation link connection dispute conflict war agreement pair couple
    consist compose""".split()
)
# With these as the predicate, a listed subject acts as one: "A and B met".
_RECIPROCAL = frozenset(
    """meet marry wed merge divorce collide agree disagree differ separate split unite combine
    converge compete cooperate collaborate clash fight argue quarrel interact overlap coincide
    intersect date kiss reconcile negotiate talk correspond team join married similar different
    equal identical related alike same friend sibling brother sister twin cousin partner rival
    neighbor neighbour colleague couple ally enemy synonym parent engaged close
    relative spouse lover classmate roommate competitor opposite contemporary comparable compatible
    equivalent distinct connect link correlate associate""".split()
)
_SHARED_ACTS = frozenset(
    [
        "share",
        "split",
        "exchange",
        "form",
        "swap",
        "trade",
        "constitute",
        "comprise",
        "consist",
        "total",
        "account",
    ]
)
_JOINT_MARKERS = frozenset(["together", "jointly", "collectively", "combined", "apart"])
_AMOUNTS = ("MONEY", "PERCENT", "QUANTITY")
_MODIFIERS = ("amod", "compound", "nmod", "poss")
_TRANSPARENT = frozenset(["prep", "pobj", "agent", "amod", "compound", "nmod", "conj", "dative"])


class Coordination(NamedTuple):
    coordinator: Word
    first: Word
    conjuncts: tuple[tuple[int, ...], ...]
    paired: bool  # by "respectively"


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
        paired = _paired(first)
        if coordinator.inside_entity and coordinator.entity not in ("DATE", "PERSON"):
            continue
        if any(item.finite for item in items) or (not paired and _joint(first)):
            continue
        conjuncts = tuple(_extent(item, items) for item in items)
        if all(conjuncts) and all(a[-1] < b[0] for a, b in pairwise(conjuncts)):
            found.append(Coordination(coordinator, first, conjuncts, paired))
    return found


def _paired(first: Word) -> bool:
    verb = next((word for word in first.lineage() if word.finite), first)
    return any(verb.sentence[index].form == "respectively" for index in verb.subtree())


def _joint(first: Word) -> bool:
    if first.kid("preconj"):
        return False
    if first.dep == "appos" or (first.dep in _MODIFIERS and not first.head.plural):
        return True  # "two sons, A and B", "a red and white flag"
    if first.dep in _MODIFIERS and first.pos == "NOUN":
        return True  # "research and development costs"
    if not first.kid("det", "poss") and not first.named and _counted(first):
        return True  # "forty men and women"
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
    if not any(word.form in ("each", "both") for word in clause) and any(
        c.entity in _AMOUNTS
        or c.lemma in ("total", "half", "third", "quarter", "majority")
        or c.kid("nummod", "quantmod")
        for c in (*verb.kids("dobj"), *(n for p in verb.kids("prep") for n in p.kids("pobj")))
        if c.entity not in ("DATE", "TIME")
    ):
        return True  # an amount is that of them all
    predicate = verb.kid("attr", "acomp", "xcomp") or verb
    if predicate.dep == "attr" and (predicate.kid("nummod") or not predicate.plural):
        return True
    return {predicate.lemma, predicate.form} & _RECIPROCAL != set() and not predicate.kid("dobj")


def _counted(first: Word) -> bool:
    return bool(first.kid("nummod")) and all(
        item.plural and not item.kid("nummod", "det") for item in first.conjuncts[1:]
    )


def _extent(item: Word, items: list[Word]) -> tuple[int, ...]:
    """An item's own words, without those that the whole list shares."""
    shared = item.kids("conj", "cc", "preconj", "case")
    if item is items[0] and not any(
        other.kid("det", "poss", "nummod") or "PROPN" in (other.pos, item.pos)
        for other in items[1:]
    ):
        shared += [c for c in item.kids("det", "poss", "predet") if c.form not in ("a", "an")]
    following = next((other.i for other in items if other.i > item.i), len(item.sentence))
    return tidy((i for i in item.subtree(shared) if i < following), item.sentence)


def splits(frame: Frame, lists: list[Coordination]) -> tuple[int, ...]:
    """The coordinators that a frame distributes over.

    Those are the lists that make up an argument, and in an object or a qualifier also those that
    hang on it by one preposition. A subject says who it is about, so it is never narrowed.
    """
    chosen = []
    for coordinator, first, _, paired in lists:
        for argument in frame.arguments:
            if coordinator.i in argument.words and not argument.clause:
                depth = _depth(first, argument)
                deepest = argument is not frame.subject and _is_plain(first, argument)
                if depth is not None and (paired or depth <= deepest):
                    chosen.append(coordinator.i)
    return tuple(chosen)


def _is_plain(first: Word, argument: Argument) -> bool:
    """Whether a list is the only one in its argument, and has nothing hanging on its items."""
    joiners = sum(first.sentence[index].dep == "cc" for index in argument.words)
    tails = any(item.kid("prep", "relcl", "acl") for item in first.conjuncts)
    return joiners == 1 and first.pos != "ADP" and not tails


def _depth(first: Word, argument: Argument) -> int | None:
    """How many nouns lie between a list and the top of its argument."""
    depth = 0
    for word in first.lineage():
        if word is argument.head or word.head.i not in argument.words:
            return depth
        if word.dep not in _TRANSPARENT or not _spreads(word.head):
            break
        depth += word.dep not in ("pobj", "conj") and word.head.pos not in ("ADP", "SCONJ")
    return None


def _spreads(above: Word) -> bool:
    """Whether what holds of "X of A and B" holds of "X of A": not so for an amount or the best."""
    if above.pos not in ("NOUN", "NUM", "SYM", "ADJ", "PRON"):
        return True
    return above.pos == "NOUN" and not above.kid("nummod") and not singled_out(above)
