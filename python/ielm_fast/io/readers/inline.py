"""What every format has inside a sentence: superscripts, and holes where words cannot be given."""

import re

HOLE = "\ufffc"  # no triple spans one
RAISED, LOWERED = "\x04", "\x05"  # a reader puts these around a superscript

_SUPERSCRIPT = re.compile(f"{RAISED}([^{RAISED}{LOWERED}\n]*){LOWERED}")
_NUMBER = re.compile(r"[-−–+]?\d+(?:[./]\d+)?")
_MARK = re.compile(r"(?:[\d*∗†‡§¶#]|[,;–-] ?(?=\d))+|\[[^\]]{1,30}\]:?|\((?:\d{1,2}|[a-z])\)|[a-z]")
_CHARGE = re.compile(r"\d?[-−+]")
_UNIT = r"[kcmµμnd]?m|ft|yd|mi|[kmµμ]?[gLl]|mol|min|yr|Hz|[A-Za-zα-ω]"
_BASE = re.compile(rf"(?:(?<![^\W\d])(?<!['’])(?:{_UNIT})|\d ?in|(?<![\w.,])\d[\d.,]*(?<=\d))$")
_YEAR = re.compile(r"1\d\d\d|20\d\d")
_PRICE = re.compile(r"[$€£]\d[\d,]*$")

_BRACKETED = re.compile(f"\\(([^()\n{HOLE}]*+{HOLE}[^()\n]*+)\\)")
_HOLES = re.compile(f"{HOLE}[{HOLE} ]*")
_SENTENCE_END = re.compile(r"(?:\n|[a-z\d)]{3}[.!?:][\"'”’)]*) *$")
_HUSK = re.compile(r"\((?:[ ,;]+\)?|\))")


def with_superscripts(text: str) -> str:
    """Writes an exponent as 10^6, joins an ordinal or a charge, and drops a footnote's mark."""
    if RAISED not in text:
        return text
    text = _SUPERSCRIPT.sub(_superscript, text.replace(LOWERED + RAISED, ""))
    return text.replace(RAISED, "").replace(LOWERED, "")


def _superscript(match: re.Match[str]) -> str:
    raised, start, end = match[1].strip(), match.start(), match.end()
    before, after = match.string[max(start - 12, 0) : start], match.string[end : end + 2]
    space = " " * match[1].endswith(" ")
    if after.startswith(("/", "⁄")) and raised.isdecimal() and after[1:].isdecimal():
        return " " * before[-1:].isdecimal() + raised  # a fraction
    if not before or before[-1].isspace():
        isotope = after[:1].isupper() and not after[1:].islower() and after[1:] != " "
        return raised + space if isotope or not _MARK.fullmatch(raised) else space
    if _PRICE.search(before) and len(raised) == 2 and raised.isdecimal():
        return f".{raised}{space}"
    if _CHARGE.fullmatch(raised):
        return raised + space
    base = _BASE.search(before)
    power = _NUMBER.fullmatch(raised) or (len(raised) == 1 and raised.isalpha())
    if base and power and not _YEAR.fullmatch(base[0]):
        return f"^{raised}{space}"
    if _MARK.fullmatch(raised):
        return space
    return "^" * bool(_NUMBER.fullmatch(raised)) + raised + space


def with_holes(text: str) -> str:
    """Keeps the holes that stand inside a sentence. An aside in brackets goes with its hole."""
    if HOLE not in text:
        return text
    return without_husks(_HOLES.sub(_hole, _BRACKETED.sub(_aside, text)))


def without_husks(text: str) -> str:
    """Clears what is left where words were dropped: "Ada ( ; born 1815)", "Oslo ( )"."""
    return _HUSK.sub(_husk, text).replace(" \0", "").replace("\0", "")


def _husk(match: re.Match[str]) -> str:
    if not match[0].endswith(")"):
        return "("
    called = match[0] == "()" and match.string[match.start() - 1 : match.start()].isalnum()
    return "()" if called else "\0"


def _aside(match: re.Match[str]) -> str:
    return "(" + ";".join(part for part in match[1].split(";") if HOLE not in part).rstrip() + ")"


def _hole(match: re.Match[str]) -> str:
    text, start, end = match.string, match.start(), match.end()
    following = text[end : end + 1]
    opens = start == 0 or _SENTENCE_END.search(text, max(start - 8, 0), start)
    space = " " * match[0].endswith(" ")
    if opens and (following in ("", "\n") or following.isupper()):
        return space if start and not text[start - 1].isspace() else ""
    return HOLE + space
