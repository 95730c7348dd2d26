"""Turns text into (subject; relation; object) facts."""

import importlib
from typing import TYPE_CHECKING, Any

from ielm_fast.config import Settings
from ielm_fast.errors import IelmError
from ielm_fast.records import Document, Qualifier, Triple
from ielm_fast.runtime import telemetry
from ielm_fast.version import __version__

if TYPE_CHECKING:
    from ielm_fast.extractor import Extractor, extract
    from ielm_fast.io.readers.reader import read
    from ielm_fast.io.rows import to_arrow
    from ielm_fast.knowledge_graph import Graph

telemetry.turn_off()

__all__ = [
    "Document",
    "Extractor",
    "Graph",
    "IelmError",
    "Qualifier",
    "Settings",
    "Triple",
    "__version__",
    "extract",
    "read",
    "to_arrow",
]

# These load on first use, so that the scorers and `ielm --help` start without NumPy.
_HOMES = {
    "Extractor": "extractor",
    "Graph": "knowledge_graph",
    "extract": "extractor",
    "read": "io.readers.reader",
    "to_arrow": "io.rows",
}


def __getattr__(name: str) -> Any:
    if name in ("kernel", "reference"):
        return importlib.import_module(f"ielm_fast.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"ielm_fast.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'ielm_fast' has no attribute {name!r}")
