"""Facts as cards of HTML, each above its highlighted sentence. A notebook shows results so."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

_SHOWN = 200
# These would turn the text that follows them around.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Slot(NamedTuple):
    role: str  # subject, relation, object or qualifier
    text: str
    spans: Sequence[tuple[int, int]]  # in the document


class Card(NamedTuple):
    slots: Sequence[Slot]
    caveats: Sequence[str]
    sentence: str
    sentence_start: int
    notes: Sequence[str | None]  # its confidence and where it stands


def style() -> str:
    from importlib.resources import files

    return files(__name__).joinpath("cards.css").read_text("utf-8")


def fragment(cards: Iterable[Card], count: int) -> str:
    """The first of `count` cards."""
    shown = "".join(map(_html, islice(cards, _SHOWN)))
    note = f"<p>and {count - _SHOWN:,} more</p>" if count > _SHOWN else ""
    # A notebook would take what stands between two dollar signs for mathematics.
    return (
        f'<style>{style()}</style><div class="tex2jax_ignore mathjax_ignore">'
        f"{shown or '<p>No triples.</p>'}{note}</div>"
    )


def _html(card: Card) -> str:
    sentence, done = "", 0
    for start, end, role in sorted((*span, s.role) for s in card.slots for span in s.spans):
        start, end = max(start - card.sentence_start, done), end - card.sentence_start
        if start < end:
            sentence += _text(card.sentence[done:start]) + _mark(role, card.sentence[start:end])
            done = end
    fact = " ".join(f"<bdi>{_mark(slot.role, slot.text)}</bdi>" for slot in card.slots)
    caveats = "".join(f' <b class="ielm-caveat">{_text(caveat)}</b>' for caveat in card.caveats)
    notes = " · ".join(f"<bdi>{_text(note)}</bdi>" for note in dict.fromkeys(card.notes) if note)
    return (
        f'<div class="ielm-card"><div>{fact}{caveats}</div>'
        f"<p>{sentence}{_text(card.sentence[done:])}</p><small>{notes}</small></div>"
    )


def _mark(role: str, text: str) -> str:
    return f'<mark class="ielm-{role}" title="{role}">{_text(text)}</mark>'


def _text(text: str) -> str:
    return escape(_DIRECTIONS.sub("", text))
