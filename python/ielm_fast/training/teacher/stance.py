"""How a sentence stands to a claim, and what the verbs of its own relation say of that."""

from dataclasses import dataclass, field
from itertools import zip_longest

from ielm_fast.training.teacher import lexicon
from ielm_fast.training.teacher.cues import (
    denies,
)
from ielm_fast.training.teacher.tree import SUBJECTS, Word

# Of several modalities, the last of these holds.
_ORDER = ("asserted", "planned", "required", "possible", "conditional", "question")
_MODALS = {
    **dict.fromkeys(["will", "'ll", "wo", "ll"], "planned"),
    **dict.fromkeys(["must", "should", "ought", "shall", "sha", "need"], "required"),
    **dict.fromkeys(["may", "might", "could", "can", "ca", "cannot"], "possible"),
    **dict.fromkeys(["would", "'d"], "conditional"),
}
_ABILITY = ("can", "ca", "cannot", "could")
WRITER = ("i", "we")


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


def read_chain(chain: tuple[Word, ...], relation: list[Word], stance: Stance) -> None:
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
    if modal.form == "shall" and not forms.isdisjoint(WRITER):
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
