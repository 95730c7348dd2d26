"""What a page's CSS says about the meaning of its text: which is struck out, and which raised."""

import re
from dataclasses import dataclass

STRUCK = re.compile(r"line-through", re.IGNORECASE)
SUPER = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)

_RULE = re.compile(r"(?:^|(?<=[{}]))([^{}]*)\{([^{}]*)\}")
_CLASS = re.compile(r"\s*\w*\.([\w-]+)\s*")
# Word processors and converters of books lift smaller type by a length.
_LIFTED = re.compile(r"(?:vertical-align\s*:\s*|(?<![\w-])top\s*:\s*-)(?:0?\.[2-9]\d*em|[2-9]\d%)")


@dataclass(frozen=True)
class Classes:
    """What a class merely hides, a click may show, so those are not among them."""

    struck: frozenset[str] = frozenset()
    raised: frozenset[str] = frozenset()

    def __or__(self, other: "Classes") -> "Classes":
        return Classes(self.struck | other.struck, self.raised | other.raised)


def classes_of(css: str) -> Classes:
    struck: set[str] = set()
    raised: set[str] = set()
    for selectors, body in _RULE.findall(css):
        names = (found[1] for own in selectors.split(",") if (found := _CLASS.fullmatch(own)))
        if "line-through" in body:
            struck.update(names)
        elif ("super" in body and SUPER.search(body)) or (
            "font-size" in body and _LIFTED.search(body)
        ):
            raised.update(names)
    return Classes(frozenset(struck), frozenset(raised))
