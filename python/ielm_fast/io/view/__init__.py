"""Shows triples as highlighted sentences: in a notebook, or as one page that works offline."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from ielm_fast.errors import InputError
from ielm_fast.records import POINTING, Triple

MOST_TRIPLES = 100_000
_NOTEBOOK_TRIPLES = 200


def fragment(triples: Sequence[Triple]) -> str:
    shown = "".join(map(_card, triples[:_NOTEBOOK_TRIPLES]))
    more = len(triples) - _NOTEBOOK_TRIPLES
    note = f"<p>and {more} more</p>" if more > 0 else "" if triples else "<p>No triples.</p>"
    return f"<style>{_asset('cards.css')}</style><div>{shown}{note}</div>"


def page(triples: Sequence[Triple]) -> str:
    if len(triples) > MOST_TRIPLES:
        raise InputError(
            f"a page holds {MOST_TRIPLES:,} triples at most: raise the least confidence, "
            "or choose another format"
        )
    rows = [
        {
            "html": _card(triple),
            "text": f"{triple} {triple.sentence} {triple.doc_id}".lower(),
            "confidence": triple.confidence,
            "subject": triple.subject_resolved or triple.subject,
            "object": triple.object_resolved or triple.object,
            "relation": triple.relation,
            "caveats": ", ".join(triple.caveats),
            "document": f"{triple.source} {triple.doc_id}",
        }
        for triple in triples
    ]
    data = json.dumps({"pointing": POINTING, "rows": rows}).replace("<", "\\u003c")
    return Template(_asset("page.html")).substitute(
        cards=_asset("cards.css"), script=_asset("page.js"), data=data
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _card(triple: Triple) -> str:
    slots = [
        ("subject", triple.subject, triple.subject_spans),
        ("relation", triple.relation, triple.relation_spans),
        ("object", triple.object, triple.object_spans),
        *(("qualifier", qualifier.text, qualifier.spans) for qualifier in triple.qualifiers),
    ]
    sentence, done = "", 0
    for start, end, role in sorted((*span, role) for role, _, spans in slots for span in spans):
        start, end = max(start - triple.sentence_start, done), end - triple.sentence_start
        sentence += escape(triple.sentence[done:start]) + _mark(role, triple.sentence[start:end])
        done = max(done, end)
    fact = " ".join(_mark(role, text) for role, text, _ in slots)
    caveats = "".join(f' <b class="ielm-caveat">{escape(caveat)}</b>' for caveat in triple.caveats)
    return (
        f'<div class="ielm-card"><div>{fact}{caveats}</div>'
        f"<p>{sentence}{escape(triple.sentence[done:])}</p>"
        f"<small>{triple.confidence:.2f} · {escape(triple.doc_id)}, "
        f"sentence {triple.sentence_index}</small></div>"
    )


def _mark(role: str, text: str) -> str:
    return f'<mark class="ielm-{role}" title="{role}">{escape(text)}</mark>'
