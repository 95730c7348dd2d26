"""How a sentence stands to a claim: whether it denies, hedges, supposes, asks or reports it."""

from dataclasses import dataclass, field
from itertools import zip_longest

from ielm_fast.training.teacher import lexicon
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import complement, phrase, set_off
from ielm_fast.training.teacher.tree import SUBJECTS, VERBAL, Word

# Of several modalities, the last of these holds.
_ORDER = ("asserted", "planned", "required", "possible", "conditional", "question")
_MODALS = {
    **dict.fromkeys(["will", "'ll", "wo", "ll"], "planned"),
    **dict.fromkeys(["must", "should", "ought", "shall", "sha", "need"], "required"),
    **dict.fromkeys(["may", "might", "could", "can", "ca", "cannot"], "possible"),
    **dict.fromkeys(["would", "'d"], "conditional"),
}
_ABILITY = ("can", "ca", "cannot", "could")
_WRITER = ("i", "we")
_TIMES = frozenset(["when", "whenever", "once", "until", "till", "before", "after", "wherever"])
_ANYONE = frozenset("any every no whoever anyone anybody anything everyone those each".split())


@dataclass
class Stance:
    negated: bool = False
    modality: str = "asserted"
    attribution: tuple[int, ...] = ()
    cues: list[str] = field(default_factory=list)  # the constructions that decided it

    def weaken(self, modality: str, cue: str) -> None:
        self.modality = max(self.modality, modality, key=_ORDER.index)
        self.cues.append(cue)

    def deny(self, cue: str) -> None:
        if self.negated:  # two negatives assert nothing for certain
            self.weaken("possible", "two negatives")
        self.negated = True
        self.cues.append(cue)

    def attribute(self, source: tuple[int, ...], cue: str) -> None:
        """The nearest source stands."""
        self.attribution = self.attribution or source
        self.cues.append(cue)

    @property
    def real(self) -> bool:
        return not self.negated and self.modality == "asserted"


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
    return inverted or _opens_condition(clause)


def _opens_condition(word: Word) -> bool:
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


def stance_of(frame: Frame) -> Stance:
    """Of the relation's last verb. A title or an appositive is taken for granted."""
    stance = Stance()
    if not frame.chain:
        return stance
    relation = [frame.anchor.sentence[index] for index in frame.relation]
    _read_chain(frame.chain, relation, stance)
    if frame.kind == "caused" and _is_order(frame.chain[0].first_conjunct):
        stance.weaken("required", "order")
    _read_context(frame.chain[0], stance)
    return stance


def _read_chain(chain: tuple[Word, ...], relation: list[Word], stance: Stance) -> None:
    """From the verb that has the subject down, as in "did not manage to sell"."""
    top = chain[0]
    shared = [word for word in relation if word.head not in chain and word not in chain]
    shared = [word for word in shared if word.dep in ("aux", "neg")]
    if top.dep == "conj" and not top.kid(*SUBJECTS):
        shared += top.first_conjunct.kids(*SUBJECTS, "preconj")
    if top.dep == "conj":
        shared += [joiner for joiner in top.head.kids("cc") if joiner.i < top.i]
    for verb, below in zip_longest(chain, chain[1:]):
        own = [word for word in verb.children if word is not below and word.dep != "conj"]
        own = [word for word in own if word.dep != "cc" or word.i < verb.i]
        _read_verb(verb, own + shared * (verb is top), stance)
        if below and below.dep != "acomp":
            _read_link(verb, below, stance)


