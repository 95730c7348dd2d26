"""What a corpus run does to its documents. Other packages supply stages of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, Self

from ielm_fast import presets
from ielm_fast.config import Settings
from ielm_fast.records import Document, Triple
from ielm_fast.text.sentences import Splitter

if TYPE_CHECKING:
    from ielm_fast.runtime.results import ResultChunk


class Processor(Protocol):
    @property
    def signature(self) -> dict[str, Any]:
        """Whatever decides the results. A run goes on only under an equal one."""

    def stream(self, texts: Iterable[Document], /) -> Iterator["ResultChunk"]: ...

    def with_graph(self) -> Self: ...


@dataclass(frozen=True)
class Stage:
    """Extraction. A stage is sent to each worker, which loads its own processor from it."""

    settings: Settings

    @property
    def record(self) -> type:
        """The dataclass of the results, from which their Arrow schema follows."""
        return Triple

    @property
    def shard_characters(self) -> int:
        """As much text as a worker gets through in about ten seconds."""
        on_gpu = self.settings.device != "cpu"
        if self.settings.preset == "paper":
            return 1 << 21 if on_gpu else 1 << 14
        return 1 << 24 if on_gpu else 1 << 21

    def splitter(self) -> Splitter | None:
        """Finds the places where a long document may be cut; None keeps documents whole."""
        return presets.splitter(self.settings)

    def for_worker(self, device: str, threads: int) -> "Stage":
        return replace(self, settings=replace(self.settings, device=device, threads=threads))

    def load(self) -> Processor:
        from ielm_fast.extractor import Extractor

        return Extractor(**vars(self.settings))
