"""Scores pairs of mentions for relations, from their words' vectors."""

from typing import Any

import numpy as np

from ielm_fast.model.labels import COLUMNS, DISTANCES, VECTOR_COLUMN

PAIR_WIDTH = (COLUMNS - VECTOR_COLUMN) // 3
# A word's vectors as a relation's subject, as its object, and as a word between them.
SUBJECT, OBJECT, BETWEEN = (slice(n * PAIR_WIDTH, (n + 1) * PAIR_WIDTH) for n in range(3))


def pair_logits(vectors: Any, running: Any, subjects: Any, objects: Any, weights: Any) -> Any:
    """Each relation's log-odds for pairs of mentions, in NumPy or torch.

    `vectors` has a row for each word, and `running` the sum of its BETWEEN columns so far. A
    mention is a row of its first and last word; `weights` has distance, matrix and bias.
    """
    subject = (vectors[subjects[:, 0], SUBJECT] + vectors[subjects[:, 1], SUBJECT]) / 2
    object_ = (vectors[objects[:, 0], OBJECT] + vectors[objects[:, 1], OBJECT]) / 2
    gap = objects[:, 0] - subjects[:, 0]
    between = (running[objects[:, 0]] - running[subjects[:, 0]]) / gap[:, None]
    distance = weights["distance"][np.searchsorted(DISTANCES, np.asarray(gap), "right")]
    hidden = subject + object_ + subject * object_ + between + distance
    return hidden.clip(0) @ weights["matrix"] + weights["bias"]
