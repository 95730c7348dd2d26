"""The default preset's word splitter, as one regular expression."""

import re
import sys
import unicodedata

from ielm_fast.records import Span

_PARTS = {
    "W": r"[^\Wʼ]",
    "END": r"(?![^\Wʼ])",
    "NOT": r"[nN]['’´ʼ`‘′＇][tT](?![^\Wʼ])",
    "CLITIC": r"['’´ʼ](?ai:s|re|ve|ll|d|m)(?![^\Wʼ])",
    "SIGN": r"[-+<>~−–±≤≥≈]",
    "MONEY": "".join(
        c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c) == "Sc"
    ),
}
_PARTS["COMPOUND"] = r"""{W}(?:{W}|[\u0300-\u036f\xad])*+
    (?: (?: [-‐‑&./@⁻] | \\/ | (?<=\d)[,:–](?=\d) | \^[-+−]?+ | (?!{CLITIC})['’´ʼ](?![tT]{END}) )
        {W}(?:{W}|[\u0300-\u036f\xad])*+ )*+""".format(**_PARTS)
_WORD = re.compile(
    r"""(?![\ufeff\u200b])(?:
        {W}+?(?={NOT})
      | (?ai:do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ai|ca
            |wo(?!nt[ ]to(?u:{END})))(?=[nN][tT]{END}(?!-{W}))
      | {W}++(?![^ ]) | {NOT}
      | (?:[^\W\d_ʼ]\.){{2,}} | (?:[A-Z]{W}{{0,4}}|etc|vs?|al)\.(?=\s*(?:{W}|[,;(&]))
      | [A-Z][A-Z\d]{{0,3}}(?>\+\+|[-+\#−])(?!{W}|-)
      | {COMPOUND} | {CLITIC}
      | (?<![^\s\ufeff\u200b{MONEY}(\[{{=:"“])
        (?>[<>]= | (?P<first>{SIGN})(?:(?!(?P=first)){SIGN})? | (?=\.))
        (?: \.?(?=\d){COMPOUND} | [{MONEY}](?=\.?\d) )
      | `` | '' | --+ | \.\.+ | [<>]= | -[LR][RSC]B- | \S[\ufe0f\u200d]*
    )""".format(**_PARTS),
    re.VERBOSE,
)
_SPACED = re.compile(r"(?![\ufeff\u200b])\S+")


def word_spans(sentence: str, pretokenized: bool) -> list[Span]:
    return [word.span() for word in (_SPACED if pretokenized else _WORD).finditer(sentence)]
