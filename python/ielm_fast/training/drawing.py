"""Draws the sentences to learn from."""

import hashlib
import heapq
import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice

from ielm_fast.scoring.tuples import sentence_key
from ielm_fast.text.sentences import encodable, split_sentences

_WORDS = range(3, 61)  # in a training sentence
_RARE_WORDS = 32  # a rare construction is learned best from a short sentence
# Signs of constructions that an even sample has too few of. Each line is one kind.
_RARE = re.compile(
    "|".join(
        rf"(\b(?:{line})\b)"
        for line in r"""respectively
both \w+(?: \w+){0,3} and
neither|nor
(?:in|at|under|by|on|for) no \w+|^never|^nowhere|^not \w+
fail(?:s|ed)? to|neglected to|forgot to
(?:refus|declin)(?:es?|ed) to|unable to
den(?:y|ies|ied)|disputed|refuted|rejected
no (?:evidence|sign|indication|proof|reason|record|assurance|guarantee|doubt)
(?:almost|nearly) \w+ed
(?:would|could|should|might|must)(?: not)? have
before \w+ing
(?:without|instead of|rather than) \w+ing
subject to|provided that|in the event|as long as|on condition|pending
unless|until
shall
(?:plan|intend|aim|hope)(?:s|ed|ned)? to
(?:agree|promise|decide|threaten|offer|vow)(?:s|d|ed)? to
(?:expected|scheduled|due|set|about|going|likely|unlikely) to
(?:required|obliged|supposed|ordered|advised|allowed|forced) to
manage[sd]? to|succeeded in|went on to
(?:tr(?:y|ies|ied)|attempt(?:s|ed)?|sought|seeks?) to
too \w+ (?:to|for)|enough to
\w+, not \w+
according to
allegedly|reportedly|supposedly|wrongly|falsely|mistakenly|incorrectly
(?:recommend|suggest|propose|demand|insist|urge|request)(?:s|d|ed)? that
whether
Inc|Ltd|LLC|Corp|Jr
each other|one another|together|a total of|combined|jointly
patients|mice|placebo|doses?
\w+ \((?:born|died|c\. )?[^)]*\d{4}
prevent(?:s|ed)?|stopp(?:ed|ing)|avoid(?:s|ed)?|ceased|no longer
accused|suspected|charged with|rumou?red|claim(?:s|ed) to
anyone|any \w+ (?:who|that)|those who|whoever
as well as|but also""".splitlines()
    ),
    re.IGNORECASE,
)


def draw(texts: Iterable[str], held_out: Container[str], count: int, rare: int) -> list[str]:
    """An even sample of the distinct sentences, then up to `rare` more of each rare kind.

    The sentences come shuffled, and memory is bounded.
    """
    found = (
        " ".join(encodable(text[a:b]).split()) for text in texts for a, b in split_sentences(text)
    )
    fit = (s for s in found if s.count(" ") + 1 in _WORDS and sentence_key(s) not in held_out)
    chosen: list[str] = []
    kinds: defaultdict[int | None, set[str]] = defaultdict(set)
    while more := list(islice(fit, max(2 * count, 10_000))):
        chosen = heapq.nsmallest(count, {*chosen, *more}, key=digest)
        for sentence in more:
            if sentence.count(" ") < _RARE_WORDS and (sign := _RARE.search(sentence)):
                kinds[sign.lastindex].add(sentence)
        for kind, own in kinds.items():
            kinds[kind] = set(heapq.nlargest(rare, own, key=digest))
    return chosen + sorted(set().union(*kinds.values()) - set(chosen), key=digest)


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
