"""Tells the nouns that stand for people, by their endings and by short lists."""

import re

_ROLE = re.compile(
    r"\b(?:\w{3,}(?:er|or|ist|ian|man|ess|ant|ent|ary|ive|ee)|king|queen|prince|poet|judge|chief"
    r"|head|pope|bishop|priest|coach|captain|general|pilot|nurse|chef|architect|athlete|marshal"
    r"|colonel|admiral|provost|dean|clerk|mayor|actor|ceo|chair|critic|diplomat|attorney|envoy)$",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\b(?:\w*(?:father|mother|son|daughter|brother|sister|parent|child)|wife|husband|uncle|aunt|niece"
    r"|nephew|cousin|friend|partner|lover|mistress|widow|widower|descendant|member|winner|native"
    r"|resident|recipient|supporter|opponent|center|man|woman|girl|boy|lady|mum|mom|dad|victim"
    r"|suspect|official)$",
    re.IGNORECASE,
)


def is_person(phrase: str) -> bool:
    """Whether a phrase's last word may stand for a person."""
    return bool(_ROLE.search(phrase) or _RELATIVE.search(phrase))


def is_title(phrase: str) -> bool:
    """Whether a phrase's last word may be an office or an occupation."""
    return bool(_ROLE.search(phrase)) and not _RELATIVE.search(phrase)
