"""Arguments: which words a phrase holds, and what part it plays."""

from collections.abc import Iterable
from typing import NamedTuple

from ielm_fast.model.labels import Label, Spelling, Tag
from ielm_fast.text.words import spelling
from ielm_fast.training.teacher.tree import NOMINAL, VERBAL, Word

_TIME_WORDS = frozenset(
    """during since until till after before when while once then now later earlier recently today
    yesterday tomorrow tonight currently subsequently previously formerly soon ago afterwards
    eventually initially originally thereafter""".split()
)
_TIME_NOUNS = frozenset(
    """time year month week day night morning evening afternoon century decade era period season
    summer winter spring autumn hour minute moment quarter age beginning""".split()
)
_LOCATIVES = frozenset(
    """in at on near to from into inside outside across throughout within around along above below
    behind beneath beside off toward towards through under""".split()
)
_PLACE_NOUNS = frozenset(
    """city town village country region area state county district province island river lake sea
    ocean coast mountain valley street road room house home building school hospital church park
    station world north south east west site office kitchen garden forest factory""".split()
)
_EXCEPTIONS = frozenset(["except", "excluding", "other", "apart", "save"])
# A noun with one of these is the only one of its kind, or stands for all of it.
_SINGLING = frozenset(
    """only sole first second third last next same any every all no few most main best""".split()
)
# With these verbs, the object alone means something else: "took it into account".
_PLACING = frozenset(
    """put set take keep bring make place hold turn leave get let lay mistake throw call consider
    find see have""".split()
)
_MODIFIERS = ("relcl", "acl", "appos", "advcl", "parataxis")


class Argument(NamedTuple):
    head: Word
    words: tuple[int, ...]
    label: Label = Label.OTHER
    clause: bool = False


def set_off(modifier: Word) -> bool:
    """Whether a comma, dash or bracket parts a modifier from the word before it."""
    return opener_of(modifier) not in ("", "-")


def opener_of(modifier: Word) -> str:
    """The mark that sets a modifier off, if one does."""
    first = modifier.sentence[modifier.subtree()[0]]
    marks = (first.form, first.neighbour(-1))
    return next((mark for mark in marks if mark in (",", "(", "—", "-", ":", ";")), "")


def is_name_for(word: Word) -> bool:
    """Whether an appositive is the name of what its head describes: "the founder, Ada Orlo"."""
    head = word.head
    if word.dep != "appos" or not word.named or word.entity in ("DATE", "TIME", "NORP"):
        return False
    single = not (head.named or head.plural or word.kid("conj"))
    return single and opener_of(word) in (",", "") and bool(head.kid("det", "poss"))


def phrase(
    head: Word, *, names: bool = False, clauses: bool = True, without: Iterable[Word] = ()
) -> tuple[int, ...]:
    """The words under `head`, less its asides.

    `names` keeps an aside that is a name, and `clauses` the clauses that are no asides.
    """
    sentence = head.sentence
    dropped = set(without)
    waiting = [head]
    while waiting:
        word = waiting.pop()
        for child in word.children:
            if child in dropped:
                continue
            if child.dep == "contrast":
                dropped.add(child)
                continue
            if word.pos not in VERBAL and child.i > word.i and _is_modifier(child):
                aside = set_off(child)
                restrictive = not aside and child.dep != "appos"
                if (aside and not (names and is_name_for(child))) or (restrictive and not clauses):
                    dropped.add(child)
                    continue
            waiting.append(child)
    return tidy(head.subtree(dropped), sentence)


def _is_modifier(word: Word) -> bool:
    if word.dep == "appos" and word.pos == "NUM":
        return word.head.entity == "PERSON"  # an age
    if (
        word.form in _EXCEPTIONS
        or word.neighbour(2) == "exception"
        or (word.dep == "appos" and _is_abbreviation(word))
    ):
        return False
    if word.dep == "appos" and word.entity in ("GPE", "DATE") and word.head.entity == word.entity:
        return False
    return word.dep in _MODIFIERS or (word.dep in ("prep", "amod") and set_off(word))


def _is_abbreviation(word: Word) -> bool:
    return (
        word.text.isupper() and word.neighbour(-1) == "(" and word.i < word.head.subtree()[-1] - 1
    )


def tidy(indices: Iterable[int], sentence: list[Word]) -> tuple[int, ...]:
    """Drops the punctuation that a cut leaves hanging."""
    words = sorted(indices)
    while True:
        held = set(words)
        kept = [i for i in words if not _hangs(sentence[i], i - 1 in held, i + 1 in held)]
        if len(kept) == len(words):
            return tuple(words)
        words = kept


