"""The words that the default model labels. `cpp/core/text/words.cpp` has the rules."""

from ielm_fast._core import Spelling, canonical, word_spans
from ielm_fast._core import spelling as _spelling

__all__ = ["canonical", "spelling", "word_spans"]


def spelling(form: str) -> Spelling:
    """The class of a word in its canonical form. Emoji are separators."""
    return Spelling(_spelling(form))
