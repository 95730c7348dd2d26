"""The paper's pipeline: eager attention in float32, in batches of 64 in input order."""

from collections.abc import Sequence

from ielm_fast.config import PAPER_THRESHOLD, Settings
from ielm_fast.kernel import Path
from ielm_fast.paper import ranking
from ielm_fast.paper.huggingface import LanguageModel, torch_threads
from ielm_fast.paper.subwords import UnitSource, Window
from ielm_fast.records import Sentence, Triple
from ielm_fast.reference.search import search
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.pipeline import BatchPolicy
from ielm_fast.runtime.sentences import SentenceEngine

BATCH_SIZE = 64


class Reference(SentenceEngine):
    policy = BatchPolicy(BATCH_SIZE, concurrent=False)
    own_threshold = PAPER_THRESHOLD

    def __init__(self, settings: Settings, chunker: UnitSource) -> None:
        self.chunker = chunker
        self.model = LanguageModel(settings)
        self.options = settings.search_options(self.model.causal)
        self.threads = thread_count(settings.threads)
        self.threshold = self.options.threshold
        self.revision = f"{self.model.revision}+{chunker.version}"
        self.parameters = self.model.parameters

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple]]:
        texts = [sentence.text for sentence in sentences]
        windows = self.model.aligner.windows(texts, self.chunker.units(texts))
        paths: list[list[Path]] = [[] for _ in windows]
        for first in range(0, len(windows), BATCH_SIZE):
            for path in self.search(windows[first : first + BATCH_SIZE]):
                paths[first + path.sentence].append(path)
        return ranking.best_triples(sentences, windows, paths, self.options.max_triples)

    def search(self, batch: Sequence[Window]) -> list[Path]:
        with torch_threads(self.threads):
            attention = self.model.attention([window.ids for window in batch]).cpu()
            options = ranking.options_for(batch, self.options)
            return search(attention, [window.nodes for window in batch], options)
