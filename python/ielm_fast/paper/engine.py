"""The paper's method on the native kernel."""

from collections.abc import Sequence

from ielm_fast import kernel
from ielm_fast.config import PAPER_THRESHOLD, Settings
from ielm_fast.paper import ranking
from ielm_fast.paper.attention_source import AttentionSource
from ielm_fast.paper.subwords import UnitSource, Window
from ielm_fast.records import Sentence, Triple
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.pipeline import BatchPolicy
from ielm_fast.runtime.sentences import SentenceEngine


class Paper(SentenceEngine):
    own_threshold = PAPER_THRESHOLD

    def __init__(self, settings: Settings, chunker: UnitSource, source: AttentionSource) -> None:
        self._chunker, self.source = chunker, source
        self.options = settings.search_options(source.causal)
        self.threshold = self.options.threshold
        self.revision, self.parameters = f"{source.revision}+{chunker.version}", source.parameters
        self.threads = thread_count(settings.threads)
        if settings.device != "cpu":
            self.policy, self.share = BatchPolicy(8192, concurrent=False), 250_000
        else:
            self.policy = BatchPolicy(1024, concurrent=False)
            self.share = 12_000 if source.backend.single_threaded else None

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple]]:
        windows = self.windows(sentences)
        paths = self.search(windows)
        return ranking.best_triples(sentences, windows, paths, self.options.max_triples)

    def windows(self, sentences: Sequence[Sentence]) -> list[Window]:
        texts = [sentence.text for sentence in sentences]
        return self.source.aligner.windows(texts, self._chunker.units(texts))

    def search(self, windows: Sequence[Window]) -> list[list[kernel.Path]]:
        """The model and the kernel: each window's paths."""
        backend = self.source.backend

        def run(batch: list[Window]) -> list[list[kernel.Path]]:
            attention = backend.attention([window.ids for window in batch])
            nodes = [window.nodes for window in batch]
            options = ranking.options_for(batch, self.options)
            paths = kernel.search(
                attention, nodes, options, threads=1 if self.share else self.threads
            )
            return paths.by_sentence(len(batch))

        with backend.context():
            found = dict(backend.batching.each(windows, run))
        return [found[number] for number in range(len(windows))]
