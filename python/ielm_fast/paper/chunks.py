"""The paper's sentences, words and noun chunks, from spaCy."""

import threading
from collections.abc import Sequence

import spacy
from spacy.tokens import Doc

from ielm_fast._core import segmented
from ielm_fast.kernel import Kind
from ielm_fast.paper.pipelines import load_pipeline
from ielm_fast.paper.subwords import Unit
from ielm_fast.records import Span


class Chunker:
    """Safe to share between threads. Its memory does not grow with the words that it has seen."""

    def __init__(self, pipeline: str, pretokenized: bool) -> None:
        self._nlp = load_pipeline(pipeline, exclude=["ner", "lemmatizer"])
        self._pretokenized = pretokenized
        self._lock = threading.Lock()
        self.version = f"{self._nlp.meta['name']}-{self._nlp.meta['version']}"

    def units(self, sentences: Sequence[str]) -> list[list[Unit]]:
        with self._lock, self._nlp.memory_zone():
            docs = self._nlp.pipe(map(self._words, sentences), batch_size=64)
            return [_units(doc, sentence) for doc, sentence in zip(docs, sentences, strict=True)]

    def _words(self, sentence: str) -> Doc:
        """Runs of white space would become tokens, and mislead the parser."""
        if self._pretokenized:
            return Doc(self._nlp.vocab, sentence.split())
        return self._nlp.make_doc(" ".join(sentence.split()))


class Sentencizer:
    """spaCy's rule-based splitter, which the paper uses."""

    def __init__(self) -> None:
        self._nlp = spacy.blank("en")
        self._nlp.add_pipe("sentencizer")
        self._lock = threading.Lock()

    def __call__(self, text: str) -> list[Span]:
        return segmented(text, self._segment)

    def _segment(self, block: str) -> list[str]:
        with self._lock, self._nlp.memory_zone():
            return [sentence.text_with_ws for sentence in self._nlp(block).sents]


def _units(doc: Doc, sentence: str) -> list[Unit]:
    words, end = [], 0
    for token in doc:
        start = sentence.index(token.text, end)
        end = start + len(token)
        marks = token.is_punct or token.is_quote
        words.append(Unit(start, end, Kind.PUNCTUATION if marks else Kind.WORD))
    for chunk in reversed(list(doc.noun_chunks)):
        whole = Unit(words[chunk.start].start, words[chunk.end - 1].end, Kind.CHUNK)
        words[chunk.start : chunk.end] = [whole]
    return words
