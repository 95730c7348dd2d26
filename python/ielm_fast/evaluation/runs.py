"""Runs one system on one data set."""

import time
from dataclasses import replace
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.evaluation import tac as tac
from ielm_fast.evaluation.facts import folder, linking, pronouns, standins, tac_oie, wikidata_oie
from ielm_fast.evaluation.facts.trial import Setup
from ielm_fast.extractor import Extractor
from ielm_fast.scoring import report
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.tuples import Extraction, by_sentence

BUILT = {wikidata_oie.NAME: wikidata_oie.score, tac_oie.NAME: tac_oie.score}


def evaluate(name: str, setup: Setup, settings: Settings) -> Outcome:
    """On a data set of triples or of facts."""
    if name in report.BENCHMARKS:
        return _open(name, setup, replace(settings, lines=True, pretokenized=True))
    return BUILT[name](setup, settings) if name in BUILT else standins.score(name, setup, settings)


def check(name: str, setup: Setup) -> None:
    """Raises if the data is not there, which is better known before a model has run."""
    if name in report.BENCHMARKS:
        gold_of(name, setup)
    elif name in BUILT:
        folder.card(setup.folder(name), name)
    else:
        standins.READERS[name](setup.data, setup.split)
    if name == wikidata_oie.NAME:
        setup.knowledge_base(name)


def gold_of(name: str, setup: Setup) -> list[Extraction]:
    gold = report.BENCHMARKS[name].read_gold(report.find_gold(name, setup.data, setup.split))
    return [one for tuples in setup.sample(list(by_sentence(gold).values())) for one in tuples]


def _open(name: str, setup: Setup, settings: Settings) -> Outcome:
    """Every triple is extracted, so that the whole curve is known."""
    gold, least = gold_of(name, setup), setup.min_relation_count or 0
    sentences = [tuples[0].sentence for tuples in by_sentence(gold).values()]
    extractor = Extractor(load=setup.load, **vars(replace(settings, threshold=0)))
    threshold = extractor.engine.own_threshold if settings.threshold is None else settings.threshold
    found, started = [], time.perf_counter()
    for triples in extractor.pipe(sentences):
        found += triples
        setup.progress(1)
    seconds = time.perf_counter() - started
    predictions = report.frequent_relations(list(map(Extraction.of, found)), least)
    outcome = report.score(name, gold, predictions, threshold)
    outcome.scores |= {
        "sentences_per_second": len(sentences) / seconds,
        "signature": extractor.signature | {"threshold": threshold, "min_relation_count": least},
    }
    return outcome


def component(name: str, setup: Setup, settings: Settings) -> dict[str, Any]:
    """The scores of a part that is no extractor, such as the linker."""
    data, split = setup.data, setup.split
    if name == "aida":
        return linking.score_aida(data, split, setup.knowledge_base(name), setup.linker)
    if name == "cross-lingual":
        return tac.score_cross_lingual(data)
    if name in ("linking", "pronouns"):
        return (linking.score_held_out if name == "linking" else pronouns.score_gum)(data, split)
    tasks = {"names": tac.score_names, "discovery": tac.score_discovery, "slots": tac.score_slots}
    return tasks[name](data, split, settings)
