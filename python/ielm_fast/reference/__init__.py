"""The algorithms in plain Python: the oracle for the kernel, and the baseline for its speed.

Nothing here is to be tuned, or slowed.
"""

from typing import Any

from ielm_fast import extractor


class Extractor(extractor.Extractor):
    """The `paper` preset in plain Python. It takes the same settings and calls."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**{"preset": "paper", **settings, "engine": "reference"})
