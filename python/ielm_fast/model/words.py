"""Splits a sentence into the words that the default preset labels."""

import re
import unicodedata
import zlib

from ielm_fast.model.labels import Spelling

# Each match takes the white space before it, so the matches' lengths add up to offsets.
_WORD = re.compile(
    r"""[\s\ufeff\u200b]*+(?:
        \w++(?![^ ])
      | \w+?(?=[nN]['’][tT]\b) | [nN]['’][tT]\b | ['’](?i:s|re|ve|ll|d|m)\b
      | (?:[^\W\d_]\.){2,} | (?:[A-Z]\w{0,4}|etc|vs?|al)\.(?=\s*[\w,;(&])
      | \w[\w\u0300-\u036f\xad]*+
        (?: (?: [-‐‑&./@] | \\/ | (?<=\d)[,:–](?=\d) | ['’](?!(?i:s|re|ve|ll|d|m|t)\b) )
            \w[\w\u0300-\u036f\xad]*+ )*+
      | `` | '' | --+ | \.\.+ | -[LR][RSC]B- | \S[\ufe0f\u200d]*
    )""",
    re.VERBOSE,
)
_SPACED = re.compile(r"[\s\ufeff\u200b]*+\S+")
_LEADING = re.compile(r"[\s\ufeff\u200b]*")

_CANONICAL = {
    **dict.fromkeys(["``", "''", "“", "”", "„", "«", "»"], '"'),
    **dict.fromkeys(["`", "‘"], "'"),
    **dict.fromkeys(["--", "---", "–", "―"], "—"),
    **dict.fromkeys(["-lrb-", "-lsb-", "-lcb-", "[", "{"], "("),
    **dict.fromkeys(["-rrb-", "-rsb-", "-rcb-", "]", "}"], ")"),
    "…": "...",
}
_SPELLINGS = {
    **dict.fromkeys([",", ";", ":", "—", "-", "..."], Spelling.SEPARATOR),
    **dict.fromkeys([".", "!"], Spelling.FULL_STOP),
    **dict.fromkeys(["not", "n't", "never", "cannot"], Spelling.NEGATOR),
    **dict.fromkeys(["and", "or"], Spelling.CONJUNCTION),
    "(": Spelling.OPENING,
    ")": Spelling.CLOSING,
    '"': Spelling.QUOTE,
    "'": Spelling.APOSTROPHE,
    "?": Spelling.QUESTION_MARK,
}


def spaced_words(sentence: str, pretokenized: bool) -> list[str]:
    """The words, each with the white space before it."""
    return (_SPACED if pretokenized else _WORD).findall(sentence)


def bare(spaced: str) -> str:
    """A word without the white space before it."""
    return _LEADING.sub("", spaced, count=1) if not spaced.isascii() else spaced.lstrip()


def canonical(word: str) -> str:
    """Lower case, no accents, and one way to write each quote, dash and bracket."""
    word = word.lower()
    if word in _CANONICAL:
        return _CANONICAL[word]
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word.replace("’", "'"))
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf", "Cs"))


def form_number(form: str) -> int:
    """Stands for a canonical form in arrays."""
    return zlib.crc32(form.encode()) >> 1


def spelling(form: str) -> Spelling:
    """The class of a word in its canonical form. Emoji are separators."""
    if not form or (unicodedata.category(form[0]) == "So" and form[0] >= "\u2600"):
        return Spelling.SEPARATOR
    return _SPELLINGS.get(form, Spelling.CONTENT)
