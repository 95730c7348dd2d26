"""What the benchmarks of facts share: their options, and a timed extractor."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.errors import SettingsError
from ielm_fast.kb.facts import Fact, FactExtractor
from ielm_fast.kb.linker import Method
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.records import Document, Triple
from ielm_fast.runtime.pipeline import Piece
from ielm_fast.scoring.curve import Tally
from ielm_fast.scoring.mistakes import Mistake
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.overlap import measures

PAPER_RELATION_COUNT = 10

Item = TypeVar("Item")


@dataclass(frozen=True)
class Setup:
    """How a benchmark runs, apart from the settings of its system."""

    data: Path
    split: str = "test"
    schema: str | None = None
    kb: str | None = None
    linker: Method = "context"
    learned: bool = True
    min_relation_count: int | None = None  # by default the paper's on its factual data sets
    most_passages: int | None = None  # of CaRB and the stand-ins, evenly spaced
    load: presets.Loader = presets.load
    progress: Callable[[int], object] = lambda sentences: None

    def sample(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[:: -(-len(items) // (self.most_passages or len(items) or 1)) or 1]

    def knowledge_base(self, name: str) -> KnowledgeBase:
        if self.kb is None:
            raise SettingsError(f"{name} needs --kb")
        return KnowledgeBase(self.kb)

    def folder(self, name: str) -> Path:
        """Where a built data set lies."""
        return self.data / name if (self.data / name).is_dir() else self.data


class Trial(FactExtractor):
    """Keeps the triples of the `watched` documents. The paper preset has only the mapping."""

    def __init__(
        self,
        setup: Setup,
        schema: str,
        settings: Settings,
        least: int = PAPER_RELATION_COUNT,
        watched: Container[str] = (),
    ) -> None:
        learned = setup.learned and settings.preset == "default"
        super().__init__(setup.schema or schema, learned=learned, load=setup.load, **vars(settings))
        self.least = least if setup.min_relation_count is None else setup.min_relation_count
        self.triples: defaultdict[str, list[Triple]] = defaultdict(list)
        self._uses: Counter[str | None] = Counter()
        self._setup, self._watched, self._seconds = setup, watched, 0.0

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Piece]:
        started = time.perf_counter()
        for piece in super().stream(texts):
            self._uses.update(fact.phrase for fact in piece.rows)
            self._setup.progress(piece.counts.sentences)
            yield piece
        self._seconds += time.perf_counter() - started

    def _finisher(self, document: Document) -> Callable[[Any], list[Fact]]:
        finish = super()._finisher(document)

        def watch(analysis: Any) -> list[Fact]:
            self.triples[document.id] += analysis[0].triples
            return finish(analysis)

        return watch if document.id in self._watched else finish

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
