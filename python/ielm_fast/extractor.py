"""Feeds documents to a preset, and gives their triples back in order."""

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.devices import thread_count
from ielm_fast.errors import NotFiniteError, SettingsError
from ielm_fast.records import Document, Sentence, Triple, Triples
from ielm_fast.text.sentences import encodable
from ielm_fast.version import __version__

_ROUND_CHARACTERS = 400  # for each sentence that a round may hold
_LEAST_PART = 1500  # characters; less is not worth a thread

Results = list[list[Triple] | NotFiniteError | None]


@dataclass
class Counts:
    """What an `Extractor` has seen so far, in sentences."""

    sentences: int = 0
    other_language: int = 0  # passed over: the default model reads English only
    failed: int = 0  # the model's attention for them was not finite


class Piece(NamedTuple):
    """The triples of some consecutive sentences of a document."""

    document: Document
    triples: list[Triple]
    counts: Counts
    last: bool


class _Run(NamedTuple):
    document: Document
    sentences: int
    last: bool


class Extractor:
    """Turns text into triples. The keywords are the fields of `Settings`.

    One extractor can be shared between threads, and pickles as its settings.
    """

    def __init__(self, preset: str = "default", **settings: Any) -> None:
        if unknown := settings.keys() - {setting.name for setting in fields(Settings)}:
            raise SettingsError(f"there is no setting named {', '.join(sorted(unknown))}")
        given: dict[str, Any] = {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in {"preset": preset, **settings}.items()
        }
        self.settings = Settings(**given)
        self.counts = Counts()
        self.engine = presets.load(self.settings)
        self.split = presets.splitter(self.settings)
        self._threads = thread_count(self.settings.threads)
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **vars(self.settings)), ()

    @property
    def signature(self) -> dict[str, Any]:
        """The version, weights and settings that decide the triples."""
        resolved = {"threshold": self.engine.threshold, "revision": self.engine.revision}
        return {"version": __version__, **self.settings.decisive(), **resolved}

    def extract(self, text: str | Document) -> list[Triple]:
        """The triples of one text."""
        (triples,) = self.pipe([text])
        return triples

    __call__ = extract

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[list[Triple]]:
        """A list of triples for each text: lazy, in order, and in bounded memory.

        A plain string's `doc_id` is its place among `texts`, counted from 0.
        """
        triples = Triples()
        for piece in self.stream(texts):
            triples += piece.triples
            if piece.last:
                yield triples
                triples = Triples()

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Piece]:
        """Like `pipe`, but a long document's triples come in several pieces."""
        if isinstance(texts, str):
            raise TypeError("expected several texts; for one, call extract")
        pool = ThreadPoolExecutor(self._threads, "ielm")
        waiting: Iterator[Piece] = iter(())
        try:
            for runs, sentences, error in self._rounds(texts):
                started = self._pieces(runs, self._start(sentences, pool))
                yield from waiting  # while the threads work on the next round
                waiting = started
                if error:  # the texts before the bad one still give their triples
                    yield from waiting
                    raise error
            yield from waiting
        finally:
            pool.shutdown(cancel_futures=True)

    def _rounds(
        self, texts: Iterable[str | Document]
    ) -> Iterator[tuple[list[_Run], list[Sentence], Exception | None]]:
        budget = room = self.engine.pace.round * _ROUND_CHARACTERS
        runs: list[_Run] = []
        sentences: list[Sentence] = []
        try:
            for position, given in enumerate(texts):
                document = _document(given, position)
                text, before = document.text, len(sentences)
                for number, (start, end) in enumerate(self.split(text), document.first_sentence):
                    if room <= 0:
                        yield (
                            [*runs, _Run(document, len(sentences) - before, False)],
                            sentences,
                            None,
                        )
                        runs, sentences, before, room = [], [], 0, budget
                    sentence, offset = encodable(text[start:end]), document.offset + start
                    sentences.append(
                        Sentence(document.id, document.source, number, sentence, offset)
                    )
                    room -= max(end - start, _ROUND_CHARACTERS)
                runs.append(_Run(document, len(sentences) - before, True))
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
        size, total = self.engine.pace.part, sum(len(sentence.text) for sentence in sentences)
        if size is None or total < 2 * _LEAST_PART:
            return partial(self._extract, sentences)
        count = min(-(-total // (size * self._threads)) * self._threads, total // _LEAST_PART)
        # Sentences of like length go together, so that batches are full.
        parts: list[list[int]] = [[] for _ in range(count)]
        done = 0
        for index in sorted(range(len(sentences)), key=lambda i: -len(sentences[i].text)):
            parts[done * count // total].append(index)
            done += len(sentences[index].text)
        futures = [pool.submit(self._extract, [sentences[i] for i in part]) for part in parts]

        def gather() -> Results:
            results: Results = [None] * len(sentences)
            for part, future in zip(parts, futures, strict=True):
                for index, result in zip(part, future.result(), strict=True):
                    results[index] = result
            return results

        return gather

    def _extract(self, sentences: Sequence[Sentence]) -> Results:
        """A sentence that the kernel refuses is singled out, and costs the others nothing."""
        try:
            return list(self.engine.extract(sentences)) if sentences else []
        except NotFiniteError as error:
            if len(sentences) == 1:
                return [error]
        half = len(sentences) // 2
        return self._extract(sentences[:half]) + self._extract(sentences[half:])

    def _pieces(self, runs: list[_Run], wait: Callable[[], Results]) -> Iterator[Piece]:
        results, first = wait(), 0
        for document, count, last in runs:
            triples: list[Triple] = []
            counts = Counts(count)
            for result in results[first : first + count]:
                if isinstance(result, list):
                    triples += result
                elif result is None:
                    counts.other_language += 1
                else:
                    counts.failed += 1
                    warnings.warn(f"a sentence of {document.id} failed: {result}", stacklevel=2)
            first += count
            with self._lock:
                self.counts.sentences += count
                self.counts.other_language += counts.other_language
                self.counts.failed += counts.failed
            yield Piece(document, triples, counts, last)


def _document(given: str | Document, position: int) -> Document:
    document = given if isinstance(given, Document) else Document(given, str(position))
    if not isinstance(document.text, str):
        raise TypeError(f"text {position} must be a str, not {type(document.text).__name__}")
    if not isinstance(document.id, str):
        raise TypeError(
            f"the id of text {position} must be a str, not {type(document.id).__name__}"
        )
    return document


_shared = lru_cache(maxsize=2)(Extractor)


def extract(text: str | Document, **settings: Any) -> list[Triple]:
    """The triples of one text. The model loads once for each choice of settings."""
    return _shared(**settings).extract(text)
