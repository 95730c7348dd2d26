"""For models that take sentences as Python objects, and work best on those of like length."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ielm_fast import _core
from ielm_fast.errors import NotFiniteError
from ielm_fast.records import Sentence, Triple
from ielm_fast.runtime.pipeline import BatchPolicy
from ielm_fast.runtime.results import Passage
from ielm_fast.text.sentences import encodable

_LEAST_SHARE = 1500  # characters; less is not worth a thread

Job = Callable[[Sequence[Sentence]], Sequence[Any]]


def sentences_of(passages: Sequence[Passage]) -> list[Sentence]:
    return [
        Sentence(own.id, own.source, number, encodable(own.text[start:end]), own.offset + start)
        for own, spans, first, _ in passages
        for number, (start, end) in enumerate(spans, first)
    ]


def spread(job: Job, sentences: Sequence[Sentence], threads: int, share: int | None) -> list[Any]:
    """Each sentence's result, or its NotFiniteError.

    Sentences are sorted by length, and a thread takes about `share` characters at a time. With
    None, the job takes them all as they came.
    """
    total = sum(len(sentence.text) for sentence in sentences)
    if share is None or total < 2 * _LEAST_SHARE:
        return _guarded(job, sentences)
    count = min(-(-total // (share * threads)) * threads, total // _LEAST_SHARE)
    order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index].text))
    parts: list[list[Sentence]] = [[] for _ in range(count)]
    done = 0
    for index in order:
        parts[done * count // total].append(sentences[index])
        done += len(sentences[index].text)
    with ThreadPoolExecutor(threads, "ielm") as pool:
        found = [one for some in pool.map(_guarded, [job] * count, parts) for one in some]
    results = dict(zip(order, found, strict=True))
    return [results[index] for index in range(len(sentences))]


def _guarded(job: Job, sentences: Sequence[Sentence]) -> list[Any]:
    """A sentence that the kernel refuses is singled out, and costs the others nothing."""
    try:
        return list(job(sentences)) if sentences else []
    except NotFiniteError as error:
        if len(sentences) == 1:
            return [error]
    half = len(sentences) // 2
    return _guarded(job, sentences[:half]) + _guarded(job, sentences[half:])


class SentenceEngine(ABC):
    """An engine that makes its triples in Python. `threads` and `share` are those of `spread`."""

    policy: BatchPolicy
    threads = 1
    share: int | None = None

    @abstractmethod
    def extract(self, sentences: Sequence[Sentence]) -> list[list[Triple]]: ...

    def analyse(self, passages: list[Passage]) -> _core.Analysis:
        analysis = _core.Analysis(passages)
        analysis.adopt(spread(self.extract, sentences_of(passages), self.threads, self.share))
        return analysis
