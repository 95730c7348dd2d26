"""The presets. Each turns a batch of sentences into an analysis; `extractor` feeds them."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Protocol

from ielm_fast.config import Settings
from ielm_fast.errors import require_extra
from ielm_fast.runtime.devices import require_gpu
from ielm_fast.text.sentences import Splitter, split_lines, split_sentences

if TYPE_CHECKING:
    from ielm_fast._core import Analysis
    from ielm_fast.paper.attention_source import AttentionSource
    from ielm_fast.runtime.pipeline import BatchPolicy
    from ielm_fast.runtime.results import Passage


class Engine(Protocol):
    policy: "BatchPolicy"
    threshold: float
    own_threshold: float  # the one that holds when the settings give none
    revision: str  # tells one set of weights from another
    parameters: int

    def analyse(self, passages: list["Passage"]) -> "Analysis": ...


Loader = Callable[[Settings], Engine]


def load(settings: Settings, loaded: "AttentionSource | None" = None) -> Engine:
    """`loaded` is the model of these settings, if another engine already has it."""
    require(settings)
    if settings.preset == "default":
        from ielm_fast.model.engine import Default

        return Default(settings)
    from ielm_fast.paper.chunks import Chunker

    chunker = Chunker(settings.pipeline, settings.pretokenized)
    if settings.engine == "reference":
        from ielm_fast.reference.paper import Reference

        return Reference(settings, chunker)
    from ielm_fast.paper import attention_source
    from ielm_fast.paper.engine import Paper

    return Paper(settings, chunker, loaded or attention_source.load(settings))


def splitter(settings: Settings) -> Splitter:
    """What finds the sentences under these settings. It loads no model."""
    if settings.lines:
        return split_lines
    if settings.preset == "default":
        return split_sentences
    _require_paper()
    return lambda text: _sentencizer()(text)


@cache
def _sentencizer() -> Splitter:
    """On first use: spaCy takes seconds to load, and a corpus run's parent seldom needs it."""
    from ielm_fast.paper.chunks import Sentencizer

    return Sentencizer()


def require(settings: Settings) -> None:
    """Raises if an extra or a device that these settings need is missing."""
    if settings.device != "cpu":
        require_gpu(settings.device)
    if settings.preset == "paper":
        _require_paper()


def _require_paper() -> None:
    require_extra("paper", "the paper preset", "torch", "transformers", "spacy", "onnx")
