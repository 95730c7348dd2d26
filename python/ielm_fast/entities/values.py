"""Amounts, and dates in ISO 8601 at the precision given. An X is a digit that is left open."""

import calendar
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {"sept": 9} | {
    form: number for number, name in enumerate(_NAMES.split(), 1) for form in (name, name[:3])
}
_ORDINALS = {
    word: number
    for number, word in enumerate(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
        twenty-first twenty-second twenty-third twenty-fourth twenty-fifth twenty-sixth
        twenty-seventh twenty-eighth twenty-ninth thirtieth thirty-first""".split(),
        1,
    )
}
# Words that leave a date as it is. "Before", "about" and "late" would change it.
_PADDING = re.compile(
    r"\b(?:on|in|the|of|year|day|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|mon|tues?|wed|thu|thurs?|fri|sat|sun|a\.?d|c\.?e)\b\.?|,|(?<=[a-z])\.|\.$"
)
_BEFORE_CHRIST = re.compile(r"\s*(?<![a-z])b\.?c\.?(?:e\.?)?$")
_TIME = re.compile(
    r"(?:t|,? (?:at )?)\d\d?:\d\d(?::[\d.]+)? ?(?:[ap]\.?m\.?)? ?(?:[a-z]+|[+-][\d:]+)?$"
)
_DAY, _MONTH, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<m>[a-z]+)", r"(?P<y>\d{3,4})"
_LAYOUTS = [
    re.compile(layout, re.ASCII)
    for layout in (
        rf"(?:(?:{_DAY}\.?[ -]?)?{_MONTH}[ -])?{_YEAR}",
        rf"{_MONTH} {_DAY}(?: {_YEAR})?",
        rf"{_DAY} {_MONTH}",
        rf"{_YEAR} {_MONTH}(?: {_DAY})?",
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<y>\d{4})-(?P<m>\d\d)",
        r"(?P<m>\d\d?)/(?P<y>\d{4})",
        r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
        r"(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/](?P<y>\d{4})",
    )
]
_PLAIN_YEAR = re.compile(r"[0-9]{4}")
_MAY_BE_A_DATE = re.compile(r"(?i)[0-9]|first|second|third|[a-z]th\b")
_EARLY = re.compile(rf"(?:(?:{_DAY} )?{_MONTH} )?(?P<y>\d\d?)", re.ASCII)
_ERA = re.compile(r"\b(?:a\.?d|c\.?e)\b")
_ISO = re.compile(r"(-?[\dX]{4,})(?:-(\d\d))?(?:-(\d\d))?")

_SMALL = dict(
    zip(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety""".split(),
        [*range(20), *range(20, 100, 10)],
        strict=True,
    )
)
_SCALES = {"dozen": 12, "hundred": 100} | {
    word: 1000**power for power, word in enumerate("thousand million billion trillion".split(), 1)
}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_NUMBER_WORD = rf"(?i:{'|'.join([*_SMALL, *_SCALES])})\b"
_AMOUNT = re.compile(
    r"(?i:(?:about|around|approximately|roughly|some|exactly|only|just|an estimated|a) |~ ?)?"
    r"(?P<minus>[-−]|minus )?(?P<currency>[A-Z]{0,3}[$€£¥₹₩₽] ?|[A-Z]{3} )?(?P<inner_minus>[-−])?"
    rf"(?:(?P<digits>(?:[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,9}}|[0-9]{{1,30}})(?:\.[0-9]+)?|\.[0-9]+)"
    rf"|(?={_NUMBER_WORD}))(?P<words>(?:(?:(?<=hundred) and |[ -])?{_NUMBER_WORD}){{0,12}}+)"
    r"(?P<unit>.*)"
)
# What follows makes it a range, a fraction, an ordinal or a bound.
_MORE_NUMBERS = re.compile(
    rf"^[,.:/+]|^(?:st|nd|rd|th|s)\b|(?<![a-z])[0-9]|\b{_NUMBER_WORD}|[½¼¾]"
    r"|\b(?:half|(?:third|quarter|fifth|tenth)s?|or (?:more|less|fewer))\b"
)


def date_of(year: int | None, month: int = 0, day: int = 0) -> str:
    """A month or a day of 0 is not given. As in ISO 8601, the year 0 is 1 BC."""
    digits = "XXXX" if year is None else f"{year:0{4 + (year < 0)}d}"
    return digits + (f"-{month:02d}" + (f"-{day:02d}" if day else "") if month else "")


