"""From the paths through windows to each sentence's best triples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ielm_fast.config import SearchOptions
from ielm_fast.kernel import Path
from ielm_fast.paper.subwords import Window
from ielm_fast.records import Sentence, Triple


def options_for(batch: Iterable[Window], options: SearchOptions) -> SearchOptions:
    """The best paths of a window that overlaps another may be repeats, so it must give them all."""
    return replace(options, max_triples=0) if any(window.shared for window in batch) else options


def best_triples(
    sentences: Sequence[Sentence],
    windows: Sequence[Window],
    paths: Iterable[Iterable[Path]],
    max_triples: int,
) -> list[list[Triple]]:
    """Most confident first, from the `paths` of each window. Equals stay in the search's order."""
    found: list[list[tuple[Window, Path]]] = [[] for _ in sentences]
    for window, own in zip(windows, paths, strict=True):
        found[window.sentence] += [
            (window, path) for path in own if max(path.subject, path.object) >= window.shared
        ]
    for one in found:
        one.sort(key=lambda pair: -pair[1].confidence)
    return [
        [window.triple(sentence, path) for window, path in one[: max_triples or None]]
        for sentence, one in zip(sentences, found, strict=True)
    ]
