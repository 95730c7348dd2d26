"""Puts a sentence's triples and its mentions together."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.entities.pronouns import Annotated, Resolver
from ielm_fast.entities.tagger import SHIPPED, Tagger
from ielm_fast.model.engine import Default
from ielm_fast.presets import Engine
from ielm_fast.records import Document, Sentence, Triple
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage, ResultChunk
from ielm_fast.runtime.sentences import sentences_of

PRONOUNS = "pronouns.json"


def triples_of(engine: Engine, sentences: Sequence[Sentence]) -> list[list[Triple] | None]:
    passages = [
        Passage(Document(text, name, source, offset=offset), [(0, len(text))], number, True)
        for name, source, number, text, offset in sentences
    ]
    analysis = engine.analyse(passages)
    chunk = ResultChunk(Triple, passages, analysis.counts(), analysis.triples(kind_of(Triple)))
    return [
        None if t[1] else own for t, (_, own) in zip(chunk.tallies, chunk.by_passage(), strict=True)
    ]


class Annotator:
    def __init__(
        self,
        settings: Settings,
        engine: Engine,
        relations: Collection[str] = (),
        path: Path = SHIPPED,
    ) -> None:
        self.tagger = Tagger(settings, relations, path)
        self.revision = f"{engine.revision}+{self.tagger.revision}"
        self._engine, self._path = engine, path
        self._parser: Engine | None = None
        if settings.preset != "default":
            self._parser = Default(
                Settings(device=settings.device, pretokenized=settings.pretokenized, threshold=0)
            )

    def extract(self, sentences: Sequence[Sentence]) -> list[Annotated | None]:
        triples = triples_of(self._engine, sentences)
        syntax = triples_of(self._parser, sentences) if self._parser else triples
        return [
            None
            if own is None
            else Annotated(
                sentence, own, parsed or [], *(vars(tagged).values() if tagged else ([], []))
            )
            for sentence, own, parsed, tagged in zip(
                sentences, triples, syntax, self.tagger.tag(sentences), strict=True
            )
        ]

    def resolved(self, chunk: ResultChunk, state: Any) -> tuple[ResultChunk, Any]:
        """The same triples, with their antecedents."""
        for passage, triples in chunk.by_passage():
            resolver, sentences = state or self.resolver(), sentences_of([passage])
            for one in filter(None, self.extract(sentences)):
                own = [t for t in triples if t.sentence_index == one.sentence.number]
                resolver.triples(one._replace(triples=own))
            state = None if passage.last else resolver
        return ResultChunk(chunk.record, chunk.passages, chunk.tallies, chunk.rows), state

    @cached_property
    def resolver(self) -> Callable[[], Resolver]:
        """Makes a resolver for a new document."""
        return partial(Resolver, **json.loads((self._path / PRONOUNS).read_bytes()))
