"""Sorts wrong predictions, by rule, into the kinds of error in section 4.2 of the paper."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ielm_fast.io.extractions import Extraction
from ielm_fast.records import Span, Triple
from ielm_fast.scoring.overlap import Gold, Predicted, matches, overlap
from ielm_fast.scoring.tuples import BySentence

ARGUMENTS, PHRASE = "incorrect arguments", "incorrect predicate phrase"
MAPPING, UNCOVERED = "missing from the mapping", "not in the gold"
KINDS = (ARGUMENTS, MAPPING, UNCOVERED, PHRASE)

_EMPTY_WORDS = frozenset(
    """a an the and or but of in on at to by for from with as into than that which who whose when
    where while if not also only it its 's""".split()
)


class Mistake(NamedTuple):
    kind: str
    sentence: str
    prediction: str
    gold: str | None  # the one that it comes nearest to


def of_tuples(gold: BySentence, predicted: BySentence, threshold: float) -> Iterator[Mistake]:
    """A prediction is right if half of the words in each of its slots are in a gold tuple's."""
    for key, tuples in gold.items():
        slots = list(map(_slots, tuples))
        for prediction in predicted.get(key, ()):
            if prediction.confidence < threshold:
                continue
            given = _slots(prediction)
            agreed = [list(map(_agrees, given, wanted)) for wanted in slots]
            if any(map(all, agreed)):
                continue
            # Two right arguments say more than a right relation.
            near = [(PHRASE, t) for t, a in zip(tuples, agreed, strict=True) if a[1] and a[2]]
            near += [(ARGUMENTS, t) for t, a in zip(tuples, agreed, strict=True) if a[0]]
            kind = near[0][0] if near else UNCOVERED if _says(prediction.relation) else PHRASE
            nearest = _shown(near[0][1]) if near else None
            yield Mistake(kind, prediction.sentence, _shown(prediction), nearest)


def of_facts(
    text: str, gold: Sequence[Gold], facts: Sequence[Predicted], triples: Sequence[Triple]
) -> Iterator[Mistake]:
    """One document's wrong facts, and its triples that join a missed fact's arguments."""

    def shown(wanted: Gold) -> str:
        return f"({text[slice(*wanted[1][0])]}; {wanted[0]}; {text[slice(*wanted[2][0])]})"

    def ends(wanted: Gold, subject: Sequence[Span], object_: Sequence[Span]) -> int:
        return overlap(wanted[1], subject) + overlap(wanted[2], object_)

    mapped = set()
    for fact in facts:
        if any(matches(wanted, fact) for wanted in gold):
            continue
        spans = fact.subject_spans, fact.object_spans
        near = [(MAPPING, wanted) for wanted in gold if ends(wanted, *spans) == 2]
        near += [
            (ARGUMENTS, wanted)
            for wanted in gold
            if wanted[0] == fact.predicate and ends(wanted, *spans) + ends(wanted, *spans[::-1])
        ]
        if near and near[0][0] == MAPPING:
            mapped.add(near[0][1])
        kind, nearest = (near[0][0], shown(near[0][1])) if near else (UNCOVERED, None)
        yield Mistake(kind, fact.sentence, str(fact), nearest)
    for wanted in gold:
        if wanted in mapped or any(matches(wanted, fact) for fact in facts):
            continue
        joining = [
            t
            for t in triples
            if ends(wanted, t.subject_spans, t.object_spans) == 2
            or ends(wanted, t.object_spans, t.subject_spans) == 2
        ]
        if triple := max(joining, key=lambda t: (_says(t.relation), t.confidence), default=None):
            kind = MAPPING if _says(triple.relation) else PHRASE
            yield Mistake(kind, triple.sentence, str(triple), shown(wanted))


def _says(phrase: str) -> bool:
    return not _EMPTY_WORDS.issuperset(phrase.lower().split())


def _slots(extraction: Extraction) -> list[set[str]]:
    """The words of the relation, the first argument and the rest, but for the empty ones."""
    texts = (
        extraction.relation.strip("[]"),  # which mark an implied word in Re-OIE2016
        *map(" ".join, (extraction.arguments[:1], extraction.arguments[1:])),
    )
    return [words - _EMPTY_WORDS or words for words in (set(t.lower().split()) for t in texts)]


def _agrees(given: set[str], wanted: set[str]) -> bool:
    return not wanted or 2 * len(given & wanted) >= len(given) > 0


def _shown(extraction: Extraction) -> str:
    slots = [*extraction.arguments[:1], extraction.relation, *extraction.arguments[1:]]
    return f"({'; '.join(slots)})"
