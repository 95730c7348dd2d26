"""Sentences labelled with mentions and the relations between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from spacy.tokens import Doc

from ielm_fast.datasets.relations import Passage
from ielm_fast.entities.mentions import KINDS, PRONOUNS, is_pronoun
from ielm_fast.records import Span
from ielm_fast.text.words import word_spans

_KINDS = {
    "PERSON": "PER",
    **{name: name for name in ("ORG", "DATE", "NORP")},
    **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
    **dict.fromkeys(["CARDINAL", "MONEY", "QUANTITY", "PERCENT"], "NUM"),
    **dict.fromkeys(["EVENT", "WORK_OF_ART", "PRODUCT", "LAW", "LANGUAGE"], "MISC"),
}
# KnowledgeNet's properties: the kinds of their arguments, and Wikidata's properties that say the
# same, with a minus where the direction is the other.
KNOWLEDGENET = {
    "SUBSIDIARY_OF": ("ORG", "ORG", "P749 -P355"),
    "FOUNDED_BY": ("ORG", "PER", "P112"),
    "EMPLOYEE_OR_MEMBER_OF": ("PER", "ORG", "P108 P463 P54 P241 -P488"),
    "CEO": ("ORG", "PER", ""),
    "DATE_FOUNDED": ("ORG", "DATE", "P571"),
    "HEADQUARTERS": ("ORG", "LOC", "P159"),
    "EDUCATED_AT": ("PER", "ORG", "P69"),
    "NATIONALITY": ("PER", "NORP", "P27"),
    "PLACE_OF_RESIDENCE": ("PER", "LOC", "P551"),
    "PLACE_OF_BIRTH": ("PER", "LOC", "P19"),
    "DATE_OF_DEATH": ("PER", "DATE", "P570"),
    "DATE_OF_BIRTH": ("PER", "DATE", "P569"),
    "SPOUSE": ("PER", "PER", "P26"),
    "CHILD_OF": ("PER", "PER", "P22 P25 -P40"),
    "POLITICAL_AFFILIATION": ("PER", "ORG", "P102"),
}
_EITHER = {
    ("FOUNDED_BY", 1): "ORG",
    ("NATIONALITY", 1): "LOC",
    ("POLITICAL_AFFILIATION", 1): "NORP",
}
_RELATIVES = frozenset(["who", "whom", "whose", "which", "that", "where", "when"])
# How far the lack of a label counts as a "no", where the data was not labelled for that relation.
_UNLABELLED, _PLAIN_TEXT, _BORROWED = 0.12, 0.02, 0.4
# Relations that may well hold together. A pair that has one relation has none outside its group.
_COMPATIBLE = (
    {"EMPLOYEE_OR_MEMBER_OF", "CEO", "FOUNDED_BY"},
    {"EMPLOYEE_OR_MEMBER_OF", "POLITICAL_AFFILIATION"},
    {"PLACE_OF_BIRTH", "PLACE_OF_RESIDENCE", "NATIONALITY"},
)

Range = tuple[int, int]
"""A mention's first and last word."""


@dataclass
class Example:
    text: list[str]
    tags: list[int]  # -1 where unknown
    mentions: list[Range]
    weights: dict[str, float]  # of each relation in the loss
    # (subject, object, relation) among the mentions: 1 if it holds, 0 if not, -1 if unknown.
    pairs: dict[tuple[int, int, str], int] = field(default_factory=dict)
    feminine: dict[int, bool] = field(default_factory=dict)  # by a name's first word


class _Words:
    def __init__(self, sentence: str) -> None:
        spans = word_spans(sentence, False)
        self.text = [sentence[start:end] for start, end in spans]
        self._starts, self._ends = [start for start, _ in spans], [end for _, end in spans]

    def find(self, span: Span) -> Range:
        first, last = bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]) - 1
        first += first < last and self.text[first] == "the"
        last -= first < last and self.text[last] in ("'s", "’s", "'", "’", ",")
        return first, last


