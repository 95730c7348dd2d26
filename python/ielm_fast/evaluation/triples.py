"""Open extraction, on CaRB and Re-OIE2016."""

import time
from dataclasses import replace

from ielm_fast.config import Settings
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.extractor import Extractor
from ielm_fast.io.extractions import Extraction
from ielm_fast.scoring import report
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.tuples import by_sentence


class OpenTriples:
    def __init__(self, name: str, config: EvalConfig) -> None:
        every = report.SCORERS[name].read_gold(report.find_gold(name, config.data, config.split))
        groups = config.sample(list(by_sentence(every).values()))
        self.name = name
        self.gold = [one for tuples in groups for one in tuples]
        self._sentences = [tuples[0].sentence for tuples in groups]

    def score(self, config: EvalConfig, settings: Settings) -> Outcome:
        """What `ielm score` says of what `ielm extract` writes, and `whole_curve`: at threshold 0.

        The model runs once. Each threshold cuts the triples before they are counted or scored,
        since a scorer's view of one triple can depend on the others.
        """
        uncut = replace(settings, lines=True, pretokenized=True, threshold=0)
        extractor = Extractor(load=config.load, **vars(uncut))
        own, least = extractor.engine.own_threshold, config.min_relation_count or 0
        threshold = own if settings.threshold is None else settings.threshold
        found, started = [], time.perf_counter()
        for triples in extractor.pipe(self._sentences):
            found += triples
            config.progress(1)
        seconds = time.perf_counter() - started
        every = list(map(Extraction.of, found))
        kept = [one for one in every if one.confidence >= threshold]
        outcome, whole = (
            report.score(self.name, self.gold, report.frequent_relations(given, least), threshold)
            for given in (kept, every)
        )
        more = {
            "whole_curve": {key: whole.scores[key] for key in report.SUMMARY},
            "sentences_per_second": len(self._sentences) / seconds,
            "signature": extractor.signature
            | {"threshold": threshold, "min_relation_count": least},
        }
        return replace(outcome, scores=outcome.scores | more, uncut=whole)
