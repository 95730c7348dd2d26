"""What the clauses around a verb do to its claim."""

from ielm_fast.training.teacher import lexicon
from ielm_fast.training.teacher.cues import (
    cites,
    denies,
    is_condition,
    opens_condition,
    reports,
    stands_apart,
)
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import complement, phrase, set_off
from ielm_fast.training.teacher.stance import WRITER, Stance, read_chain
from ielm_fast.training.teacher.tree import SUBJECTS, VERBAL, Word

_TIMES = frozenset(["when", "whenever", "once", "until", "till", "before", "after", "wherever"])
_ANYONE = frozenset("any every no whoever anyone anybody anything everyone those each".split())


def stance_of(frame: Frame) -> Stance:
    """Of the relation's last verb. A title or an appositive is taken for granted."""
    stance = Stance()
    if not frame.chain:
        return stance
    relation = [frame.anchor.sentence[index] for index in frame.relation]
    read_chain(frame.chain, relation, stance)
    if frame.kind == "caused" and _is_order(frame.chain[0].first_conjunct):
        stance.weaken("required", "order")
    _read_context(frame.chain[0], stance)
    return stance


def _read_context(top: Word, stance: Stance) -> None:
    """Climbs from the clause to the root, or to where the claim is taken for granted."""
    below = top
    for word in top.lineage():
        if word.pos in VERBAL and (below is word or not stands_apart(below)):
            _read_modifiers(word, below, stance)
        if word.dep in ("relcl", "acl") and not word.kid("mark"):
            if not _read_relative(word, stance):
                return
        elif word.dep == "advcl" or (word.dep == "pcomp" and not word.finite):
            if not _read_adverbial(word, stance):
                return
        else:
            _read_complement(word, stance)
        below = word


def _read_modifiers(verb: Word, below: Word, stance: Stance) -> None:
    for child in verb.children:
        coordinated = below is not verb and below.dep == "conj"
        if child is below or (coordinated and child.i > verb.i and child.dep != "parataxis"):
            continue
        if coordinated and below.kid(*SUBJECTS) and child.dep != "parataxis" and not cites(child):
            continue
        if (child.dep == "advcl" and is_condition(child)) or (
            child.dep in ("prep", "advmod", "amod", "dep") and opens_condition(child)
        ):
            if below.dep != "advcl" or below is verb:
                stance.weaken("conditional", "if" if child.kid("mark") else "subject to")
        elif cites(child) and (source := complement(child)[1]):
            stance.attribute(phrase(source), "according to")
        elif child.dep == "parataxis" and reports(child) and not child.kid("ccomp", "dobj"):
            _attribute(child, stance)
        elif child.form == "?" and child.i > verb.i and below.dep != "advcl":
            stance.weaken("question", "?")


def chain_to(verb: Word) -> tuple[Word, ...]:
    """The verbs that this one completes, from the highest down to itself."""
    above = verb.first_conjunct
    completes = above.dep in ("xcomp", "acomp") and above.head is not above
    return (*chain_to(above.head), verb) if completes else (verb,)


def _is_order(verb: Word) -> bool:
    return verb.tag == "VB" and not verb.kid("aux", *SUBJECTS) and verb.dep != "xcomp"


def _unreal(verb: Word) -> bool:
    """Whether a verb tells of what is wished, ordered, denied or supposed."""
    first = verb.first_conjunct
    if _is_order(first):
        return True
    own = Stance()
    read_chain(chain_to(first), [], own)
    return not own.real or is_condition(first) or any(map(is_condition, first.kids("advcl")))


def _read_relative(clause: Word, stance: Stance) -> bool:
    """Returns whether the claim depends on the rest of the sentence too."""
    noun = clause.head
    if clause.dep == "acl" and clause.finite:
        _read_complement(clause, stance)
        return True
    if set_off(clause) or noun.named or noun.kid("poss") or noun.determiners & lexicon.DEFINITE:
        return False
    if _is_subject(clause) and (noun.form in lexicon.NEGATIVES or "no" in noun.determiners):
        stance.weaken("conditional", "nobody who")
    elif clause.past:
        return False
    elif {noun.form, *noun.determiners} & _ANYONE and _is_subject(clause):
        stance.weaken("conditional", "anyone who")
    elif noun.dep in SUBJECTS and _is_subject(clause) and _is_generic(noun):
        stance.weaken("conditional", "those that")  # "Firms that cheat pay": not all firms do
    elif noun.dep in ("dobj", "attr") and _is_subject(clause) and _unreal(noun.head):
        stance.weaken("possible", "wants one that")
    return False


def _is_generic(subject: Word) -> bool:
    """Whether a subject stands for whatever fits it, as in a rule."""
    bare = subject.plural and not subject.kid("det", "nummod", "prep")
    indefinite = bare or bool(subject.determiners & {"a", "an"})
    perfect = any(helper.form in ("has", "have") for helper in subject.head.kids("aux"))
    return indefinite and not subject.head.past and not perfect


def _is_subject(clause: Word) -> bool:
    """Whether the noun that a clause hangs on is the clause's subject."""
    return all(subject.relative for subject in clause.kids(*SUBJECTS))


