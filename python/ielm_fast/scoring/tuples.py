"""Groups gold and predicted tuples by their sentence."""

import string
from collections.abc import Iterable

from ielm_fast.io.extractions import Extraction

_BRACKETS = ("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-")
_IGNORED = str.maketrans("", "", string.punctuation + " ")


BySentence = dict[str, list[Extraction]]


def sentence_key(sentence: str) -> str:
    """What the official scorers join on: the sentence without spaces and ASCII punctuation."""
    sentence = sentence.replace(" ", "")
    for bracket in _BRACKETS:
        sentence = sentence.replace(bracket, "")
    return sentence.translate(_IGNORED)


def by_sentence(extractions: Iterable[Extraction]) -> BySentence:
    grouped: BySentence = {}
    for extraction in extractions:
        grouped.setdefault(sentence_key(extraction.sentence), []).append(extraction)
    return grouped
