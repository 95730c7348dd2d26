"""Turns the kernel's labelling into the fields of triples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ielm_fast import _core
from ielm_fast.kernel import Labelling
from ielm_fast.model.labels import EVIDENCE, IMPLIED, MODALITIES, QUALIFIER_ROLES
from ielm_fast.records import Qualifier

Fields = tuple[Any, ...]
"""A `Triple`'s fields from `subject` to `attribution`."""

_BEFORE, _AFTER = zip(*(map(str.strip, form.split("_")) for form in IMPLIED), strict=True)
_NAMES = (Qualifier, QUALIFIER_ROLES, MODALITIES, _BEFORE, _AFTER)


@dataclass(frozen=True)
class Wording:
    """Where the words of a batch of windows lie in their sentences."""

    sentences: list[str]
    tokens: NDArray[np.int32]  # for each word: start, end, Spelling, a number for its form
    offsets: NDArray[np.int32]  # where each window's words start
    # For each window: its sentence, that sentence's offset in its document, and the range of
    # words whose triples it gives.
    windows: NDArray[np.int64]


def compose(
    labelling: Labelling, wording: Wording, weights: Sequence[float], threshold: float, binary: bool
) -> tuple[list[list[Fields]], NDArray[np.float64]]:
    """Each window's triples, and for every triple a row of `labels.EVIDENCE`."""
    fields, evidence = _core.compose(
        labelling.words.view(np.uint8),
        labelling.cells,
        wording.tokens,
        wording.offsets,
        wording.windows,
        wording.sentences,
        binary,
        threshold,
        weights,
        _NAMES,
    )
    return fields, evidence.view(np.float64).reshape(-1, len(EVIDENCE))