def _read_adverbial(clause: Word, stance: Stance) -> bool:
    """Returns whether the claim depends on the rest of the sentence too."""
    main = clause.head
    marks = {word.form for word in clause.kids("mark", "advmod") if word.i < clause.i}
    if main.form == "soon":
        main, marks = main.head, {"once"}
    if clause.dep == "pcomp":
        main, marks = main.head, {main.form}
    if is_condition(clause) or (main.dep != "ROOT" and opens_condition(main)):
        stance.weaken("conditional", "if")
    elif "whether" in marks or "if" in marks or marks >= {"as", "though"}:
        stance.weaken("possible", "as if")
    elif "so" in marks and not clause.past and ("that" in marks or _unreal(main)):
        stance.weaken("planned", "so that")
    elif "before" in marks and main.lemma in lexicon.INTERRUPTING and main.past:
        stance.weaken("possible", "stopped before")
    elif marks & _TIMES and not clause.past and clause.finite:
        if _unreal(main) or marks & {"until", "once", "before"}:
            stance.weaken("conditional", "when")
    elif not clause.finite and main.pos in VERBAL and _unreal(main) and not main.past:
        stance.weaken("possible", "participle")
    return True


def _read_complement(clause: Word, stance: Stance) -> None:
    """What the word above a finite clause does to the clause's claim."""
    head = clause.head
    if clause.dep not in ("ccomp", "csubj", "csubjpass", "acl", "pcomp") or stands_apart(clause):
        return
    if opens_condition(head) or (head.dep == "pobj" and opens_condition(head.head)):
        return stance.weaken("conditional", "subject to")
    if any(mark.form in ("whether", "if") for mark in clause.kids("mark")):
        return stance.weaken("question", "whether")
    asks = any(c.tag in ("WP", "WRB", "WDT") for c in clause.children if c.i < clause.i)
    degree = any(c.form in ("so", "such") for c in head.kids("advmod", "amod", "predet"))
    if (
        clause.dep == "pcomp"
        or asks
        or not (clause.finite or clause.kid("mark"))
        or (degree and head.pos not in VERBAL)
    ):
        return None  # "knows why it fell" and "so cold that it froze" take it for granted
    predicate, verb = _governor(head)
    denied = any(map(denies, (*verb.children, head) if head.pos == "NOUN" else verb.children))
    lemma = predicate.lemma
    if verb.dep in ("acl", "relcl") and not verb.finite:  # "no reason to think that"
        denied |= denies(verb.head)
    if lemma == "doubt" and (denied or "no" in head.determiners):
        return None
    if (lemma in ("true", "case") and denied) or (lemma in lexicon.REFUTING and not denied):
        stance.deny("denies that")
    elif lemma in lexicon.DEMANDING or (
        lemma == "sure" and verb.lemma in ("make", "be") and _unreal(verb)
    ):
        stance.weaken("required", "demands that")
    elif lemma in lexicon.HOPING:
        stance.weaken("possible" if clause.past and not head.past else "planned", "hopes that")
    elif lemma in ("suppose", "imagine", "assume", "say") and _is_order(verb):
        stance.weaken("conditional", "suppose that")
    elif denied and (lemma not in lexicon.FACTIVE or lemma in ("mean", "prove", "clear", "follow")):
        stance.weaken("possible", "no sign that")
    elif lemma in lexicon.DOUBTING:
        stance.weaken("possible", "doubts that")
    if lemma in lexicon.FACTIVE:
        return None
    if verb.lemma in ("seem", "appear", "look", "sound"):
        stance.weaken("possible", "seems that")
    elif head is verb and reports(verb):
        _attribute(verb, stance)
    elif head.pos in VERBAL and lemma not in lexicon.SUPPOSING:
        return None
    elif owner := head.kid("poss"):
        stance.attribute(phrase(owner, without=owner.kids("case")), "her claim that")
    elif lemma in lexicon.SUPPOSING and not stance.negated:
        stance.weaken("possible", "the idea that")
    return None


def _governor(head: Word) -> tuple[Word, Word]:
    """The word that says what a clause is worth, and the verb that may be denied."""
    if head.dep == "dobj" and head.head.lemma in lexicon.REFUTING:  # "rejected claims that"
        return head.head, head.head
    if head.dep == "nsubj":  # "the claim that ... is false"
        for verdict in head.head.kids("acomp", "attr"):
            if verdict.lemma in lexicon.REFUTING:
                return verdict, head.head
    copular = head.kid("acomp", "attr") or head.kid(
        "nsubj"
    )  # "it is false that", "the hope is that"
    predicate = (copular if head.lemma == "be" else None) or head
    completes = head.dep in ("acomp", "attr", "dobj", "ccomp") and head.pos not in VERBAL
    return predicate, head.head if completes else head


def _attribute(verb: Word, stance: Stance) -> None:
    """A report that names no source makes the claim merely possible."""
    source = None
    for word in verb.lineage():
        if agent := word.kid("agent"):
            source = agent.kid("pobj")
            break
        source = word.kid("nsubj")
        if source and source.relative and word.dep == "relcl":
            source = word.head
        if word.dep == "acl" and word.tag == "VBG":
            source = word.head  # "a letter saying that"
        if word.dep in ("pcomp", "prep") and not source:
            continue
        if source or word.kid("nsubjpass") or word.dep not in ("conj", "xcomp", "advcl"):
            break
    if source is None and verb.lemma in lexicon.CONFIRMING:
        stance.cues.append("it was found")
    elif source is None or source.form in lexicon.NEGATIVES:
        stance.weaken("possible", "it is said")
    elif source.form in WRITER and verb.lemma not in lexicon.BELIEVING:
        stance.cues.append("I say")  # the writer is the source of every sentence
    else:
        cue = "I think" if source.form in WRITER else "says"
        stance.attribute(phrase(source, clauses=False), cue)
