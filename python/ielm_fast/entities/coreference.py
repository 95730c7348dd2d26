"""Gives an analysis its mentions, and joins those of one thing within each document."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

from ielm_fast import _core, presets
from ielm_fast.config import Settings
from ielm_fast.errors import ModelError
from ielm_fast.model.engine import Default
from ielm_fast.records import Span
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage

RANKER = "coreference.json"
_PARTS = ("embeddings", "outputs", "thresholds", "categories")


@dataclass
class Mention:
    """A name, a date, an amount, a base noun phrase or a personal pronoun."""

    doc_id: str
    sentence_index: int
    text: str
    start: int
    end: int
    form: Literal["name", "nominal", "pronoun"]
    type: str | None  # PER, ORG, DATE and so on
    cluster: int  # equal for one thing's mentions in a document; 0 is what the title names
    describes: int | None  # the cluster of X, in "X, a painter" and "X is a film"
    confidence: float
    antecedent: str | None  # the fullest way that the thing has been called, if that says more
    antecedent_spans: list[Span]

    @property
    def span(self) -> Span:
        return self.start, self.end


def mentions_of(analysis: _core.Analysis) -> _core.Table:
    """The mentions of a resolved analysis, in order, with the columns of `Mention`."""
    return _core.mention_rows(analysis, kind_of(Mention))


class Coreference:
    """Analyses with an engine's triples and with mentions. A `DocumentPass` finishes them.

    `model` finds the mentions. It is the engine itself, or the shipped model if the engine has only
    triples, as the paper preset and a model folder of format 1 do.
    """

    def __init__(
        self, settings: Settings, engine: presets.Engine, load: presets.Loader = presets.load
    ) -> None:
        self._engine = engine
        if isinstance(engine, Default) and engine.has_mentions:
            self.model = engine
        else:
            shipped = Settings(device=settings.device, pretokenized=settings.pretokenized)
            self.model = cast(Default, load(shipped))
        self._ranker, digest = read_ranker(self.model.path)
        self.revision = "+".join(dict.fromkeys([engine.revision, self.model.revision, digest]))

    def analyse(self, passages: list[Passage]) -> _core.Analysis:
        analysis = self.model.analyse(passages, titles=True)
        if self._engine is not self.model:
            _core.take_triples(self._engine.analyse(passages), analysis)
        self._ranker.resolve(analysis)
        return analysis


def read_ranker(folder: Path) -> tuple[_core.Ranker, str]:
    """A model folder's weights for coreference, and their digest."""
    path = folder / RANKER
    if not path.is_file():
        raise ModelError(f"{folder} has no {RANKER}: run ielm train on it to its end")
    content = path.read_bytes()
    try:
        stored = json.loads(content)
        version = stored["format"]
        if version != _core.Ranker.VERSION:
            raise ModelError(f"{path} has format {version}, not {_core.Ranker.VERSION}")
        return _core.Ranker(*(stored[part] for part in _PARTS)), hashlib.sha256(
            content
        ).hexdigest()[:8]
    except (ValueError, KeyError, TypeError, RuntimeError) as error:
        raise ModelError(f"{path} is damaged: it does not hold the resolver's weights") from error
