"""How a sentence stands to a claim: whether it denies, hedges, supposes, asks or reports it."""

from dataclasses import dataclass

from ielm_fast.model.labels import MODALITIES
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import complement, phrase, set_off
from ielm_fast.training.teacher.tree import SUBJECTS, VERBAL, Word

_REPORTING = frozenset(
    """say tell add claim state report announce write argue believe think suggest note explain
    insist maintain contend assert allege declare warn predict estimate expect feel conclude recall
    reply answer respond remark comment observe testify complain admit acknowledge concede confirm
    agree ask wonder cry shout whisper exclaim continue suppose assume suspect guess hope fear worry
    promise speculate propose indicate show find reckon murmur mutter tweet boast charge stress
    emphasize deny doubt dispute""".split()
)
_FACTIVE = frozenset(
    """know realize realise regret discover learn notice remember forget see understand recognize
    fact glad sorry aware true clear obvious surprising amazing interesting evident mean turn
    happen""".split()
)
_DENYING = frozenset(
    """deny refute dispute reject disprove false untrue myth lie denial wrong dismiss""".split()
)
_DOUBTING = frozenset(
    """doubt hope wish fear worry imagine pretend dream suppose suspect speculate guess demand
    require request recommend urge propose ensure""".split()
)
_HEDGES = frozenset(
    """may might could perhaps maybe possibly probably allegedly reportedly supposedly apparently
    presumably purportedly likely unlikely seemingly potentially arguably""".split()
)
_HEDGING_VERBS = frozenset(
    """seem appear allege rumor rumour believe think say report expect suppose claim likely
    unlikely""".split()
)
_NEAR_NEGATIVES = frozenset(
    ["longer", "hardly", "rarely", "seldom", "scarcely", "barely", "almost", "nearly"]
)
_NEGATIVES = frozenset(["no", "neither", "none", "nobody", "nothing", "nor", "nowhere"])
_CONDITIONS = frozenset(["if", "unless", "whether", "provided", "providing", "assuming", "lest"])


@dataclass
class Stance:
    negated: bool = False
    modality: str = "asserted"
    attribution: tuple[int, ...] = ()

    def weaken(self, modality: str) -> None:
        self.modality = max(self.modality, modality, key=MODALITIES.index)


def reports(verb: Word) -> bool:
    return verb.lemma in _REPORTING


def stands_apart(clause: Word) -> bool:
    """The parser also joins two main clauses by making the first a complement of the second."""
    verb = clause.head
    if clause.dep != "ccomp" or clause.i > verb.i:
        return False
    between = clause.sentence[clause.subtree()[-1] : verb.i]
    return not reports(verb) or any(word.form == ";" for word in between)


def is_essential(adverb: Word) -> bool:
    """Whether a claim without this adverb would say something else."""
    return adverb.form in _HEDGES or adverb.form in _NEAR_NEGATIVES or adverb.form in _NEGATIVES


def is_condition(clause: Word) -> bool:
    first = clause.sentence[clause.subtree()[0]]
    if any(
        mark.form in _CONDITIONS and mark.neighbour(-1) not in ("as", "even")
        for mark in clause.kids("mark")
    ):
        return True
    inverted = first.form in ("had", "should", "were") and bool(clause.kid(*SUBJECTS))
    return inverted or (
        clause.form in ("provided", "assuming", "supposing") and bool(clause.kid("ccomp"))
    )


def stance_of(frame: Frame) -> Stance:
    anchor = frame.anchor
    stance = Stance()
    if anchor.pos not in VERBAL or anchor.dep == "prep":
        return stance  # a title or an appositive is taken for granted, whatever surrounds it
    relation = [anchor.sentence[index] for index in frame.relation]
    stance.negated = any(_negates(word) for word in relation) or any(
        _negative(argument.head)
        for argument in (frame.subject, frame.object)
        if not argument.clause
    )
    stance.negated |= anchor.dep == "conj" and any(c.form == "nor" for c in anchor.head.kids("cc"))
    stance.negated |= any(c.form in ("neither", "nor") and c.i < anchor.i for c in anchor.children)
    if any(w.form in _HEDGES or (w.i < anchor.i and w.lemma in _HEDGING_VERBS) for w in relation):
        stance.weaken("possible")
    below = anchor
    for word in anchor.lineage():
        if word.pos in VERBAL and (below is word or not stands_apart(below)):
            _read_modifiers(word, below, stance)
        if word.dep == "relcl" and set_off(word):
            break
        _read_embedding(word, stance)
        below = word
    return stance


def _negates(word: Word) -> bool:
    return word.dep == "neg" or word.form in ("cannot", "never") or word.form in _NEGATIVES


