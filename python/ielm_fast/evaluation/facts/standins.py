"""Facts on KnowledgeNet, Re-DocRED and FewRel."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.datasets import relations
from ielm_fast.errors import InputError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.facts.timed import TimedFactExtractor
from ielm_fast.kb.records import Fact
from ielm_fast.records import Document, Span
from ielm_fast.scoring import mistakes, overlap
from ielm_fast.scoring.outcome import Outcome

READERS = {
    "knowledgenet": relations.knowledgenet,
    "redocred": relations.redocred,
    "fewrel": relations.fewrel,
}


def schema_of(name: str) -> str:
    return "knowledgenet" if name == "knowledgenet" else "wikidata"


def settings_of(name: str) -> dict[str, Any]:
    return {"lines": True, "pretokenized": name != "knowledgenet", "resolve_pronouns": True}


def documents_of(name: str, passages: Iterable[relations.Passage]) -> Iterator[Document]:
    """Re-DocRED's come with their titles."""
    for number, passage in enumerate(passages):
        yield Document(passage.text, str(number), title=passage.id if name == "redocred" else None)


def answers(name: str, passage: relations.Passage, facts: Iterable[Fact]) -> list[Fact]:
    """The facts as the data set states them.

    KnowledgeNet has one for every two mentions in the sentence, pronouns included. The others have
    only names, so there a resolved argument stands at its antecedent.
    """
    if name == "knowledgenet":
        return [
            replace(fact, subject_spans=[subject], object_spans=[object_])
            for fact in facts
            for subject in fact.subject_mentions
            for object_ in fact.object_mentions
        ]

    def placed(spans: list[Span], antecedent: str | None) -> list[Span]:
        start = passage.text.find(antecedent) if antecedent else -1
        return spans if start < 0 else [*spans, (start, start + len(antecedent or ""))]

    return [
        replace(
            fact,
            subject_spans=placed(fact.subject_spans, fact.subject_resolved),
            object_spans=placed(fact.object_spans, fact.object_resolved),
        )
        for fact in facts
    ]


class StandIn:
    def __init__(self, name: str, config: EvalConfig) -> None:
        self.name = name
        self._passages = config.sample(READERS[name](config.data, config.split))
        if not self._passages:
            raise InputError(f"{name} in {config.data} has nothing in its {config.split} split")

    def score(self, config: EvalConfig, settings: Settings) -> Outcome:
        """FewRel labels one pair in each sentence, so only the predictions for that pair count.

        `exact` is the share of the right predictions that have just the gold's spans.
        `unexpanded_f1` scores a fact by its one pair of spans, without its other mentions.
        """
        name, passages = self.name, self._passages
        labelled = {fact.predicate for passage in passages for fact in passage.facts}
        extractor = TimedFactExtractor(
            config,
            schema_of(name),
            replace(settings, **settings_of(name)),
            least=0,
            watched=set(map(str, range(len(passages)))),
        )
        found = list(extractor.pipe(documents_of(name, passages)))
        golds, rare = [[fact[:3] for fact in passage.facts] for passage in passages], extractor.rare
        by_document: dict[str, list[overlap.Counts]] = {}
        unexpanded = []
        for passage, gold, facts in zip(passages, golds, found, strict=True):
            known = passage.predicates or labelled
            kept = [fact for fact in facts if fact.predicate in known and fact.phrase not in rare]
            unexpanded.append(overlap.count(gold, kept)[:4])
            facts[:] = [
                fact
                for fact in answers(name, passage, kept)
                if name != "fewrel" or overlap.matches((fact.predicate, *gold[0][1:]), fact)
            ]
            by_document.setdefault(passage.id, []).append(overlap.count(gold, facts))

        def wrong() -> Iterator[mistakes.Mistake]:
            for number, (passage, gold, facts) in enumerate(
                zip(passages, golds, found, strict=True)
            ):
                yield from mistakes.of_facts(
                    passage.text, gold, facts, extractor.triples[str(number)]
                )

        units = [overlap.Counts(*map(sum, zip(*own, strict=True))) for own in by_document.values()]
        exact = sum(unit.exact for unit in units) / (sum(unit.right for unit in units) or 1)
        more = {"exact": exact}
        if name == "knowledgenet":
            more["unexpanded_f1"] = overlap.measures(*map(sum, zip(*unexpanded, strict=True)))["f1"]
        return extractor.outcome([unit[:4] for unit in units], wrong, **more)
