"""TAC's knowledge bases: the reference KB of 2009 on, and Freebase's triples."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO
from xml.etree.ElementTree import Element

from ielm_fast.entities.names import acronym
from ielm_fast.io.readers import dumps
from ielm_fast.kb.rows import BATCH_RECORDS, QUALIFIER, Batch, Rows, line_blocks, rows_of_lines
from ielm_fast.kb.store import ALIAS, ANCHOR, INFOBOX, TITLE
from ielm_fast.text.sentences import encodable

_KINDS = {"PER": "PER", "ORG": "ORG", "GPE": "LOC"}
_TEXT = 1500  # characters of an entity's article
_NAME_FIELDS = frozenset(
    "name fullname full_name birth_name birthname alias nickname abbreviation".split()
)
_TRIPLE = re.compile(r'(\S+)\s+(\S+)\s+(?:"(.*)"(?:@([\w-]+)|\^\^\S+)?|(\S+?))\s*\.?\s*')
# The dump opens with triples about its own schema, whose subjects are no entities.
_FREEBASE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:[#@].*\s+)*+"
    rb"(?:<https?://rdf\.(?:freebase|basekb)\.com/\S+|(?:<\S+/|<?\w+:|<)?m\.\w+>?)[ \t]+\S+[ \t]"
)
_FREEBASE_KINDS = {
    "people.person": "PER",
    "organization.organization": "ORG",
    "location.location": "LOC",
}


def is_reference_kb(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<knowledge_base" in start


def reference_kb(stream: IO[bytes]) -> Iterator[Batch]:
    rows = Rows()
    for entity in dumps.elements(stream, "knowledge_base", "entity", "TAC knowledge base"):
        if (id_ := entity.get("id")) and (name := entity.get("name")):
            _add_node(id_, name, entity, rows)
        else:
            rows.broken.append(f"an entity lacks its id or its name: {entity.attrib}")
        rows.records += 1
        if rows.records == BATCH_RECORDS:
            yield rows
            rows = Rows()
    yield rows


def _add_node(id_: str, name: str, entity: Element, rows: Rows) -> None:
    short, kind = QUALIFIER.sub("", name), _KINDS.get(entity.get("type", ""))
    aliases = [short, *([acronym(short)] if kind != "PER" and len(acronym(short)) > 2 else [])]
    rows.add_item(id_, {"en": name}, aliases, entity.findtext("wiki_text", "")[:_TEXT], kind)
    for fact in entity.iter("fact"):
        field, value = fact.get("name", "").lower(), " ".join("".join(fact.itertext()).split())
        if not value:
            continue
        rows.add_claim(id_, INFOBOX + field, value)
        if field in _NAME_FIELDS:
            rows.add_name(id_, value, 0, ALIAS)
        for link in fact.iter("link"):
            if target := link.get("entity_id"):
                rows.add_claim(id_, INFOBOX + field, target)
                rows.add_name(target, link.text or "", 1, ANCHOR)


def is_freebase(start: bytes) -> bool:
    return bool(_FREEBASE.match(start))


def freebase(stream: IO[bytes]) -> Iterator[Batch]:
    """N-Triples or BaseKB's tabbed lines, in any order."""
    for number, block in line_blocks(stream):
        yield partial(rows_of_lines, _add_triple, "a triple", number, block)


def _add_triple(line: bytes, rows: Rows) -> None:
    if line.startswith((b"#", b"@")):  # a comment, or a prefix
        return
    if not (triple := _TRIPLE.fullmatch(line.decode())):
        raise ValueError("it has no three parts")
    id_, predicate, target = (
        re.split(r"[/:#]", (part or "").strip("<>"))[-1] for part in triple.group(1, 2, 5)
    )
    language = (triple[4] or "").partition("-")[0]
    if not id_.startswith("m.") or (triple[3] and language not in ("en", "es", "zh")):
        return
    text = encodable(json.loads(f'"{_escapes(triple[3])}"', strict=False)) if triple[3] else ""
    if predicate in ("type.object.name", "label"):
        if language == "en":
            rows.add_item(id_, {language: text}, (), "")
        rows.add_name(id_, text, 0, TITLE)
    elif predicate == "common.topic.alias":
        rows.add_name(id_, text, 0, ALIAS)
    elif predicate == "common.topic.description" or target in _FREEBASE_KINDS:
        rows.add_item(id_, {}, (), text[:_TEXT], _FREEBASE_KINDS.get(target))
    elif target.startswith("m."):
        rows.add_claim(id_, predicate, target)


def _escapes(literal: str) -> str:
    """Rewrites the two escapes that N-Triples has and JSON lacks."""
    return re.sub(
        r"\\(?:U([0-9A-Fa-f]{8})|(')|.)",
        lambda m: chr(int(m[1], 16)) if m[1] else m[2] or m[0],
        literal,
    )
