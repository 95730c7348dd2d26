"""Facts that follow from a document's stated ones, by the `follows_from` of a schema."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ielm_fast.kb.claims import Argument
from ielm_fast.kb.places import identity_of
from ielm_fast.kb.rules import Rule
from ielm_fast.kb.schema import Step

# Further apart than this, two equal names are too often namesakes.
_REACH = 40  # sentences
_MOST_PREMISES, _MOST_LINKS, _MOST_CONCLUSIONS = 4, 20_000, 200  # the last in one sentence


class Premise(NamedTuple):
    sentence_index: int
    subject: str
    predicate: str
    object: str


class Link(NamedTuple):
    """A fact between two names, with the stated facts that it rests on."""

    predicate: str
    subject: Argument
    object: Argument
    confidence: float
    attribution: str | None
    time: str | None
    premises: tuple[Premise, ...]  # in the order of the text


class Laws:
    """For each step, the rules that it starts or ends, with the other step if there is one."""

    def __init__(self, paths: Iterable[tuple[Rule, Sequence[Step]]], threshold: float) -> None:
        self.threshold = threshold
        self.of: defaultdict[str, list[tuple[Rule, bool, bool, Step | None]]] = defaultdict(list)
        self.predicates: set[str] = set()  # all that a rule has, as a step or as its result
        for rule, path in paths:
            self.predicates |= {rule.predicate, *(step.predicate for step in path)}
            for place, (predicate, inverse) in enumerate(path):
                other = path[1 - place] if len(path) == 2 else None
                self.of[predicate].append((rule, inverse, place == 0, other))


class Reasoner:
    """Takes one document's sentences in order."""

    def __init__(self, laws: Laws) -> None:
        self._laws, self._size = laws, 0
        # By a step and the name that it starts from, and then by the name that it leads to.
        self._links: dict[tuple[str, bool, str], dict[str, Link]] = {}

    def conclusions(self, number: int, stated: list[Link]) -> list[Link]:
        """What follows once a sentence has stated these, and has not been said lately."""
        if self._size > _MOST_LINKS:
            self._links, self._size = {}, 0
        for link in stated:
            self._add(link)
        links = list(stated)
        for link in links:
            for found in self._following(link, number - _REACH):
                if len(links) >= len(stated) + _MOST_CONCLUSIONS:
                    break
                self._add(found)
                links.append(found)
        return links[len(stated) :]

    def _add(self, link: Link) -> None:
        one, other = identity_of(link.subject.name), identity_of(link.object.name)
        self._links.setdefault((link.predicate, False, one), {})[other] = link
        self._links.setdefault((link.predicate, True, other), {})[one] = link
        self._size += 1

    def _following(self, link: Link, since: int) -> Iterator[Link]:
        for rule, inverse, leads, other in self._laws.of.get(link.predicate, ()):
            start, end = (link.object, link.subject) if inverse else (link.subject, link.object)
            if other is None:
                if self._is_new(rule, start, end, since):
                    yield Link(rule.predicate, start, end, *link[3:])
                continue
            # From the name that the two steps share, go along the second or back along the first.
            back = other.inverse == leads
            shared = identity_of((end if leads else start).name)
            for step in list(self._links.get((other.predicate, back, shared), {}).values()):
                far = step.subject if back else step.object
                ends = (start, far) if leads else (far, end)
                confidence = round(link.confidence * step.confidence, 4)
                if (
                    confidence >= self._laws.threshold
                    and step.premises[0].sentence_index >= since
                    and len(link.premises) + len(step.premises) <= _MOST_PREMISES
                    and self._is_new(rule, *ends, since)
                ):
                    source = link.attribution or step.attribution
                    premises = tuple(sorted({*link.premises, *step.premises}))
                    yield Link(rule.predicate, *ends, confidence, source, None, premises)

    def _is_new(self, rule: Rule, subject: Argument, object_: Argument, since: int) -> bool:
        one, other = identity_of(subject.name), identity_of(object_.name)
        known = self._links.get((rule.predicate, False, one), {}).get(other)
        return (
            one != other
            and not (known and known.premises[-1].sentence_index >= since)
            and rule.takes(subject, object_)
        )
