"""The extractor that the benchmarks of facts share."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from ielm_fast.config import Settings
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.kb.claims import Analyses
from ielm_fast.kb.facts import FactExtractor
from ielm_fast.records import Document, Triple
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage, ResultChunk
from ielm_fast.scoring.curve import Tally
from ielm_fast.scoring.mistakes import Mistake
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.overlap import measures

PAPER_RELATION_COUNT = 10


class TimedFactExtractor(FactExtractor):
    """Keeps the triples of the `watched` documents. The paper preset has only the mapping."""

    def __init__(
        self,
        config: EvalConfig,
        schema: str,
        settings: Settings,
        least: int = PAPER_RELATION_COUNT,
        watched: Container[str] = (),
    ) -> None:
        learned = config.learned and settings.preset == "default"
        super().__init__(
            config.schema or schema, learned=learned, load=config.load, **vars(settings)
        )
        self.least = least if config.min_relation_count is None else config.min_relation_count
        self.triples: defaultdict[str, list[Triple]] = defaultdict(list)
        self._uses: Counter[str | None] = Counter()
        self._config, self._watched, self._seconds = config, watched, 0.0

    def stream(self, texts: Iterable[str | Document]) -> Iterator[ResultChunk]:
        started = time.perf_counter()
        for chunk in super().stream(texts):
            self._uses.update(fact.phrase for fact in chunk.rows)
            self._config.progress(chunk.counts.sentences)
            yield chunk
        self._seconds += time.perf_counter() - started

    def _analyse(self, passages: list[Passage]) -> Analyses:
        analyses = super()._analyse(passages)
        if any(passage.document.id in self._watched for passage in passages):
            for triple in analyses.triples.triples(kind_of(Triple)).objects(kind_of(Triple)):
                if triple.doc_id in self._watched:
                    self.triples[triple.doc_id].append(triple)
        return analyses

    @property
    def rare(self) -> set[str]:
        """The phrases that the paper's filter drops, once all the text has been read."""
        return {phrase for phrase, uses in self._uses.items() if phrase and uses < self.least}

    def outcome(
        self,
        units: Sequence[Sequence[int]],
        mistakes: Callable[[], Iterable[Mistake]] = tuple,
        **more: float,
    ) -> Outcome:
        """A unit is (right, predicted, found, gold)."""
        right, predicted, found, gold = (sum(unit[n] for unit in units) for n in range(4))
        scores = {
            **measures(right, predicted, found, gold),
            **more,
            "predictions": predicted,
            "gold": gold,
            "sentences_per_second": self.counts.sentences / self._seconds,
            "signature": self.signature | {"min_relation_count": self.least},
        }
        return Outcome(scores, Tally.of_counts(units), mistakes=mistakes)
