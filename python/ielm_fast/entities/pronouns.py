"""Tells a personal pronoun by its text, where no analysis is at hand."""

from ielm_fast.records import CAPITAL_NAMES

_PRONOUNS = frozenset(
    """he him his himself she her hers herself it its itself they them their theirs themselves
    i me my myself we us our ourselves""".split()
)


def is_pronoun(text: str) -> bool:
    return text not in CAPITAL_NAMES and text.lower() in _PRONOUNS
