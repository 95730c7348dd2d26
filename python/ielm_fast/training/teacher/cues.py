"""The words and constructions that deny, suppose or report a claim."""

from ielm_fast.training.teacher import lexicon
from ielm_fast.training.teacher.phrases import complement, set_off
from ielm_fast.training.teacher.tree import SUBJECTS, Word


def reports(verb: Word) -> bool:
    return verb.lemma in lexicon.REPORTING


def raises(adjective: Word | None) -> bool:
    return adjective is not None and adjective.form in lexicon.RAISING


def cites(word: Word) -> bool:
    """ "According to Ada" names a source, and "sorted according to size" does not."""
    return word.form == "according" and (word.i < word.head.i or set_off(word) or _speaks(word))


def _speaks(according: Word) -> bool:
    source = complement(according)[1]
    return source is not None and (source.named or source.lemma in lexicon.SOURCES)


def stands_apart(clause: Word) -> bool:
    """The parser also joins two main clauses by making the first a complement of the second."""
    verb = clause.head
    if clause.dep != "ccomp" or clause.i > verb.i:
        return False
    between = clause.sentence[clause.subtree()[-1] : verb.i]
    return not reports(verb) or any(word.form == ";" for word in between)


def is_essential(adverb: Word) -> bool:
    """Whether an adverb belongs in the relation wherever it stands."""
    return adverb.form in lexicon.HEDGES or denies(adverb) or adverb.form in lexicon.RARELY


def denies(word: Word) -> bool:
    """Whether a dependent denies its verb: "not", "no longer", "nobody", "at no point"."""
    if word.form == "not" or word.dep == "neg":
        return word.neighbour(1) not in ("only", "just", "merely", "until")
    if word.form in lexicon.NEGATIVES or word.form == "cannot":
        return word.dep != "intj"
    if word.dep == "prep":
        noun = complement(word)[1]
        return (
            noun is not None
            and denies(noun)
            and (noun.lemma in lexicon.OCCASIONS or (word.i < word.head.i and _inverted(word.head)))
        )
    if word.dep in ("advmod", "npadvmod", "dobj", "attr", "acomp", *SUBJECTS):
        if word.lemma in ("doubt", "less", "fewer", "more", "later") or word.kid("quantmod"):
            return False
    elif word.dep != "pobj":
        return False
    return any(denies(child) for child in word.kids("det", "preconj", "neg", "advmod"))


def _inverted(verb: Word) -> bool:
    subject, helper = verb.kid(*SUBJECTS), verb.kid("aux", "auxpass") or verb
    return subject is not None and helper.i < subject.i


def is_condition(clause: Word) -> bool:
    first = clause.sentence[clause.subtree()[0]]
    if any(
        mark.form in lexicon.CONDITIONS and mark.neighbour(-1) not in ("as", "even")
        for mark in clause.kids("mark")
        if mark.form != "whether"
    ):
        return True
    inverted = first.form in ("had", "should", "were") and bool(clause.kid(*SUBJECTS))
    return inverted or opens_condition(clause)


def opens_condition(word: Word) -> bool:
    following = (word.neighbour(1), word.neighbour(2))
    if word.form == "long":
        return following[0] == "as" and word.neighbour(-1) in ("as", "so")
    if word.form in ("provided", "providing", "assuming", "supposing"):
        return bool(word.kid("ccomp")) or word.dep == "prep"
    if word.form in ("subject", "contingent", "conditional", "conditioned"):
        return following[0] in ("to", "on", "upon")
    if word.form in ("pending", "barring", "absent"):
        return word.dep == "prep"
    return word.form in ("in", "on") and (
        following[0] in ("case", "condition")
        or following in (("the", "event"), ("the", "condition"), ("that", "case"))
    )
