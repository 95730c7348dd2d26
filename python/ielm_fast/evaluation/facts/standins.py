"""Facts on KnowledgeNet, Re-DocRED and FewRel."""

from collections.abc import Iterator
from dataclasses import replace

from ielm_fast.config import Settings
from ielm_fast.datasets import relations
from ielm_fast.errors import InputError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.facts.timed import TimedFactExtractor
from ielm_fast.scoring import mistakes, overlap
from ielm_fast.scoring.outcome import Outcome

_READERS = {
    "knowledgenet": relations.knowledgenet,
    "redocred": relations.redocred,
    "fewrel": relations.fewrel,
}


class StandIn:
    def __init__(self, name: str, config: EvalConfig) -> None:
        self.name = name
        self._passages = config.sample(_READERS[name](config.data, config.split))
        if not self._passages:
            raise InputError(f"{name} in {config.data} has nothing in its {config.split} split")

    def score(self, config: EvalConfig, settings: Settings) -> Outcome:
        """FewRel labels one pair in each sentence, so only the predictions for that pair count.

        `exact` is the share of the right predictions that have just the gold's spans.
        """
        name, passages = self.name, self._passages
        labelled = {fact.predicate for passage in passages for fact in passage.facts}
        extractor = TimedFactExtractor(
            config,
            "knowledgenet" if name == "knowledgenet" else "wikidata",
            replace(
                settings, lines=True, pretokenized=name != "knowledgenet", resolve_pronouns=False
            ),
            least=0,
            watched=set(map(str, range(len(passages)))),
        )
        found = list(extractor.pipe(passage.text for passage in passages))
        golds, rare = [[fact[:3] for fact in passage.facts] for passage in passages], extractor.rare
        by_document: dict[str, list[overlap.Counts]] = {}
        for passage, gold, facts in zip(passages, golds, found, strict=True):
            facts[:] = [
                fact
                for fact in facts
                if fact.predicate in (passage.predicates or labelled)
                and fact.phrase not in rare
                and (name != "fewrel" or overlap.matches((fact.predicate, *gold[0][1:]), fact))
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
        return extractor.outcome([unit[:4] for unit in units], wrong, exact=exact)
