"""Puts a sentence's triples and its mentions together."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from pathlib import Path

from ielm_fast.config import Settings
from ielm_fast.entities.pronouns import Annotated, Resolver
from ielm_fast.entities.tagger import SHIPPED, Tagger
from ielm_fast.model.engine import Default
from ielm_fast.presets import Engine
from ielm_fast.records import Sentence

PRONOUNS = "pronouns.json"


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
        triples = self._engine.extract(sentences)
        syntax = self._parser.extract(sentences) if self._parser else triples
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

    @cached_property
    def resolver(self) -> Callable[[], Resolver]:
        """Makes a resolver for a new document."""
        return partial(Resolver, **json.loads((self._path / PRONOUNS).read_bytes()))