def _negative(head: Word) -> bool:
    return head.form in _NEGATIVES or any(
        c.form in _NEGATIVES or (c.dep == "neg" and c.neighbour(1) not in ("only", "just"))
        for c in head.kids("det", "preconj", "neg")
    )


def _read_modifiers(verb: Word, below: Word, stance: Stance) -> None:
    for child in verb.children:
        if child is below or (
            below is not verb
            and below.dep == "conj"
            and child.i > verb.i
            and child.dep != "parataxis"
        ):
            continue
        if (child.dep == "advcl" and is_condition(child)) or (
            child.dep in ("prep", "advmod") and _opens_condition(child)
        ):
            stance.weaken("conditional")
        elif child.form == "according" and (source := complement(child)[1]):
            stance.attribution = stance.attribution or phrase(source)
        elif child.dep == "parataxis" and reports(child) and not child.kid("ccomp", "dobj"):
            _attribute(child, stance)
        elif child.form == "?" and verb.head is not verb and child.i > verb.i:
            stance.weaken("question")
    if (
        verb.head is verb
        and verb.lemma in ("suppose", "imagine", "assume")
        and not verb.kid(*SUBJECTS)
    ):
        stance.weaken("conditional")


def _opens_condition(word: Word) -> bool:
    following = (word.neighbour(1), word.neighbour(2))
    if word.form == "long":
        return following[0] == "as" and word.neighbour(-1) in ("as", "so")
    if word.form in ("provided", "assuming"):
        return True
    return word.form in ("in", "on") and (
        following[0] in ("case", "condition") or following == ("the", "event")
    )


def _read_embedding(clause: Word, stance: Stance) -> None:
    """What the word above a clause does to the clause's claim."""
    head = clause.head
    marks = {mark.form for mark in clause.kids("mark")}
    if clause.dep in ("advcl", "pcomp", "ccomp") and head.dep != "ROOT" and _opens_condition(head):
        stance.weaken("conditional")
    if clause.dep == "advcl":
        if is_condition(clause):
            stance.weaken("conditional")
        elif marks & {"if", "so"} or marks >= {"as", "though"}:
            stance.weaken("possible")
        return
    if clause.dep not in ("ccomp", "csubj", "csubjpass", "acl", "pcomp") or not clause.finite:
        return
    if marks & {"whether", "if"} or any(
        c.tag == "WP" and c.dep == "nsubj" for c in clause.children
    ):
        stance.weaken("question")
    if clause.dep == "pcomp" or stands_apart(clause):
        return
    if (
        any(c.form in ("so", "such") for c in head.kids("advmod", "amod", "predet"))
        and head.pos not in VERBAL
    ):
        return  # "so cold that it froze"
    predicate = (head.kid("acomp", "attr") if head.lemma == "be" else None) or head
    verb = head.head if head.dep in ("acomp", "attr") else head
    if head.dep == "dobj" and head.head.lemma in _DENYING:  # "rejected claims that"
        predicate = verb = head = head.head
    elif head.dep == "nsubj" and any(c.lemma in _DENYING for c in head.head.kids("acomp", "attr")):
        predicate, verb = (
            head.head.kids("acomp", "attr")[0],
            head.head,
        )  # "the claim that ... is false"
    denied = any(
        _negates(c) or (c.dep in ("nsubj", "attr") and _negative(c)) for c in verb.children
    )
    if (predicate.lemma in ("true", "case") and denied) or (
        predicate.lemma in _DENYING and not denied
    ):
        _deny(stance)
    elif denied or predicate.lemma in _DOUBTING or any(c.form in _HEDGES for c in verb.children):
        stance.weaken("possible")
    if predicate.lemma in _FACTIVE:
        return
    if head.pos in VERBAL and head.lemma not in ("be", "seem", "appear", "look", "follow"):
        _attribute(head, stance)
    elif owner := head.kid("poss"):
        stance.attribution = stance.attribution or phrase(owner, without=owner.kids("case"))
    elif not stance.negated:
        stance.weaken("possible")


def _deny(stance: Stance) -> None:
    if stance.negated:  # two negatives assert nothing for certain
        stance.weaken("possible")
    stance.negated = True


def _attribute(verb: Word, stance: Stance) -> None:
    """The nearest source stands; a report that names none makes the claim merely possible."""
    source = None
    for word in verb.lineage():
        if agent := word.kid("agent"):
            source = agent.kid("pobj")
            break
        source = word.kid("nsubj")
        if source and source.relative and word.dep == "relcl":
            stance.attribution = stance.attribution or phrase(word.head, clauses=False)
            return
        if source or word.kid("nsubjpass") or word.dep not in ("conj", "xcomp", "advcl"):
            break
    if source is None:
        stance.weaken("possible")
    else:
        stance.attribution = stance.attribution or phrase(source, clauses=False)
