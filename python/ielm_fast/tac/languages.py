"""Which of TAC's three languages a document is in."""

import re

from ielm_fast.model import folder
from ielm_fast.records import Document

LANGUAGES = {"eng": "ENG", "spa": "SPA", "cmn": "CMN"}
_DETECTED = {"english": "eng", "other latin": "spa", "other script": "cmn"}
_SAMPLE = 5000  # characters


def language_of(document: Document) -> str:
    """By TAC's document id, or else by the text."""
    for language, mark in LANGUAGES.items():
        if re.search(rf"(?:^|[_-]){mark}[_-]", document.id, re.IGNORECASE):
            return language
    return _DETECTED[folder.read_lexicon(folder.SHIPPED).language(document.text[:_SAMPLE])]
