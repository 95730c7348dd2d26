"""Which of TAC's three languages a document is in."""

import re

from ielm_fast.records import Document

LANGUAGES = {"eng": "ENG", "spa": "SPA", "cmn": "CMN"}
_CHINESE = re.compile("[\u3400-\u9fff]")
_SPANISH, _ENGLISH = (
    re.compile(r"\b(?:el|la|los|que|de|en|y)\b"),
    re.compile(r"\b(?:the|of|and|is|in|to)\b"),
)


def language_of(document: Document) -> str:
    """By TAC's document id, or else by the text."""
    for language, mark in LANGUAGES.items():
        if re.search(rf"(?:^|[_-]){mark}[_-]", document.id, re.IGNORECASE):
            return language
    sample = document.text[:5000]
    counts = {"eng": _ENGLISH, "spa": _SPANISH, "cmn": _CHINESE}
    return max(counts, key=lambda language: len(counts[language].findall(sample)))
