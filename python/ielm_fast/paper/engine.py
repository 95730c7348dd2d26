"""The paper's method on the native kernel."""

from collections.abc import Sequence

from ielm_fast import kernel
from ielm_fast.config import PAPER_THRESHOLD, Settings
from ielm_fast.paper.attention_source import Probe
from ielm_fast.paper.subwords import UnitSource, Window
from ielm_fast.presets import Pace
from ielm_fast.records import Sentence, Triple
from ielm_fast.runtime.devices import thread_count


class Paper:
    own_threshold = PAPER_THRESHOLD

    def __init__(self, settings: Settings, chunker: UnitSource, probe: Probe) -> None:
        self._chunker, self.probe, self.route = chunker, probe, probe.route
        self._options = settings.search_options(probe.causal)
        self.threshold = self._options.threshold
        self.revision, self.parameters = f"{probe.revision}+{chunker.version}", probe.parameters
        self._threads = 1 if self.route.single_threaded else thread_count(settings.threads)
        if settings.device != "cpu":
            self.pace = Pace(8192, 250_000)
        else:
            self.pace = Pace(1024, 12_000 if self.route.single_threaded else None)

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple]]:
        windows = self.windows(sentences)
        results: list[list[Triple]] = [[] for _ in sentences]
        for window, paths in zip(windows, self.search(windows), strict=True):
            sentence = sentences[window.sentence]
            for _, subject, relation, object_, confidence in paths:
                if triple := window.triple(sentence, subject, relation, object_, confidence):
                    results[window.sentence].append(triple)
        return results

    def windows(self, sentences: Sequence[Sentence]) -> list[Window]:
        texts = [sentence.text for sentence in sentences]
        return self.probe.aligner.windows(texts, self._chunker.units(texts))

    def search(self, windows: Sequence[Window]) -> list[list[kernel.Path]]:
        found: list[list[kernel.Path]] = [[] for _ in windows]
        for numbers, paths in self.search_batches(windows):
            for path in paths:
                found[numbers[path.sentence]].append(path)
        return found

    def search_batches(self, windows: Sequence[Window]) -> list[tuple[list[int], kernel.Paths]]:
        """The model and the kernel: for each batch, its windows' numbers and their paths."""
        order = sorted(range(len(windows)), key=lambda number: len(windows[number].ids))

        def run(first: int, last: int) -> tuple[list[int], kernel.Paths]:
            batch = [windows[number] for number in order[first:last]]
            attention = self.route.attention([window.ids for window in batch])
            nodes = [window.nodes for window in batch]
            paths = kernel.search(attention, nodes, self._options, threads=self._threads)
            return order[first:last], paths

        with self.route.context():
            return list(self.route.batching.run([len(windows[n].ids) for n in order], run))