def from_parse(doc: Doc, passage: Passage | None = None) -> Example:
    """Mentions are the parser's, except where a passage of KnowledgeNet has its own."""
    words = _Words(doc.text)
    parsed = {
        words.find((entity.start_char, entity.end_char)): _KINDS[entity.label_]
        for entity in doc.ents
        if entity.label_ in _KINDS and (entity.label_ != "DATE" or _names_a_date(entity.text))
    }
    facts = (
        [(f.predicate, words.find(f.subject[0]), words.find(f.object[0])) for f in passage.facts]
        if passage
        else []
    )
    given: dict[Range, str] = {}
    for predicate, *ranges in facts:
        for slot, own in enumerate(ranges):
            either = _EITHER.get((predicate, slot))
            given[own] = (
                either if either and parsed.get(own) == either else KNOWLEDGENET[predicate][slot]
            )
    tags, mentions = [0] * len(words.text), []
    longest_first = sorted(given.items(), key=lambda item: item[0][0] - item[0][1])
    for (first, last), kind in [*longest_first, *parsed.items()]:
        whole = " ".join(words.text[first : last + 1])
        pronoun = is_pronoun(whole) or whole.lower() in _RELATIVES
        if first <= last and not any(tags[first : last + 1]) and not pronoun:
            begin = 1 + 2 * KINDS.index(kind)
            tags[first : last + 1] = [begin] + [begin + 1] * (last - first)
            mentions.append((first, last))
    mentions += [
        (i, i) for i, word in enumerate(words.text) if word.lower() in PRONOUNS and not tags[i]
    ]
    weights = dict.fromkeys(KNOWLEDGENET, _UNLABELLED if passage else _PLAIN_TEXT)
    example = Example(
        words.text,
        tags,
        mentions,
        weights | dict.fromkeys((passage and passage.predicates) or (), 1.0),
    )
    for predicate, subject, object_ in facts:
        for one, other in product(_touching(mentions, subject), _touching(mentions, object_)):
            example.pairs[one, other, predicate] = 1
            allowed = {predicate}.union(*(group for group in _COMPATIBLE if predicate in group))
            for name in KNOWLEDGENET.keys() - allowed:
                example.pairs.setdefault((one, other, name), 0)
                example.pairs.setdefault((other, one, name), 0)
    people = [first for first, _ in mentions if tags[first] == 1]
    families = {PRONOUNS.get(word.lower()) for word in words.text} & {"he", "she"}
    if len(people) == len(families) == 1 and words.text[0].lower() not in PRONOUNS:
        example.feminine[people[0]] = families == {"she"}
    return example


def _names_a_date(text: str) -> bool:
    return (
        any(character.isdigit() for character in text)
        or text[1:] != text[1:].lower()
        or text.istitle()
    )


def _touching(mentions: Sequence[Range], own: Range) -> list[int]:
    return [
        index for index, (first, last) in enumerate(mentions) if first <= own[1] and own[0] <= last
    ]


def from_docred(passage: Passage, relations: Sequence[str]) -> Iterator[Example]:
    """A fact counts in a sentence that is its evidence; elsewhere it is unknown."""
    weights = dict.fromkeys(relations, 1.0) | dict.fromkeys(KNOWLEDGENET, _BORROWED)
    weights |= dict.fromkeys(["EMPLOYEE_OR_MEMBER_OF", "PLACE_OF_RESIDENCE", "CEO"], _UNLABELLED)
    same = {code: name for name, (_, _, codes) in KNOWLEDGENET.items() for code in codes.split()}
    start = 0
    for number, line in enumerate(passage.text.split("\n")):
        words, end = _Words(line), start + len(line)
        ranges = {
            s: words.find((s[0] - start, s[1] - start))
            for s in passage.mentions
            if start <= s[0] < end
        }
        mentions = sorted({r[0]: r for r in ranges.values() if r[0] <= r[1]}.values())
        places = {span: mentions.index(own) for span, own in ranges.items() if own in mentions}
        example = Example(words.text, [-1] * len(words.text), mentions, weights)
        for fact in passage.facts:
            value = 1 if not fact.evidence or number in fact.evidence else -1
            for one, other in product(
                *([places[s] for s in spans if s in places] for spans in fact[1:3])
            ):
                example.pairs[one, other, fact.predicate] = value
                if name := same.get(fact.predicate):
                    # Re-DocRED uses these three more widely than KnowledgeNet does.
                    loose = fact.predicate in ("P27", "P463", "P571")
                    example.pairs[one, other, name] = -1 if loose else value
                if name := same.get(f"-{fact.predicate}"):
                    example.pairs[other, one, name] = value
        if len(mentions) > 1:
            yield example
        start = end + 1
