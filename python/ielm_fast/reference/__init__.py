"""The algorithms in plain Python: the oracle for the kernel, and the baseline for its speed.

Nothing here is to be tuned, or slowed.
"""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    if name == "Extractor":
        return importlib.import_module("ielm_fast.extractor").ReferenceExtractor
    raise AttributeError(f"module 'ielm_fast.reference' has no attribute {name!r}")
