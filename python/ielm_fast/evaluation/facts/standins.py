"""Facts on KnowledgeNet, Re-DocRED and FewRel."""

from collections.abc import Iterator
from dataclasses import replace

from ielm_fast.config import Settings
from ielm_fast.datasets import relations
from ielm_fast.errors import InputError
from ielm_fast.evaluation.facts.trial import Setup, Trial
from ielm_fast.scoring import mistakes, overlap
from ielm_fast.scoring.outcome import Outcome

READERS = {
    "knowledgenet": relations.knowledgenet,
    "redocred": relations.redocred,
    "fewrel": relations.fewrel,
}


def score(name: str, setup: Setup, settings: Settings) -> Outcome:
    """FewRel labels one pair in each sentence, so only the predictions for that pair count.

    `exact` is the share of the right predictions that have just the gold's spans.
    """
    passages = setup.sample(READERS[name](setup.data, setup.split))
    if not passages:
        raise InputError(f"{name} in {setup.data} has nothing in its {setup.split} split")
    labelled = {fact.predicate for passage in passages for fact in passage.facts}
    trial = Trial(
        setup,
        "knowledgenet" if name == "knowledgenet" else "wikidata",
        replace(settings, lines=True, pretokenized=name != "knowledgenet", resolve_pronouns=False),
        least=0,
        watched=set(map(str, range(len(passages)))),
    )
    found = list(trial.pipe(passage.text for passage in passages))
    golds, rare = [[fact[:3] for fact in passage.facts] for passage in passages], trial.rare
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
        for number, (passage, gold, facts) in enumerate(zip(passages, golds, found, strict=True)):
            yield from mistakes.of_facts(passage.text, gold, facts, trial.triples[str(number)])

    units = [overlap.Counts(*map(sum, zip(*own, strict=True))) for own in by_document.values()]
    exact = sum(unit.exact for unit in units) / (sum(unit.right for unit in units) or 1)
    return trial.outcome([unit[:4] for unit in units], wrong, exact=exact)