def _hangs(word: Word, before: bool, after: bool) -> bool:
    kind = spelling(word.form)
    if kind in (Spelling.SEPARATOR, Spelling.FULL_STOP, Spelling.QUESTION_MARK):
        return not (before and after)
    if kind == Spelling.OPENING or word.tag == "``":
        return not after
    if kind == Spelling.CLOSING or word.tag == "''":
        return not before
    return word.dep == "cc" and not after


def complement(preposition: Word) -> tuple[list[int], Word | None]:
    """The words of a preposition, as in "out of", and the head of what it governs."""
    lead = [preposition.i]
    while True:
        governed = next(
            (c for c in preposition.kids("pobj", "pcomp", "prep") if c.i > preposition.i), None
        )
        if governed is None or governed.pos not in ("ADP", "SCONJ") or governed.i != lead[-1] + 1:
            return lead, governed
        lead.append(governed.i)
        preposition = governed


def role(word: Word) -> Label:
    """Whether an adjunct tells a time, a place or something else."""
    noun = word
    if word.dep in ("prep", "agent", "conj") and word.pos not in VERBAL:
        noun = complement(word)[1] or word
    if word.dep == "advcl":
        openers = {child.form for child in word.kids("mark", "advmod") if child.i < word.i}
        return Label.TIME if openers & _TIME_WORDS - {"since", "then", "now"} else Label.OTHER
    if word.form in _TIME_WORDS or noun.entity in ("DATE", "TIME") or noun.lemma in _TIME_NOUNS:
        return Label.TIME
    located = noun.entity in ("GPE", "LOC", "FAC") or noun.lemma in _PLACE_NOUNS
    if (word.form in _LOCATIVES and located) or word.form in ("here", "there", "abroad", "near"):
        return Label.PLACE
    return Label.PLACE if word.form == "at" and noun.entity == "ORG" else Label.OTHER


def tags(sentence: list[Word]) -> list[Tag]:
    """Where binary triples cut this sentence's arguments."""
    found = [Tag.NONE] * len(sentence)
    for word in sentence:
        on_noun = word.head.pos in NOMINAL and word.i > word.head.i
        if word.dep in ("prep", "agent") or (word.dep in ("dative", "conj") and word.pos == "ADP"):
            if on_noun and (word.form == "of" or word.inside_entity):
                continue
            for index in complement(word)[0]:
                found[index] = Tag.PREPOSITION
            if on_noun and found[word.i - 1] != Tag.PREPOSITION:
                found[word.i] = Tag.PHRASE_TAIL
        elif word.dep == "advmod" and word.head.pos in VERBAL:
            found[word.i] = Tag.ADVERB
    for word in sentence:
        if word.head.pos in NOMINAL and word.i > word.head.i and _is_modifier(word):
            words = tidy(word.subtree(), sentence)
            if words and not word.inside_entity and (word.dep != "appos" or set_off(word)):
                found[words[0]] = Tag.CLAUSE_TAIL
    return found


def singled_out(noun: Word) -> bool:
    """Whether what follows a noun says among which things it is the first, the best or all."""
    before = (noun.sentence[i] for i in noun.subtree() if i <= noun.i)
    return any(word.form in _SINGLING or word.tag in ("JJS", "RBS", "JJR") for word in before)


def essentials(sentence: list[Word]) -> set[int]:
    """The first word of each phrase that a claim cannot do without."""
    return {
        words[0]
        for word in sentence
        if _is_essential(word) and (words := tidy(word.subtree(), sentence))
    }


def _is_essential(word: Word) -> bool:
    head = word.head
    if word.dep not in ("prep", "relcl", "acl", "oprd", "xcomp", "advcl", "acomp", "advmod"):
        return False
    if word.form in _EXCEPTIONS or word.form == "than":
        return True
    if head.pos not in VERBAL:
        return head.pos in NOMINAL and word.i > head.i and singled_out(head)
    if word.dep in ("oprd", "xcomp", "acomp"):
        return bool(head.kid("dobj"))
    if word.dep != "prep":
        return word.pos == "ADJ" and word.i < head.i
    noun = complement(word)[1]
    if noun is None or any(adverb.form == "only" for adverb in word.kids("advmod")):
        return noun is not None
    if head.kid("dobj") and word.i > head.i and role(word) == Label.OTHER:
        prevents = word.form == "from" and noun.tag == "VBG"
        if word.form == "as" or prevents or head.lemma in _PLACING:
            return True
    # "In mice, it cures asthma" is a rule about mice alone.
    general = noun.pos == "NOUN" and noun.determiners <= {"some"} and role(word) != Label.TIME
    return (
        word.form in ("in", "among", "under", "for")
        and general
        and (word.i < head.i or (noun.plural and word.form != "for" and not head.past))
    )
