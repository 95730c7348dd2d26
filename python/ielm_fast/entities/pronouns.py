"""Tells a personal pronoun by its text, where no analysis is at hand."""

from ielm_fast._core import PRONOUNS
from ielm_fast.records import CAPITAL_NAMES


def is_third_person(text: str) -> bool:
    return PRONOUNS.get(text.lower()) in ("he", "she", "it", "they")


def is_pronoun(text: str) -> bool:
    """Of the first or the third person."""
    first = PRONOUNS.get(text.lower()) in ("I", "we")
    return text not in CAPITAL_NAMES and (first or is_third_person(text))
