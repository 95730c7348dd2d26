"""Makes more sentences of the kinds that text has few of, by editing their trees.

A variant needs no parsing, and the teacher reads it like any other sentence.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from ielm_fast.training.teacher.reading import Reading
from ielm_fast.training.teacher.tree import SUBJECTS, Word, rebuilt

_OF_EACH_CUE = 0.012  # as a share of the sentences, real ones and variants together
_MOST_VARIANTS = 20  # of one sentence
_HEADLINES, _LONG_LISTS = 0.08, 0.012
_POOL = 4000
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "conj", "appos", "poss")
_ARTICLES = ("a", "an", "the")


class Variants:
    def __init__(self, sentences: Iterable[list[Word]]) -> None:
        """`sentences` give the noun phrases and verbs to put in."""
        self._random = Random(0)
        self._pools: defaultdict[Hashable, list[list[Word]]] = defaultdict(list)
        for sentence in sentences:
            for word in sentence:
                if (part := _part(word)) and len(self._pools[part[0]]) < _POOL:
                    self._pools[part[0]].append(part[1])

    def of(self, real: Sequence[Reading], written: Sequence[Reading]) -> Iterator[Reading]:
        """Tops up each rare construction, and varies every written sentence."""
        by_cue = defaultdict(list)
        for reading in real:
            for cue in sorted(reading.cues):
                by_cue[cue].append(reading)
        wanted = list(written) * min(_MOST_VARIANTS, len(real) // 100)
        for own in by_cue.values():
            short = [reading for reading in own if len(reading.sentence) < 30]
            count = min(int(_OF_EACH_CUE * len(real)) - len(own), 4 * len(short))
            wanted += self._random.choices(short, k=count) if count > 0 else []
        for reading in wanted:
            if (variant := Reading(self._swapped(reading.sentence))).cues >= reading.cues:
                yield variant
        for edit, share in ((self._headline, _HEADLINES), (self._lengthened, _LONG_LISTS)):
            edited = filter(None, map(edit, real))
            for _, sentence in zip(range(int(share * len(real))), edited, strict=False):
                yield Reading(sentence)

    def _donor(self, key: Hashable) -> tuple[list[Word], Word]:
        words = rebuilt(self._random.choice(self._pools[key]))
        if words[0].pos != "PROPN" and words[0].text.istitle() and not words[0].entity:
            words[0].text = words[0].text.lower()
        return words, words[-1]

    def _swapped(self, sentence: list[Word]) -> list[Word]:
        """With about half of its noun phrases and verbs exchanged for others of their kind."""
        words: list[Word] = []
        stand_ins = {}
        for word in sentence:
            words.append(word)
            part = _part(word)
            intact = part and self._pools[part[0]] and words[-len(part[1]) :] == part[1]
            if part and intact and self._random.random() < 0.55:
                words[-len(part[1]) :], stand_ins[word] = self._donor(part[0])
        return _capitalised(rebuilt(words, stand_ins))

    def _lengthened(self, reading: Reading) -> list[Word] | None:
        """With up to 25 more items in a list."""
        for own in reading.lists:
            part, after = _part(own.first), own.conjuncts[0][-1] + 1
            if not part or own.paired or after != own.first.i + 1 or len(reading.sentence) > 24:
                continue
            added = []
            for _ in range(self._random.randint(1, 25) if self._pools[part[0]] else 0):
                words, head = self._donor(part[0])
                comma = replace(head, text=",", form=",", pos="PUNCT", tag=",", entity="")
                comma.head, comma.dep, head.head, head.dep = own.first, "punct", own.first, "conj"
                added += [comma, *words]
            return rebuilt([*reading.sentence[:after], *added, *reading.sentence[after:]])
        return None

    def _headline(self, reading: Reading) -> list[Word] | None:
        """In the present, without articles or helping verbs; at times just its three main parts."""
        sentence, chance = rebuilt(reading.sentence), self._random.random
        root = next(word for word in sentence if word.head is word)
        subject = root.kid("nsubj", "nsubjpass")
        if not subject or subject.pos == "PRON" or root.pos != "VERB" or root.kid("ccomp"):
            return None
        if any(verb.kid("neg") for verb in root.conjuncts):
            return None
        dropped = {word for word in sentence if word.form in _ARTICLES and word.dep == "det"}
        if all(verb.kid("dobj") for verb in root.conjuncts) and (
            root.kid("conj") or chance() < 0.5
        ):
            nouns = [subject, *(verb.kids("dobj")[0] for verb in root.conjuncts)]
            kept = {*nouns, *root.conjuncts, *sentence[-1:]}
            kept.update(c for verb in root.conjuncts for c in verb.kids("aux", "prt", "cc"))
            kept.update(c for noun in nouns for c in noun.kids("compound") if noun.named)
            dropped = set(sentence) - kept
        if len(sentence) - len(dropped) > 15 or any(v.kid(*SUBJECTS) for v in root.conjuncts[1:]):
            return None
        for verb in root.conjuncts:
            helpers = verb.kids("aux", "auxpass")
            if [helper.form for helper in helpers] == ["will"]:
                helpers[0].text, helpers[0].form, helpers[0].tag = "to", "to", "TO"
            elif any(helper.tag == "MD" for helper in helpers):
                return None
            else:
                dropped.update(helpers)
                if not root.kid("auxpass") and verb.pos == "VERB":
                    verb.text = verb.form = verb.lemma if subject.plural else _third(verb.lemma)
                    verb.tag = "VBP" if subject.plural else "VBZ"
            for joiner in verb.kids("cc"):
                if joiner.form == "and" and joiner.neighbour(-1) != "," and chance() < 0.8:
                    joiner.text = joiner.form = joiner.tag = ","
                    joiner.pos, joiner.dep = "PUNCT", "punct"
        if sentence[-1].form == "." and chance() < 0.6:
            dropped.add(sentence[-1])
        return _capitalised(rebuilt([word for word in sentence if word not in dropped]))


def _part(word: Word) -> tuple[Hashable, list[Word]] | None:
    """A base noun phrase or a verb that others can stand in for, and what they must share."""
    if word.pos == "VERB" and not word.kid("prt") and word.dep != "amod":
        complements = [c.dep for c in word.kids("dobj", "xcomp", "ccomp", "auxpass")]
        if complements and not word.kid("oprd", "dative"):
            return (word.tag, *complements, *(c.tag for c in word.kids("xcomp"))), [word]
    if word.pos not in ("NOUN", "PROPN") or word.dep not in _ARGUMENTS or word.kid("acl", "ccomp"):
        return None
    before = [i for c in word.children if c.i < word.i and c.dep != "preconj" for i in c.subtree()]
    words = word.sentence[min(before, default=word.i) : word.i + 1]
    plain = all(w.text[0].isalnum() and w.dep not in ("cc", "neg") for w in words)
    if len(words) > 4 or len(words) != len(before) + 1 or not plain or words[0].inside_entity:
        return None
    following = word.sentence[word.i + 1 : word.i + 2]
    if not word.determiners <= set(_ARTICLES) or any(w.inside_entity for w in following):
        return None
    return (word.tag, word.entity, *sorted({det[0] for det in word.determiners})), words


def _third(lemma: str) -> str:
    """The third person singular."""
    if lemma.endswith("y") and lemma[-2:-1] not in "aeou":
        return lemma[:-1] + "ies"
    ending = "es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return "has" if lemma == "have" else lemma + ending


def _capitalised(sentence: list[Word]) -> list[Word]:
    sentence[0].text = sentence[0].text[:1].upper() + sentence[0].text[1:]
    return sentence
