"""How a benchmark runs, apart from the settings of its system."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ielm_fast import presets
from ielm_fast.errors import SettingsError
from ielm_fast.kb.linker import Method
from ielm_fast.kb.store import KnowledgeBase

Item = TypeVar("Item")


@dataclass(frozen=True)
class EvalConfig:
    data: Path
    split: str = "test"
    schema: str | None = None
    kb: str | None = None
    linker: Method = "context"
    learned: bool = True
    min_relation_count: int | None = None  # by default the paper's on its factual data sets
    most_passages: int | None = None  # of CaRB and the stand-ins
    load: presets.Loader = presets.load
    progress: Callable[[int], object] = lambda sentences: None

    def sample(self, passages: Sequence[Item]) -> Sequence[Item]:
        """At most `most_passages` of them, evenly spaced."""
        if self.most_passages is None or len(passages) <= self.most_passages:
            return passages
        return passages[:: math.ceil(len(passages) / self.most_passages)]

    def knowledge_base(self, name: str) -> KnowledgeBase:
        if self.kb is None:
            raise SettingsError(f"{name} needs --kb")
        return KnowledgeBase(self.kb)

    def folder(self, name: str) -> Path:
        """Where a built data set lies."""
        return self.data / name if (self.data / name).is_dir() else self.data
