"""Loads spaCy pipelines."""

from collections.abc import Sequence

import spacy
from spacy.language import Language

from ielm_fast.errors import ModelError


def load_pipeline(name: str, exclude: Sequence[str] = ()) -> Language:
    """An installed pipeline, or one in a folder, that tags and parses."""
    try:
        nlp = spacy.load(name, exclude=list(exclude))
    except OSError as error:
        raise ModelError(
            f"the spaCy pipeline {name!r} is neither installed nor a folder: "
            f"run python -m spacy download {name}"
        ) from error
    if not nlp.has_pipe("parser"):
        raise ModelError(f"the spaCy pipeline {name!r} has no dependency parser")
    return nlp
