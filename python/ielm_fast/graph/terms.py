"""The words by which questions, passages and names are matched."""

import re

from ielm_fast.entities.names import key_of

_WORD = re.compile(r"[^\W_]+")
# So that "director", "directed" and "directs" are one term. At least three letters stay.
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?:at)?(?:ing|ion|or|e[dr]?)s?|(?<![su])s|ie[sd]|y)$")
_DOUBLED = re.compile(r"(?<=[a-z]{2})([b-df-hj-np-tv-z])\1$")
FUNCTION_WORDS = frozenset(
    """a about also an and are as at be been being both by can could did do does for from had has
    have he her him his how in into is it its many much of on or s she that the their them there
    these they this those to was were what when where which who whom whose why with would""".split()
)


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    return _WORD.findall(key_of(f"- {text}"))


def terms_of(text: str) -> list[str]:
    words = (word for word in words_of(text) if word not in FUNCTION_WORDS)
    return [_DOUBLED.sub(r"\1", _ENDING.sub("", word)) for word in words]


def name_key(name: str) -> str:
    return " ".join(words_of(name)).removeprefix("the ")
