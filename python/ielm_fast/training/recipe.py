"""What `ielm train` can be told."""

from dataclasses import dataclass, field
from typing import Any

from ielm_fast.errors import SettingsError


def _option(default: Any, text: str) -> Any:
    return field(default=default, metadata={"help": text})


@dataclass(frozen=True)
class Recipe:
    pipeline: str = _option("en_core_web_trf", "the teacher's spaCy pipeline")
    sentences: int = _option(55_000, "how many to draw from the text, and from each data set")
    rare: int = _option(250, "how many more to draw of each rare construction")
    encoder: str = _option("sentence-transformers/all-MiniLM-L6-v2", "the BERT to start from")
    start: str | None = _option(None, "adapt this model in its place: a folder, or 'default'")
    layers: int = _option(6, "of the student")
    width: int = _option(256, "of the student")
    feed_forward: int = _option(512, "of the student")
    steps: int = _option(13_000, "of about 100 sentences each")
    rate: float = _option(2.5e-3, "the peak learning rate")

    def __post_init__(self) -> None:
        for name in ("sentences", "layers", "width", "feed_forward", "steps", "rate"):
            if not getattr(self, name) > 0:
                raise SettingsError(f"{name} must be above 0")
