"""Answers slot-filling queries from an index, and writes them in the formats of 2009 and 2013."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ielm_fast.entities.names import acronym, key_of, spellings
from ielm_fast.entities.pronouns import is_pronoun
from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import json_file
from ielm_fast.kb.schema import Schema
from ielm_fast.kb.store import INFOBOX, KnowledgeBase
from ielm_fast.tac.index import Index, Indexed
from ielm_fast.tac.linking import fuller_names, place_of
from ielm_fast.tac.queries import Query
from ielm_fast.tac.slots import SINGLE_VALUED
from ielm_fast.tac.strings import column, normalised, places, readable

INFOBOXES = Path(__file__).with_name("infoboxes.json")


def slots_of(year: int, query: Query) -> list[str]:
    """The slots that a query asks for."""
    found = [name for name in slot_names(year) if name.startswith(f"{query.kind.lower()}:")]
    if not found:
        raise InputError(
            f"the query {query.id} has the <enttype> {query.kind!r}, which has no slots in {year}"
        )
    return [name for name in found if name not in query.ignore]


@cache
def slot_names(year: int) -> list[str]:
    return list(Schema.load(f"tac{year}").predicates)


class Filler(NamedTuple):
    fact: Indexed
    value: str
    start: int  # where the value stands in its document, which may be before the fact
    end: int


@dataclass
class _Group:
    """Equivalent values."""

    best: Indexed
    words: frozenset[str]
    doubt: float = 1.0

    def holds(self, fact: Indexed) -> bool:
        """By its link, or else as a part of this value or as its acronym."""
        if fact.object_id and self.best.object_id:
            return fact.object_id == self.best.object_id
        return _words(fact.filler) <= self.words or acronym(self.best.filler) == fact.filler


class SlotFiller:
    """`infoboxes` is a JSON file that lists the raw fields of the reference KB behind each slot."""

    def __init__(self, index: Index, kb: KnowledgeBase | None, infoboxes: Path = INFOBOXES) -> None:
        if index.kb != (kb and kb.revision):
            raise InputError(
                "give the knowledge base that the index was built with, or none if it had none"
            )
        self.index, self.year, self._kb = index, index.year, kb
        self._fields = json_file(infoboxes)
        if not isinstance(self._fields, dict) or not all(
            isinstance(v, list) for v in self._fields.values()
        ):
            raise InputError(f"{infoboxes} must give a list of infobox fields for each slot")

    def answer(self, query: Query) -> dict[str, list[Filler]]:
        """A query with no document goes by its name; one whose document is missing gets NILs."""
        answers: dict[str, list[Filler]] = {slot: [] for slot in slots_of(self.year, query)}
        text = self.index.text(query.document) if query.document else ""
        if text is None:
            return answers
        facts = self._facts(query, text)
        # 2009 wants only what the knowledge base lacks, and 2013 all that the documents say.
        known = self._kb.claims(query.node) if self._kb and self.year == 2009 else []
        for slot in answers:
            fields = {INFOBOX + field for field in self._fields.get(slot, ())}
            held = [
                value for name, value in known if name.replace("-", "_").replace(" ", "_") in fields
            ]
            single = slot in SINGLE_VALUED[self.year]
            if not (single and held):
                groups = _grouped([f for f in facts if f.slot == slot and self._value(f)])
                fresh = [
                    g
                    for g in groups
                    if not any(g.best.object_id == v or g.words <= _words(v) for v in held)
                ]
                answers[slot] = [
                    self._filler(group.best) for group in fresh[: 1 if single else None]
                ]
        return answers

    def _facts(self, query: Query, text: str) -> list[Indexed]:
        """Those about the query's name or entity, but not about a namesake."""
        fuller = list(fuller_names(query.name, text))[:2]
        # A lone surname is anyone's, so the fuller name stands in for it.
        names = [*fuller, *([] if fuller and query.kind == "PER" else spellings(query.name))]
        at = place_of(query, text)
        clustered = None if at is None else self.index.entity_at(query.document, at)
        entities = [
            entity
            for entity in (query.node, clustered)
            if entity and (entity == clustered or not entity.startswith("NIL"))
        ]
        return [
            fact._replace(filler=readable(fact.filler))
            for fact in self.index.facts([key_of(name) for name in names], entities)
            if not is_pronoun(fact.filler)
            if fact.subject_id in (None, *entities)
            or not entities
            or fact.document == query.document
        ]

    def _filler(self, fact: Indexed) -> Filler:
        """The document's fullest name for the value, where it stands nearest before the fact."""
        text = self.index.text(fact.document) or ""
        start, end = fact.start, fact.end
        if readable(text[start:end]) != fact.filler:
            start, end = max(places(fact.filler, text[:end]), default=(start, end))
        written = fact._replace(filler=readable(text[start:end]))
        return Filler(fact, self._value(written) or written.filler, start, end)

    def _value(self, fact: Indexed) -> str | None:
        return normalised(fact.slot, fact.filler) if self.year == 2013 else fact.filler

    def lines(self, query: Query, run_id: str) -> Iterator[str]:
        separator = " " if self.year == 2009 else "\t"
        for slot, fillers in self.answer(query).items():
            rows = [self._cells(filler) for filler in fillers] or [["NIL"]]
            yield from (separator.join([query.id, slot, run_id, *row]) + "\n" for row in rows)

    def _cells(self, filler: Filler) -> list[str]:
        fact = filler.fact
        if self.year == 2009:
            link = (
                fact.object_id if fact.object_id and not fact.object_id.startswith("NIL") else "NIL"
            )
            return [column(fact.document), column(link), filler.value]
        spans = (
            (filler.start, filler.end),
            (fact.subject_start, fact.subject_end),
            (fact.sentence_start, fact.sentence_end),
        )
        offsets = [f"{start}-{end - 1}" for start, end in spans]
        return [column(fact.document), filler.value, *offsets, f"{fact.confidence:.3f}"]


def _words(value: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", key_of(value)))


def _grouped(facts: list[Indexed]) -> list[_Group]:
    """The distinct values, likeliest first."""
    groups: list[_Group] = []
    by_mark: dict[str, list[_Group]] = {}
    for fact in sorted(facts, key=lambda fact: (-len(_words(fact.filler)), -fact.confidence)):
        words, link = _words(fact.filler), fact.object_id
        if not words:
            continue
        near = [
            group
            for mark in (link, min(words), fact.filler)
            if mark
            for group in by_mark.get(mark, ())
        ]
        if (group := next((g for g in near if g.holds(fact)), None)) is None:
            groups.append(group := _Group(fact, words))
            for mark in {*words, acronym(fact.filler), link or ""}:
                by_mark.setdefault(mark, []).append(group)
        group.doubt *= 1 - min(fact.confidence, 0.99)
    return sorted(groups, key=lambda group: group.doubt)