def years_of(year: int, open_digits: int) -> str:
    """The decade (196X), the century (19XX) or the millennium that holds a year."""
    return date_of(year)[:-open_digits] + "X" * open_digits


@lru_cache(1 << 14)
def iso_date(text: str) -> str | None:
    """1961-05-04, 1961-05, 1961, 196X, 19XX or XXXX-05-04.

    None unless the whole text is one date with one reading: not "Tuesday", "1961-64" or "4/5/1961".
    """
    if _PLAIN_YEAR.fullmatch(text):
        return text
    if not _MAY_BE_A_DATE.search(text):  # as most times of verbs are not: "later", "for years"
        return None
    text, before = _BEFORE_CHRIST.subn("", _TIME.sub("", " ".join(text.lower().split())))
    era = before or _ERA.search(text)
    words = _PADDING.sub(" ", text).replace("-century", " century").split()
    text = " ".join(f"{_ORDINALS[word]}th" if word in _ORDINALS else word for word in words)
    if century := re.fullmatch(r"([1-9][0-9]?)(?:st|nd|rd|th) century", text):
        middle = int(century[1]) * 100 - 50
        return years_of(-middle if before else middle, 2)
    if decade := re.fullmatch(r"([0-9]{2,3}0)['’]?s", text):
        # "The 1800s" is a century more often than a decade, and the century holds both.
        return years_of(int(decade[1]) * (-1 if before else 1), 1 + decade[1].endswith("00"))
    layouts = [_EARLY, *_LAYOUTS] if era else _LAYOUTS
    found = next(filter(None, (layout.fullmatch(text) for layout in layouts)), None)
    return _checked(found.groupdict(), bool(before)) if found else None


def _checked(parts: dict[str, str], before_christ: bool) -> str | None:
    if "one" in parts:
        parts["m"], parts["d"] = sorted((parts["one"], parts["other"]), key=int)
        if int(parts["m"]) < int(parts["d"]) <= 12:
            return None
    year = int(parts["y"]) if parts.get("y") else None
    if year is not None and before_christ:
        year = 1 - year
    if not (name := parts.get("m")):
        return date_of(year)
    month, day = int(name) if name.isdigit() else _MONTHS.get(name, 0), parts.get("d")
    # Any fourth year may be a leap year, since older dates are Julian.
    leap = year is None or year % 4 == 0
    if not 1 <= month <= 12 or not 1 <= int(day or 1) <= calendar.monthrange(2001 - leap, month)[1]:
        return None
    return date_of(year, month, int(day or 0))


def padded_date(date: str) -> str:
    """An ISO date with all three parts, as TAC writes it: 1961-05-XX."""
    found = _ISO.fullmatch(date)
    return "-".join(part or "XX" for part in found.groups()) if found else date


class Amount(NamedTuple):
    value: float
    unit: str  # as written, such as "$", "%" or "square miles"; empty for a bare number


@lru_cache(1 << 14)
def amount(text: str) -> Amount | None:
    """The number and the unit of "$4.5 million", "about 12 km" or "twenty-one ships".

    None unless the text is one amount: not "over 5 mg", "3 to 4 days" or "dozens".
    """
    found = _AMOUNT.fullmatch(" ".join(text.split()))
    if not found or _MORE_NUMBERS.search(found["unit"]):
        return None
    total, group = Decimal(0), Decimal((found["digits"] or "0").replace(",", ""))
    for word in re.findall("[a-z]+", found["words"].lower()):
        if word in _SMALL:
            if group % (10 if _SMALL[word] < 10 else 100):  # "nineteen sixty" is no sum
                return None
            group += _SMALL[word]
        elif word in _SCALES:
            group = (group or Decimal(not found["digits"] and not total)) * _SCALES[word]
            if _SCALES[word] > 100:
                total, group = total + group, Decimal(0)
    unit = found["unit"].strip(" -")
    value = total + group
    if found["currency"] and unit.lower() in _MONEY_SCALES:
        value, unit = value * _MONEY_SCALES[unit.lower()], ""
    unit = " ".join(filter(None, [(found["currency"] or "").strip(), unit]))
    sign = -1 if found["minus"] or found["inner_minus"] else 1
    return Amount(float(sign * value), re.sub(r"(?i)^per ?cent\b", "%", unit))
