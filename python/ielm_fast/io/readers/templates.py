"""The words that Wikipedia's common templates stand for.

A template is rendered, or is known to add no words to a sentence, or else leaves a hole.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from ielm_fast.io.readers.inline import HOLE

Renderer = Callable[[list[str], dict[str, str]], str]
"""Takes the unnamed parameters and the named ones. Too few of them raise an IndexError."""

_PARAMETER = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAME = re.compile(r"[^|:]*")
_NAMED = re.compile(r"\s*([\w -]+)=")
_NUMBER = re.compile(r"[-−+]?[\d,.+/]+")
_RANGES = {"-": "to", "–": "to", "to(-)": "to", "and(-)": "and", "x": "by", "×": "by", "+/-": "±"}
_RANGES |= {word: word for word in ("to", "and", "by", "or", "±")}
_UNITS = {"C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft", "acre": "acres"}
_UNITS |= {f"{unit}{power}": f"{unit}^{power}" for unit in ("m", "km", "cm") for power in "23"}
_MONTHS = """January February March April May June July August September October November
    December""".split()
_MULTIPLES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}
# Citations, notes to editors, pronunciations, icons and boxes.
_SILENT = re.compile(
    r"(?:v?cite|citation|sfn|efn|refn|harv[a-z]*p\b|harv$|ipa|respell|pronunc|audio|infobox|use )"
    r"|(?:flagicon|flagdeco|anchor|short desc|defaultsort|displaytitle|coord|pp-|#tag|ref\b|note\b)"
    r"|(?:rp?|cn|fact|clarify|when|who|whom|which|where|why|how|vague|dubious|nb|dead link|full"
    r"|main|see also|further|about|for|clear|-|toc.*|webarchive|wayback|isbn|issn|oclc|doi|in lang"
    r"|(?:by|according to) whom|failed verification|(?:better|unreliable|verify) source.*|update.*"
    r"|.*[ -](?:needed|inline|icon|fn|stub|required)|.*box|inflation/fn|legend)$"
)


def render(template: str) -> str:
    """`template` is what stands between the braces, with the templates inside it rendered."""
    name = _NAME.match(template)[0]  # type: ignore[index]
    renderer = _renderer(name[:100])
    if renderer is _nothing:
        return ""
    if renderer is None:
        # Spread over lines it is a box, and with only a date it is a note to editors.
        boxed = "\n|" in template or "\n |" in template
        return "" if boxed or template.startswith(("|date=", "|reason="), len(name)) else HOLE
    unnamed, named = [], {}
    for parameter in _PARAMETER.findall(f"|{template[len(name) + 1 :]}"):
        if (key := _NAMED.match(parameter)) and not key[1].isdecimal():
            named[key[1].strip()] = parameter[key.end() :].strip()
        else:
            unnamed.append(parameter[key.end() if key else 0 :].strip())
    try:
        return renderer(unnamed if unnamed != [""] else [], named)
    except (LookupError, ValueError):
        return HOLE


@lru_cache(4096)
def _renderer(name: str) -> Renderer | None:
    name = name.strip().replace("_", " ").lower()
    if name.startswith("lang-"):
        return _RENDERERS["nowrap"]
    return _RENDERERS.get(name) or (_nothing if _SILENT.match(name) else None)


def _nothing(unnamed: list[str], named: dict[str, str]) -> str:
    return ""


def _form(pattern: str) -> Renderer:
    return lambda unnamed, _: pattern.format(*unnamed)


def _link(unnamed: list[str], _: dict[str, str]) -> str:
    return (unnamed[1:2] or unnamed)[0] or unnamed[0]


def _convert(unnamed: list[str], named: dict[str, str]) -> str:
    """The measure as it was given, without its conversion."""
    words, rest = [unnamed[0]], unnamed[1:20]
    while rest[0] in _RANGES:
        words, rest = [*words, _RANGES[rest[0]], rest[1]], rest[2:]
    words.append(_unit(rest[0]))
    while len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and not _NUMBER.fullmatch(rest[2]):
        words, rest = [*words, rest[1], _unit(rest[2])], rest[2:]  # 6 ft 4 in
    return " ".join(words)


def _unit(code: str) -> str:
    if multiple := next((prefix for prefix in _MULTIPLES if code.startswith(prefix)), None):
        return f"{_MULTIPLES[multiple]} {_unit(code.removeprefix(multiple))}"
    return _UNITS.get(code, code)


def _value(unnamed: list[str], named: dict[str, str]) -> str:
    error = f" ± {unnamed[1]}" if len(unnamed) == 2 and _NUMBER.fullmatch(unnamed[1]) else ""
    power = f"×10^{named['e']}" if "e" in named else ""
    unit, per = named.get("u") or named.get("ul", ""), named.get("up") or named.get("upl")
    return f"{unnamed[0]}{error}{power} {unit}{f'/{per}' if per else ''}".strip()


def _date(unnamed: list[str], _: dict[str, str]) -> str:
    year, month, day = [*unnamed, "", ""][:3]
    if month.isdecimal():
        month = _MONTHS[int(month) - 1]
    return " ".join(filter(None, [day.lstrip("0"), month, year])) or HOLE


def _as_of(unnamed: list[str], named: dict[str, str]) -> str:
    words = "" if named.get("bare") else "Since " if named.get("since") else "As of "
    return named.get("alt") or (words.lower() if named.get("lc") else words) + _date(unnamed, named)


def _fraction(unnamed: list[str], _: dict[str, str]) -> str:
    *whole, above, below = unnamed if len(unnamed) > 1 else ["1", *unnamed]
    return " ".join([*whole, f"{above}/{below}"])


def _number(unnamed: list[str], _: dict[str, str]) -> str:
    return f"{int(unnamed[0]):,}" if unnamed[0].isdecimal() else unnamed[0]


def _quotation(unnamed: list[str], named: dict[str, str]) -> str:
    return f"\n\n{named.get('text') or named.get('quote') or unnamed[0]}\n\n"


def _prefixed(prefix: str) -> Renderer:
    return lambda unnamed, _: (prefix + "".join(unnamed[:1])).strip()


_BY_NAMES: list[tuple[str, Renderer]] = [
    (
        "nowrap,nobr,nobreak,small,smaller,big,larger,midsize,nobold,noitalic,em,strong,sc,sub,"
        "smallcaps,small caps,abbr,tooltip,vanchor,visible anchor,math,mvar,var,code,mono,kbd,"
        "keypress,key press,flag,flagu,flagcountry,nastaliq,not a typo,as written,proper name,"
        "gloss,vr,angbr,railgauge,track gauge,format price,formatprice,lc,uc,ucfirst,lcfirst",
        _form("{0}"),
    ),
    ("lang,langx,rtl-lang,script,native name,wikt-lang,color,font color", _form("{1}")),
    ("transl,transliteration,resize,sort", lambda unnamed, _: unnamed[-1]),
    ("nihongo,nihongo foot", lambda unnamed, _: unnamed[0] or unnamed[2]),
    ("nihongo3", _form("{2}")),
    ("ill,interlanguage link,illm", lambda unnamed, named: named.get("lt") or unnamed[0]),
    ("w,wp,wikt,wikipedia", _link),
    ("sortname", _form("{0} {1}")),
    ("ship", _form("{0} {1}")),
    ("sclass,sclass2", _form("{0}-class {1}")),
    ("chem,chem2,linktext,sic", lambda unnamed, _: "".join(unnamed)),
    ("convert,cvt", _convert),
    ("val", _value),
    ("e,x10^", _form("×10^{0}")),
    ("10^", _form("10^{0}")),
    ("sup", _form("<sup>{0}</sup>")),
    ("frac,sfrac,fraction", _fraction),
    ("formatnum,nts", _number),
    (
        "birth date,death date,birth date and age,death date and age,start date,end date,dts,dob,"
        "start date and age,film date,bda",
        _date,
    ),
    ("date,birth-date,death-date,birth year,death year,birth year and age", _form("{0}")),
    ("oldstyledate", _form("{0} {1}")),
    ("as of,asof", _as_of),
    ("circa,c.", _prefixed("c. ")),
    ("floruit,fl.", _prefixed("fl. ")),
    ("quote,blockquote,cquote,quotation", _quotation),
    ("nbsp,spaces,space,thinsp,sp", _form(" ")),
    ("snd,snds,spnd,spaced ndash,spaced en dash,sndash", _form(" – ")),
    ("ndash,en dash,--", _form("–")),
    ("mdash,mdashb,em dash", _form("—")),
    ("nbh,nbhyph,hyphen", _form("-")),
    ("·,dot,•,bull,break,br,pb", _form("<br>")),
    ("',`", _form("&#39;")),
    ("'s", _form("&#39;s")),
    ('-","\'",\' "', _form('"')),
    ("=", _form("&#61;")),
    ("!", _form("|")),
    ("co2", _form("CO2")),
    ("us$,usd", _prefixed("US$")),
    ("a$,aud", _prefixed("A$")),
    ("ca$,cad", _prefixed("CA$")),
    ("gbp,£", _prefixed("£")),
    ("eur,euro,€", _prefixed("€")),
    ("jpy,yen,¥", _prefixed("¥")),
    ("inr,inrconvert", lambda unnamed, _: HOLE if unnamed[1:] else "₹" + "".join(unnamed)),
    *(
        (ship, _prefixed(f"{ship.upper()} "))
        for ship in "hms uss ss ms mv rms sms hmas hmcs".split()
    ),
]
_RENDERERS = {name: renderer for names, renderer in _BY_NAMES for name in names.split(",")}
