"""Feeds the sentences of documents to threads, and gives their results back in order."""

import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.errors import NotFiniteError
from ielm_fast.records import Document, Sentence
from ielm_fast.runtime.devices import thread_count
from ielm_fast.text.sentences import encodable

_ROUND_CHARACTERS = 400  # for each sentence that a round may hold
_LEAST_PART = 1500  # characters; less is not worth a thread

Analysis = TypeVar("Analysis")
Row = TypeVar("Row")
Results = list[Any]  # for each sentence its analysis, its NotFiniteError, or None


@dataclass
class Counts:
    """What an extractor has seen so far, in sentences."""

    sentences: int = 0
    other_language: int = 0  # passed over: the default model reads English only
    failed: int = 0  # the model's attention for them was not finite


class Piece(NamedTuple):
    """The results of some consecutive sentences of a document."""

    document: Document
    rows: list[Any]
    counts: Counts
    last: bool


class _Run(NamedTuple):
    document: Document
    finish: Callable[[Any], list[Any]]
    sentences: int
    last: bool


class Pipeline(ABC, Generic[Analysis, Row]):
    """Sentences are analysed in any order, then finished in the order of their document."""

    _collection: Callable[[], list[Row]] = list

    def __init__(self, settings: Settings, pace: presets.Pace) -> None:
        self.settings = settings
        self.counts = Counts()
        self.split = presets.splitter(settings)
        self._pace, self._threads = pace, thread_count(settings.threads)
        self._lock = threading.Lock()

    @abstractmethod
    def _analyse(self, sentences: Sequence[Sentence]) -> Sequence[Analysis | None]:
        """None stands for a sentence in another language."""

    @abstractmethod
    def _finisher(self, document: Document) -> Callable[[Analysis], list[Row]]:
        """What turns the analyses of this document's sentences, in order, into results."""

    def extract(self, text: str | Document) -> list[Row]:
        """The results of one text."""
        (rows,) = self.pipe([text])
        return rows

    __call__ = extract

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[list[Row]]:
        """A list of results for each text: lazy, in order, and in bounded memory.

        A plain string's `doc_id` is its place among `texts`, counted from 0.
        """
        rows = self._collection()
        for piece in self.stream(texts):
            rows += piece.rows
            if piece.last:
                yield rows
                rows = self._collection()

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Piece]:
        """Like `pipe`, but a long document's results come in several pieces."""
        if isinstance(texts, str):
            raise TypeError("expected several texts; for one, call extract")
        pool = ThreadPoolExecutor(self._threads, "ielm")
        waiting: Iterator[Piece] = iter(())
        try:
            for runs, sentences, error in self._rounds(texts):
                started = self._pieces(runs, self._start(sentences, pool))
                yield from waiting  # while the threads work on the next round
                waiting = started
                if error:  # the texts before the bad one still give their results
                    yield from waiting
                    raise error
            yield from waiting
        finally:
            pool.shutdown(cancel_futures=True)

    def _rounds(
        self, texts: Iterable[str | Document]
    ) -> Iterator[tuple[list[_Run], list[Sentence], Exception | None]]:
        budget = room = self._pace.round * _ROUND_CHARACTERS
        runs: list[_Run] = []
        sentences: list[Sentence] = []
        try:
            for position, given in enumerate(texts):
                document = as_document(given, position)
                text, before, finish = document.text, len(sentences), self._finisher(document)
                for number, (start, end) in enumerate(self.split(text), document.first_sentence):
                    if room <= 0:
                        yield (
                            [*runs, _Run(document, finish, len(sentences) - before, False)],
                            sentences,
                            None,
                        )
                        runs, sentences, before, room = [], [], 0, budget
                    sentence, offset = encodable(text[start:end]), document.offset + start
                    sentences.append(
                        Sentence(document.id, document.source, number, sentence, offset)
                    )
                    room -= max(end - start, _ROUND_CHARACTERS)
                runs.append(_Run(document, finish, len(sentences) - before, True))
                if len(sentences) == before:
                    room -= max(len(text), _ROUND_CHARACTERS)
                if room <= 0:
                    yield runs, sentences, None
                    runs, sentences, room = [], [], budget
        except Exception as error:
            yield runs, sentences, error
        else:
            yield runs, sentences, None

    def _start(self, sentences: list[Sentence], pool: ThreadPoolExecutor) -> Callable[[], Results]:
        """Sets a round going, and returns what waits for its results."""
        size, total = self._pace.part, sum(len(sentence.text) for sentence in sentences)
        if size is None or total < 2 * _LEAST_PART:
            return partial(self._guarded, sentences)
        count = min(-(-total // (size * self._threads)) * self._threads, total // _LEAST_PART)
        # Sentences of like length go together, so that batches are full.
        parts: list[list[int]] = [[] for _ in range(count)]
        done = 0
        for index in sorted(range(len(sentences)), key=lambda i: -len(sentences[i].text)):
            parts[done * count // total].append(index)
            done += len(sentences[index].text)
        futures = [pool.submit(self._guarded, [sentences[i] for i in part]) for part in parts]

        def gather() -> Results:
            results: Results = [None] * len(sentences)
            for part, future in zip(parts, futures, strict=True):
                for index, result in zip(part, future.result(), strict=True):
                    results[index] = result
            return results

        return gather

    def _guarded(self, sentences: Sequence[Sentence]) -> Results:
        """A sentence that the kernel refuses is singled out, and costs the others nothing."""
        try:
            return list(self._analyse(sentences)) if sentences else []
        except NotFiniteError as error:
            if len(sentences) == 1:
                return [error]
        half = len(sentences) // 2
        return self._guarded(sentences[:half]) + self._guarded(sentences[half:])

    def _pieces(self, runs: list[_Run], wait: Callable[[], Results]) -> Iterator[Piece]:
        results, first = wait(), 0
        for document, finish, count, last in runs:
            rows: list[Row] = []
            counts = Counts(count)
            for result in results[first : first + count]:
                if result is None:
                    counts.other_language += 1
                elif isinstance(result, NotFiniteError):
                    counts.failed += 1
                    warnings.warn(f"a sentence of {document.id} failed: {result}", stacklevel=2)
                else:
                    rows += finish(result)
            first += count
            with self._lock:
                self.counts.sentences += count
                self.counts.other_language += counts.other_language
                self.counts.failed += counts.failed
            yield Piece(document, rows, counts, last)


def as_document(given: str | Document, position: int) -> Document:
    document = given if isinstance(given, Document) else Document(given, str(position))
    if not isinstance(document.text, str):
        raise TypeError(f"text {position} must be a str, not {type(document.text).__name__}")
    if not isinstance(document.id, str):
        raise TypeError(
            f"the id of text {position} must be a str, not {type(document.id).__name__}"
        )
    return document
