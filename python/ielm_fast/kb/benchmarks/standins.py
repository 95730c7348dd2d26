"""Facts on KnowledgeNet, Re-DocRED and FewRel."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.datasets import relations
from ielm_fast.kb.facts import FactExtractor
from ielm_fast.scoring import overlap

_READERS = {
    "knowledgenet": relations.knowledgenet,
    "redocred": relations.redocred,
    "fewrel": relations.fewrel,
}


def score_facts(
    name: str, data: Path, split: str, schema: str | None, settings: Settings, learned: bool
) -> dict[str, Any]:
    """FewRel labels one pair in each sentence, so only the predictions for that pair count."""
    passages = _READERS[name](data, split)
    labelled = {fact.predicate for passage in passages for fact in passage.facts}
    settings = replace(
        settings, lines=True, pretokenized=name != "knowledgenet", resolve_pronouns=False
    )
    extractor = FactExtractor(
        schema or ("knowledgenet" if name == "knowledgenet" else "wikidata"),
        learned=learned,
        **vars(settings),
    )
    pairs = []
    for passage, facts in zip(passages, extractor.pipe(p.text for p in passages), strict=True):
        facts = [fact for fact in facts if fact.predicate in (passage.predicates or labelled)]
        if name == "fewrel":
            (gold,) = passage.facts
            facts = [
                f for f in facts if overlap.matches((f.predicate, gold.subject, gold.object), f)
            ]
        pairs.append(([fact[:3] for fact in passage.facts], facts))
    return overlap.score(pairs) | {"signature": extractor.signature}