def _read_verb(verb: Word, dependents: list[Word], stance: Stance) -> None:
    denied = [word for word in dependents if denies(word)]
    if denied:
        stance.deny("not" if denied[0].dep == "neg" else f"no {denied[0].dep}")
    forms = {word.form for word in dependents}
    for word in dependents:
        if word.dep == "aux" and word.form in _MODALS:
            if word.form in _ABILITY and denied:
                continue  # what cannot happen does not
            if word.form == "would" and forms & lexicon.HINDSIGHT and "have" not in forms:
                continue
            stance.weaken(_modality(word, verb, forms), word.form + " have" * ("have" in forms))
        elif word.dep == "aux" and word.form == "to" and verb.first_conjunct.dep == "ROOT":
            stance.weaken("planned", "headline")
        elif word.dep == "advmod" and word.form in lexicon.HEDGES:
            stance.weaken("possible", "hedge")
        elif word.form == "hopefully":
            stance.weaken("planned", "hedge")
        elif word.dep == "advmod" and word.form in ("almost", "nearly") and word.i < verb.i:
            if verb.tag in ("VBD", "VBN") and verb.lemma not in lexicon.MEASURING:
                stance.deny("almost")
        elif _lies_ahead(word) and verb.finite and not verb.past:
            stance.weaken("planned", "future date")


def _lies_ahead(word: Word) -> bool:
    soon = word.form in ("tomorrow", "tonight") or word.neighbour(-1) == "next"
    return soon and word.dep in ("npadvmod", "advmod")


def _modality(modal: Word, verb: Word, forms: set[str]) -> str:
    if modal.form == "shall" and not forms.isdisjoint(_WRITER):
        return "planned"
    if modal.form == "must" and "have" in forms:
        return "possible"
    if modal.form == "may" and "not" in forms and not {"be", "have"} & {*forms, verb.form}:
        # "The Tenant may not sublet" forbids, and "the drug may not work" doubts.
        parties = [noun for noun in verb.first_conjunct.kids("nsubj") if noun.i or noun.plural]
        addressed = "you" in forms or any(noun.text.istitle() for noun in parties)
        return "required" if addressed else "possible"
    if modal.form in ("would", "'d") and "have" not in forms:
        reported = verb.first_conjunct.dep == "ccomp" and verb.first_conjunct.head.past
        if reported or verb.lemma in ("like", "love"):
            return "planned"
    return _MODALS[modal.form]


def _read_link(word: Word, below: Word, stance: Stance) -> None:
    """What a verb or an adjective implies about the verb that completes it."""
    lemma, gerund = word.lemma, below.tag == "VBG" and not below.kid("aux")
    helpers = {helper.lemma for helper in word.kids("aux", "auxpass")}
    if {lemma, word.form} & lexicon.DENYING or (lemma == "stop" and gerund):
        if stance.negated:
            stance.weaken("possible", "two negatives")
        stance.negated = True
        stance.cues.append("fails to")
    elif word.form in ("going", "gon") or (lemma == "be" and not gerund):
        stance.weaken("planned", "going to")
    elif word.form == "had" and not stance.negated and not helpers & {"would"}:
        stance.cues.append("had to")
    elif lemma in lexicon.REQUIRING or (word.form == "got" and "have" in helpers):
        stance.weaken("required", "needs to")
    elif lemma in lexicon.PLANNING:
        stance.weaken("planned", "plans to")
    elif lemma == "able" and not word.past and not stance.negated:
        stance.weaken("possible", "is able to")
    elif lemma in lexicon.WONDERING or not (gerund or {lemma, word.form} & lexicon.IMPLYING):
        stance.weaken("possible", "tries to")
    else:
        stance.cues.append("manages to")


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
            child.dep in ("prep", "advmod", "amod", "dep") and _opens_condition(child)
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
    _read_chain(chain_to(first), [], own)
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
    if is_condition(clause) or (main.dep != "ROOT" and _opens_condition(main)):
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
    if _opens_condition(head) or (head.dep == "pobj" and _opens_condition(head.head)):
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
    elif source.form in _WRITER and verb.lemma not in lexicon.BELIEVING:
        stance.cues.append("I say")  # the writer is the source of every sentence
    else:
        cue = "I think" if source.form in _WRITER else "says"
        stance.attribute(phrase(source, clauses=False), cue)
