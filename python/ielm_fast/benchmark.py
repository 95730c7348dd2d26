"""Extracts from a benchmark's sentences, and scores the triples."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.extractor import Extractor
from ielm_fast.scoring import report
from ielm_fast.scoring.tuples import Extraction, by_sentence


def run_benchmark(
    name: str,
    data: Path,
    split: str,
    settings: Settings,
    min_relation_count: int = 0,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda items, _: items,
) -> dict[str, Any]:
    """The best scores over all thresholds, and those at the threshold of `settings`."""
    gold = report.BENCHMARKS[name].read_gold(report.find_gold(name, data, split))
    sentences = [tuples[0].sentence for tuples in by_sentence(gold).values()]
    extractor = Extractor(**vars(replace(settings, threshold=0)))
    threshold = extractor.engine.own_threshold if settings.threshold is None else settings.threshold
    started = time.perf_counter()
    found = [t for triples in progress(extractor.pipe(sentences), len(sentences)) for t in triples]
    seconds = time.perf_counter() - started
    predictions = report.frequent_relations(list(map(Extraction.of, found)), min_relation_count)
    return {
        **report.score(name, gold, predictions, threshold),
        "sentences_per_second": len(sentences) / seconds,
        "signature": extractor.signature | {"threshold": threshold},
    }
