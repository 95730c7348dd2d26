"""Feeds documents to threads a batch at a time, and gives their results back in order."""

import threading
import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from ielm_fast.config import Settings
from ielm_fast.records import Document
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.results import Counts, Passage, ResultChunk
from ielm_fast.text.sentences import Splitter

if TYPE_CHECKING:
    import pyarrow as pa

_SENTENCE_CHARACTERS = 400  # a longer sentence takes the room of several in a batch
_FIRST_BATCH = 16  # sentences; fewer are not worth a thread

Analysis = TypeVar("Analysis")
Row = TypeVar("Row")
_Finished = tuple[ResultChunk, Any]


@dataclass(frozen=True)
class BatchPolicy:
    """How an engine wants its sentences."""

    sentences: int  # in a batch
    # Whether each thread takes a batch of its own. Otherwise the engine threads its own work.
    concurrent: bool = True


class Pipeline(ABC, Generic[Analysis, Row]):
    """Batches are analysed in any order, and each document is then finished in its own order."""

    _collection: Callable[[], list[Row]] = list
    graph = False  # whether `_finish` is to give each chunk its `graph`

    def __init__(self, settings: Settings, split: Splitter, policy: BatchPolicy) -> None:
        self.settings, self.split, self.counts = settings, split, Counts()
        self._policy, self._lock = policy, threading.Lock()
        self._threads = thread_count(settings.threads) if policy.concurrent else 1

    @abstractmethod
    def _analyse(self, passages: list[Passage]) -> Analysis: ...

    @abstractmethod
    def _finish(self, passages: list[Passage], analysis: Analysis, state: Any) -> _Finished:
        """The batch's results, and what is to be known of its last document if that goes on.

        `state` is that of the batch before, or None if this batch starts with a new document.
        """

    @property
    def signature(self) -> dict[str, Any]:
        """Whatever decides the results."""
        return self.settings.decisive()

    def with_graph(self) -> Self:
        """The same pipeline and model, whose chunks also have the rows that make a graph."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), graph=True)
        return twin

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
        for chunk in self.stream(texts):
            for passage, found in chunk.by_passage():
                rows += found
                if passage.last:
                    yield rows
                    rows = self._collection()

    def record_batches(self, texts: Iterable[str | Document]) -> Iterator["pa.RecordBatch"]:
        """The same results as Arrow record batches, with no Python object for each."""
        import pyarrow as pa

        return (pa.record_batch(chunk.table) for chunk in self.stream(texts))

    def stream(self, texts: Iterable[str | Document]) -> Iterator[ResultChunk]:
        """The results of each batch. If a text is bad, those before it still give theirs."""
        if isinstance(texts, str):
            raise TypeError("expected several texts; for one, call extract")
        pool: ThreadPoolExecutor | None = None
        one_core = self._threads == 1 and self._policy.concurrent
        waiting: deque[Future[_Finished]] = deque()
        unfinished: Future[_Finished] | None = None
        try:
            for passages, more, error in self._batches(texts):
                if more and not one_core:
                    pool = pool or ThreadPoolExecutor(self._threads, "ielm")
                if passages:
                    waiting.append((pool.submit if pool else _now)(self._run, passages, unfinished))
                    unfinished = None if passages[-1].last else waiting[-1]
                while len(waiting) > (2 * self._threads if more and pool else 0):
                    yield self._counted(waiting.popleft().result()[0])
                if error:
                    raise error
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def _run(self, passages: list[Passage], before: Future[_Finished] | None) -> _Finished:
        analysis = self._analyse(passages)
        return self._finish(passages, analysis, before.result()[1] if before else None)

    def _counted(self, chunk: ResultChunk) -> ResultChunk:
        with self._lock:
            self.counts.sentences += chunk.counts.sentences
            self.counts.other_language += chunk.counts.other_language
            self.counts.failed += chunk.counts.failed
        if chunk.counts.failed:
            for passage, (_, _, failed, _) in zip(chunk.passages, chunk.tallies, strict=True):
                if failed:
                    cause = "the model gave a NaN or an infinity"
                    warnings.warn(
                        f"a sentence of {passage.document.id} failed: {cause}", stacklevel=3
                    )
        return chunk

    def _sizes(self) -> Iterator[int]:
        """Batches start small and grow, so that a short input keeps every thread busy too."""
        most = self._policy.sentences
        size = _FIRST_BATCH if self._threads > 1 else most
        while True:
            yield from [min(size, most)] * self._threads
            size = min(2 * size, most)

    def _batches(
        self, texts: Iterable[str | Document]
    ) -> Iterator[tuple[list[Passage], bool, Exception | None]]:
        """Each batch, whether more may follow, and the error that ended the input.

        A batch grows to end with its document, since one that starts inside a document must wait
        for the batch before it.
        """
        sizes = self._sizes()
        passages: list[Passage] = []
        room = slack = next(sizes)
        try:
            for position, given in enumerate(texts):
                document = as_document(given, position)
                sentences, done, last = self.split(document.text), 0, False
                while not last:
                    last = len(sentences) - done <= room + slack
                    spans = sentences[done : None if last else done + room]
                    passages.append(Passage(document, spans, document.first_sentence + done, last))
                    done += room
                    size = spans[-1][1] - spans[0][0] if spans else len(document.text)
                    room -= max(len(spans), size // _SENTENCE_CHARACTERS, 1)
                    if room <= 0:
                        yield passages, True, None
                        passages, room = [], (slack := next(sizes))
        except Exception as error:
            yield passages, False, error
        else:
            yield passages, False, None


def _now(job: Callable[..., _Finished], *arguments: Any) -> Future[_Finished]:
    """Runs a job on this thread."""
    done: Future[_Finished] = Future()
    done.set_result(job(*arguments))
    return done


def as_document(given: str | Document, position: int) -> Document:
    """A missing value, as pandas and Arrow give them, is an empty text."""
    document = given if isinstance(given, Document) else Document(given, str(position))
    text: Any = document.text
    if not isinstance(text, str):
        if not (text is None or type(text).__name__ == "NAType" or _is_nan(text)):
            raise TypeError(f"text {position} must be a str, not {type(text).__name__}")
        document = replace(document, text="")
    if not isinstance(document.id, str):
        raise TypeError(
            f"the id of text {position} must be a str, not {type(document.id).__name__}"
        )
    return document


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and value != value
