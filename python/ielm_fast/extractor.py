"""Text in, triples out."""

from functools import lru_cache, partial
from typing import Any, Self

from ielm_fast import presets
from ielm_fast._core import Analysis, DocumentPass
from ielm_fast.config import Settings
from ielm_fast.entities.coreference import Coreference
from ielm_fast.records import Document, Triple, Triples
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.pipeline import Pipeline
from ielm_fast.runtime.results import Passage, ResultChunk


class Extractor(Pipeline[Analysis, Triple]):
    """Turns text into triples. The keywords are the fields of `Settings`.

    One extractor can be shared between threads, and pickles as its settings. With `load`, several
    can share one model.
    """

    _collection = Triples

    def __init__(
        self, preset: str = "default", *, load: presets.Loader = presets.load, **settings: Any
    ) -> None:
        chosen = Settings.of(preset=preset, **settings)
        self.engine = load(chosen)
        super().__init__(chosen, presets.splitter(chosen), self.engine.policy)
        self._load = load
        self._coreference = self._resolver() if chosen.resolve_pronouns else None

    def _resolver(self) -> Coreference:
        return Coreference(self.settings, self.engine, self._load)

    def with_graph(self) -> Self:
        twin = super().with_graph()
        twin._coreference = self._coreference or self._resolver()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **vars(self.settings)), ()

    @property
    def signature(self) -> dict[str, Any]:
        """The version, weights and settings that decide the triples."""
        revision = (self._coreference or self.engine).revision
        resolved = {"threshold": self.engine.threshold, "revision": revision}
        return self.settings.decisive() | resolved

    def _analyse(self, passages: list[Passage]) -> Analysis:
        return (self._coreference or self.engine).analyse(passages)

    def _finish(
        self, passages: list[Passage], analysis: Analysis, state: Any
    ) -> tuple[ResultChunk, Any]:
        if self._coreference:
            state = state or DocumentPass(self.graph, self.settings.resolve_pronouns)
            state.run(analysis)
        chunk = ResultChunk(Triple, passages, analysis.counts(), analysis.triples(kind_of(Triple)))
        if self.graph:
            from ielm_fast.entities.sentence_rows import finished_rows

            chunk.graph = finished_rows(state, passages)
        return chunk, state


class ReferenceExtractor(Extractor):
    """The `paper` preset in plain Python, and `ielm_fast.reference.Extractor` by another name."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**{"preset": "paper", **settings, "engine": "reference"})


_shared = lru_cache(maxsize=2)(Extractor)


def extract(text: str | Document, **settings: Any) -> list[Triple]:
    """The triples of one text. The model loads once for each choice of settings."""
    return _shared(**settings).extract(text)
