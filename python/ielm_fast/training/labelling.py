"""Joins the teacher's labels to people's, and makes the sets that the student draws from."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np

from ielm_fast.model.labels import NAMES, THINGS
from ielm_fast.records import Span
from ielm_fast.training.examples import UNKNOWN, Example, Pairs
from ielm_fast.training.gold import Gold, PublicData
from ielm_fast.training.teacher import tagging
from ielm_fast.training.teacher.nouns import Nouns
from ielm_fast.training.teacher.rating import Rater
from ielm_fast.training.teacher.reading import Reading
from ielm_fast.training.teacher.tree import SUBJECTS, VERBAL, Word
from ielm_fast.training.variants import Variants

# In text with no labels, how surely two mentions have none of the relations: if one real clause
# holds both, and if they are in different clauses or in one that did not happen.
_TOGETHER, _APART = 0.03, 0.3
_AT_ONCE = 2000
_TIME = NAMES.index("TIME")


def label(
    text: Sequence[Reading],
    written: Sequence[Reading],
    labelled: Mapping[str, Sequence[Reading]],
    public: PublicData,
    rater: Rater,
) -> dict[str, list[Example]]:
    """`labelled` has a reading for each sentence of each public set."""
    nouns = _nouns(text, labelled, public)
    relations = {name: number for number, name in enumerate(public.relations)}

    def examples(readings: Iterator[Reading], gold: Iterator[Gold] | None = None) -> list[Example]:
        found = []
        while some := list(islice(readings, _AT_ONCE)):
            for reading, example in zip(some, rater.label(some), strict=True):
                own = next(gold) if gold else Gold("")
                nouns.label(reading.sentence, example.words)
                _correct(example, reading, own)
                example.pairs = _pairs(example, reading, own, relations) if relations else None
                found.append(example)
        return found

    written = [reading for reading in written if reading.frames]  # the parser may have failed
    variants = Variants(reading.sentence for reading in text).of(text, written)
    return {
        "text": examples(iter([*text, *written])),
        "variants": examples(variants),
        **{name: examples(iter(own), iter(public.sets[name])) for name, own in labelled.items()},
    }


def _nouns(
    text: Sequence[Reading], labelled: Mapping[str, Sequence[Reading]], public: PublicData
) -> Nouns:
    nouns = Nouns()
    for name, feminine in public.first_names:
        nouns.vote_gender(name, feminine)
    for reading in text:
        nouns.observe(reading.sentence)
    for name, readings in labelled.items():
        for reading, gold in zip(readings, public.sets[name], strict=True):
            nouns.observe(reading.sentence)
            for span, kind in gold.things:
                nouns.vote_kind(_head(reading, span), kind)
            for span, feminine in gold.feminine:
                if (head := _head(reading, span)).pos == "NOUN":
                    nouns.vote_gender(head.lemma, feminine)
    return nouns


def _words(reading: Reading, span: Span) -> list[Word]:
    found = [w for w in reading.sentence if w.span[0] < span[1] and span[0] < w.span[1]]
    return found or reading.sentence[-1:]


def _head(reading: Reading, span: Span) -> Word:
    words = _words(reading, span)
    return next((w for w in words if w.head is w or w.head not in words), words[-1])


def _extent(reading: Reading, span: Span) -> tuple[int, int]:
    """A mention's first and last word, without an article or a possessive mark."""
    words = _words(reading, span)
    first = words[0].i + (len(words) > 1 and words[0].text == "the")
    return first, words[-1].i - (first < words[-1].i and words[-1].form in ("'s", "'", ","))


