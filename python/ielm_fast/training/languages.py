"""Lists the common words of other languages, by which the extractor passes a sentence over."""

import importlib
from collections import Counter
from collections.abc import Iterable

from ielm_fast.text.words import canonical

# Those in the Latin script that spaCy has stop words for. Other scripts need no list.
_LANGUAGES = """af az ca cs da de es et eu fi fr ga hr hu id is it la lt lv nb nl pl pt ro
    sk sl sq sv tl tr vi"""
_ALSO_ENGLISH = 20e-6  # a word that is this share of the English text tells little


def stop_words(english: Iterable[str]) -> dict[str, int]:
    """For each such word, how far it speaks for English, given the words of an English text."""
    counts = Counter(word for word in english if word.islower())
    common = counts.total() * _ALSO_ENGLISH
    found = {
        canonical(word)
        for language in _LANGUAGES.split()
        for word in importlib.import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS
        if word.isalpha()
    }
    ours = importlib.import_module("spacy.lang.en.stop_words").STOP_WORDS
    return {
        word: 2 if word in ours else 0 if counts[word] > common else -10 for word in sorted(found)
    }
