"""Runs the native finder over the one analysis. Facts and mappings are made of its claims."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from ielm_fast import _core, presets
from ielm_fast.config import Settings
from ielm_fast.entities.coreference import Coreference
from ielm_fast.entities.sentence_rows import finished_rows
from ielm_fast.errors import InputError
from ielm_fast.kb import rules
from ielm_fast.kb.calibration import fact_weights
from ielm_fast.model import folder
from ielm_fast.model.encoder import mapped_tensors
from ielm_fast.model.labels import DISTANCES
from ielm_fast.records import Span
from ielm_fast.runtime.pipeline import Pipeline
from ielm_fast.runtime.results import Passage, ResultChunk

Row = TypeVar("Row")


@dataclass
class Argument:
    text: str
    start: int  # in the document
    end: int
    type: str | None  # a type of name, TITLE or NOUN; None for a pronoun that does not tell
    named: bool  # it is a name or a value, or stands for one
    resolved: str | None
    name: str  # that, or else the text
    at: int  # where its name stands in the document
    mentions: list[Span]


@dataclass
class Claim:
    sentence: int  # its place in the batch
    rule: int
    cue: str | None
    subject: Argument
    object: Argument
    confidence: float
    attribution: str | None
    time: str | None  # as written
    page: int | None


@dataclass
class OpenDocument:
    """What is known of the document that is being read."""

    mentions: _core.DocumentPass
    context: _core.FactContext
    reasoner: Any = None


class Analyses(NamedTuple):
    syntax: _core.Analysis
    triples: _core.Analysis  # the same, unless another engine gives the triples


class ClaimPipeline(Pipeline[Analyses, Row]):
    """The `paper` preset and a model of format 1 give only triples, so the shipped model reads
    their sentences too.
    """

    record: type
    _claim: type = Claim  # training asks for a subclass with the evidence

    def __init__(self, settings: Settings, load: presets.Loader = presets.load) -> None:
        self._paper = settings.preset == "paper"
        # Every triple counts here, and from the paper's search both directions.
        every: Any = {"binary": False, "threshold": 0}
        if self._paper:
            settings = replace(settings, max_triples=settings.max_triples or 0)
            every = {"one_per_pair": False, "threshold": None}
        self._engine = load(replace(settings, **every))
        model = Coreference(settings, self._engine, load).model
        self._same, self._coreference = model is self._engine, Coreference(settings, model)
        self.folder, self.relations = model.path, folder.Card.read(model.path).relations
        self.revision = "+".join(
            [self._engine.revision] * (not self._same) + [self._coreference.revision]
        )
        self._weights = fact_weights(self.folder, self.relations)
        super().__init__(settings, presets.splitter(settings), self._engine.policy)

    def _use(self, compiled: rules.Rules, threshold: float) -> None:
        """Makes the finder, and `rules`, which has each claim's rule at its number."""
        wanted = {name.lstrip("-") for name, _ in compiled.learned}
        if unknown := wanted - set(self.relations):
            raise InputError(
                f"the schema names {min(unknown)} as learned, and the model has no such relation"
            )
        columns = {name: column for column, name in enumerate(self.relations)}
        self.rules, (cues, learned, nouns) = rules.native(compiled, columns)
        tensors = mapped_tensors(self.folder / folder.WEIGHTS)
        pairs = [
            tensors[f"pairs.{n}"][2] if wanted else b"" for n in ("distance", "matrix", "bias")
        ]
        if wanted:
            self._coreference = Coreference(self.settings, self._coreference.model.with_vectors())
        self._finder = _core.FactFinder(
            compiled.vocabulary, cues, learned, nouns, DISTANCES, pairs,
            *self._weights,
            threshold, self.settings.resolve_pronouns, self._paper,
        )  # fmt: skip

    @abstractmethod
    def _claims(self, analyses: Analyses, context: _core.FactContext) -> list[Claim]: ...

    @abstractmethod
    def _rows(
        self, passage: Passage, claims: Sequence[Claim], first: int, state: OpenDocument
    ) -> list[Row]:
        """A passage's results. `first` is the place of its first sentence in the batch."""

    def _analyse(self, passages: list[Passage]) -> Analyses:
        syntax = self._coreference.analyse(passages)
        return Analyses(syntax, syntax if self._same else self._engine.analyse(passages))

    def _finish(
        self, passages: list[Passage], analysis: Analyses, state: Any
    ) -> tuple[ResultChunk, Any]:
        state = state or OpenDocument(_core.DocumentPass(self.graph, False), _core.FactContext())
        state.mentions.run(analysis.syntax)
        rows: list[Row] = []
        tallies = []
        parts = _by_passage(passages, self._claims(analysis, state.context))
        for passage, tally, part in zip(passages, analysis.triples.counts(), parts, strict=True):
            own = self._rows(passage, *part, state) if part[0] else []
            tallies.append((*tally[:3], len(own)))
            rows += own
            if passage.last:
                state.reasoner = None
        chunk = ResultChunk(self.record, passages, tallies, rows)
        if self.graph:
            chunk.graph = finished_rows(state.mentions, passages)
        return chunk, state


def _by_passage(passages: list[Passage], claims: list[Claim]) -> Iterator[tuple[list[Claim], int]]:
    first = end = 0
    for passage in passages:
        start = end
        while end < len(claims) and claims[end].sentence < first + len(passage.spans):
            end += 1
        yield claims[start:end], first
        first += len(passage.spans)
