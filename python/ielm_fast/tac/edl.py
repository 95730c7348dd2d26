"""Entity discovery and linking, as a pipeline and as a stage of a corpus run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.corpus.stage import Stage
from ielm_fast.errors import SettingsError
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.records import Sentence
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.pipeline import BatchPolicy, Pipeline, as_document
from ielm_fast.runtime.results import Passage, ResultChunk
from ielm_fast.runtime.sentences import sentences_of, spread
from ielm_fast.tac.clusters import Clusters, Discovered
from ielm_fast.tac.languages import LANGUAGES, language_of
from ielm_fast.tac.mentions import Encoder, Finder, Found


class Discoverer(Pipeline[list[tuple[Sentence, list[Found]]], Discovered]):
    """`settings.model` may name a folder with the multilingual encoder."""

    record = Discovered

    def __init__(
        self, settings: Settings, kb: str | None = None, languages: Sequence[str] = ()
    ) -> None:
        if settings.device != "cpu":
            raise SettingsError("entity discovery runs on the CPU only")
        self._finder, self._languages = (
            Finder(Encoder(settings.model)),
            sorted(languages or LANGUAGES),
        )
        self._linker = Linker(KnowledgeBase(kb)) if kb else None
        super().__init__(settings, presets.splitter(settings), BatchPolicy(1024, concurrent=False))

    @property
    def signature(self) -> dict[str, Any]:
        kb = self._linker and self._linker.kb.revision
        return {
            "device": "cpu",
            "revision": self._finder.revision,
            "kb": kb,
            "languages": self._languages,
        }

    def stream(self, texts: Any) -> Any:
        """A document in a language that was not asked for counts as empty."""
        from threadpoolctl import threadpool_limits

        documents = (as_document(text, n) for n, text in enumerate(texts))
        # The pipeline's threads fill the cores, and idle BLAS threads would spin on them.
        with threadpool_limits(1, "blas"):
            yield from super().stream(
                d if language_of(d) in self._languages else replace(d, text="") for d in documents
            )

    def _analyse(self, passages: list[Passage]) -> list[tuple[Sentence, list[Found]]]:
        threads = thread_count(self.settings.threads)
        return spread(self._find, sentences_of(passages), threads, 16_000)

    def _find(self, sentences: Sequence[Sentence]) -> list[tuple[Sentence, list[Found]]]:
        return list(zip(sentences, self._finder.find([s.text for s in sentences]), strict=True))

    def _finish(
        self, passages: list[Passage], analysis: list[tuple[Sentence, list[Found]]], state: Any
    ) -> tuple[ResultChunk, Any]:
        rows: list[Discovered] = []
        tallies, sentences = [], iter(analysis)
        for document, spans, _, last in passages:
            clusters, before = state or Clusters(document, self._linker), len(rows)
            for sentence in islice(sentences, len(spans)):
                rows += clusters.add(sentence)
            tallies.append((len(spans), 0, 0, len(rows) - before))
            state = None if last else clusters
        return ResultChunk(self.record, passages, tallies, rows), state


@dataclass(frozen=True)
class EdlStage(Stage):
    kb: str | None = None
    languages: tuple[str, ...] = ()

    @property
    def record(self) -> type:
        return Discovered

    @property
    def shard_characters(self) -> int:
        return 1 << 17

    def load(self) -> Discoverer:
        return Discoverer(self.settings, self.kb, self.languages)
