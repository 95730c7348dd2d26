"""Facts in a fixed schema, linked to a knowledge base."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ielm_fast.kb.facts import FactExtractor
    from ielm_fast.kb.linker import Linker
    from ielm_fast.kb.store import KnowledgeBase

__all__ = ["FactExtractor", "KnowledgeBase", "Linker"]

_HOMES = {"FactExtractor": "facts", "KnowledgeBase": "store", "Linker": "linker"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"ielm_fast.kb.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'ielm_fast.kb' has no attribute {name!r}")