def _correct(example: Example, reading: Reading, gold: Gold) -> None:
    words = example.words
    ratings = {_head(reading, span).i: rating for span, rating in gold.ratings}
    for frame in reading.frames if ratings else ():
        rated = [ratings[index] for index in frame.relation if index in ratings]
        if rated and reading.stances[frame.anchor].real and rated[-1] <= -1:
            words["modality"][frame.anchor.i] = UNKNOWN  # the ratings do not say which it is
    for span, kind in gold.things:
        head = _head(reading, span)
        if not head.named and (kind != "OTHER" or words["kind"][head.i] != THINGS.index("WORK")):
            words["kind"][head.i] = THINGS.index(kind)
    for span, feminine in gold.feminine:
        head = _head(reading, span)
        own = [word.i for word in _words(reading, span) if word is head or word.head is head]
        if head.named:
            words["feminine"][[i for i in own if words["name"][i]]] = 6.0 * feminine - 3
    for span, meant in gold.antecedents:
        at = _head(reading, span).i
        steps = [_head(reading, one).i - at for one in meant]
        nearest = min(steps, key=lambda step: (step > 0, abs(step)), default=0)
        words["antecedent"][at], words["antecedent_share"][at] = nearest, 1
    _rename(example, reading, gold)


def _rename(example: Example, reading: Reading, gold: Gold) -> None:
    """People's names replace the parser's that they overlap. The longest comes first."""
    words, taken = example.words, set[int]()
    parsed = list(tagging.names(reading.sentence))
    for span, kinds in sorted(gold.names, key=lambda name: name[0][0] - name[0][1]):
        first, last = _extent(reading, span)
        pronoun = reading.sentence[last].pos == "PRON" or reading.sentence[last].tag in (
            "WRB",
            "WP$",
            "RB",
        )
        if pronoun or not taken.isdisjoint(range(first, last + 1)):
            continue
        kind = kinds.split()[0]
        for start, end, theirs in parsed:
            if start <= last and first < end:
                words["name"][[i for i in range(start, end) if i not in taken]] = 0
                kind = theirs if theirs in kinds.split() else kind
        tagging.mark_name(words, (first, last + 1, kind))
        taken.update(range(first, last + 1))


def _pairs(example: Example, reading: Reading, gold: Gold, columns: dict[str, int]) -> Pairs | None:
    mentions = _mentions(example, reading)
    if gold.mentions is not None:
        mentions = sorted(dict(_extent(reading, span) for span in gold.mentions).items())
    if len(mentions) < 2:
        return None

    def touching(span: Span) -> list[int]:
        first, last = _extent(reading, span)
        return [n for n, (start, end) in enumerate(mentions) if start <= last and first <= end]

    known = [
        (*pair, columns[name], value)
        for (subject, object_, name), value in sorted(gold.facts.items(), key=lambda f: f[1])
        for pair in product(touching(subject), touching(object_))
        if name in columns
    ]
    by_relation = np.ones(len(columns), np.float32)
    by_pair = np.ones((len(mentions),) * 2, np.float32)
    if gold.weights:
        by_relation[:] = [gold.weights.get(name, 0) for name in columns]
    else:
        clauses = np.array([_real_clause(reading, reading.sentence[last]) for _, last in mentions])
        by_pair[:] = np.where(clauses[:, None] == clauses, _TOGETHER, _APART)
    return Pairs(np.array(mentions), by_relation, by_pair, np.array(known, np.int64).reshape(-1, 4))


def _mentions(example: Example, reading: Reading) -> list[tuple[int, int]]:
    """Names and personal pronouns."""
    mentions: list[tuple[int, int]] = []
    tags = zip(example.words["name"].tolist(), example.words["name_starts"].tolist(), strict=True)
    for word, (name, starts) in zip(reading.sentence, tags, strict=True):
        if name not in (0, _TIME) and not starts and mentions and mentions[-1][1] == word.i - 1:
            mentions[-1] = (mentions[-1][0], word.i)
        elif name not in (0, _TIME) or word.tag in ("PRP", "PRP$"):
            mentions.append((word.i, word.i))
    return mentions


def _real_clause(reading: Reading, word: Word) -> float:
    """The number of the verb whose clause holds a word; NaN if that verb did not happen."""
    for above in word.lineage():
        if above.dep in ("appos", "poss", "compound", "amod", "nmod") and above.head.named:
            continue
        if above in reading.stances and not reading.stances[above].real:
            return math.nan if word.dep not in ("compound", "poss", "appos") else above.i
        if above.pos in VERBAL and any(not s.relative for s in above.kids(*SUBJECTS)):
            return above.i
    return -1
