"""TAC's knowledge bases: the reference KB of 2009 on, and Freebase's triples."""

import json
import re
from collections.abc import Iterator
from typing import IO

from ielm_fast.entities.names import acronym
from ielm_fast.errors import InputError
from ielm_fast.io.readers import dumps
from ielm_fast.io.readers.records import MOST_RECORD
from ielm_fast.kb.staging import QUALIFIER, Staging
from ielm_fast.kb.store import ALIAS, ANCHOR, INFOBOX, TITLE
from ielm_fast.text.sentences import encodable

_KINDS = {"PER": "PER", "ORG": "ORG", "GPE": "LOC"}
_TEXT = 1500  # characters of an entity's article
_NAME_FIELDS = frozenset(
    "name fullname full_name birth_name birthname alias nickname abbreviation".split()
)
_TRIPLE = re.compile(r'(\S+)\s+(\S+)\s+(?:"(.*)"(?:@([\w-]+)|\^\^\S+)?|(\S+?))\s*\.?\s*')
_FREEBASE_KINDS = {
    "people.person": "PER",
    "organization.organization": "ORG",
    "location.location": "LOC",
}


def reference_kb(stream: IO[bytes], staging: Staging) -> Iterator[None]:
    for entity in dumps.elements(stream, "knowledge_base", "entity", "TAC knowledge base"):
        id_, name = entity.get("id"), entity.get("name")
        if not id_ or not name:
            raise InputError(f"an entity lacks its id or its name: {entity.attrib}")
        short, kind = QUALIFIER.sub("", name), _KINDS.get(entity.get("type", ""))
        aliases = [short, *([acronym(short)] if kind != "PER" and len(acronym(short)) > 2 else [])]
        staging.add_item(id_, {"en": name}, aliases, entity.findtext("wiki_text", "")[:_TEXT], kind)
        for fact in entity.iter("fact"):
            field, value = fact.get("name", "").lower(), " ".join("".join(fact.itertext()).split())
            if not value:
                continue
            staging.add_claim(id_, INFOBOX + field, value)
            if field in _NAME_FIELDS:
                staging.add_name(id_, value, 0, ALIAS)
            for link in fact.iter("link"):
                if target := link.get("entity_id"):
                    staging.add_claim(id_, INFOBOX + field, target)
                    staging.add_name(target, link.text or "", 1, ANCHOR)
        yield


def freebase(stream: IO[bytes], staging: Staging) -> Iterator[None]:
    """N-Triples or BaseKB's tabbed lines, in any order."""
    for number, line in enumerate(iter(lambda: stream.readline(MOST_RECORD), b""), 1):
        if not line.strip():
            continue
        try:
            if not (triple := _TRIPLE.fullmatch(line.decode())):
                raise ValueError("it has no three parts")
            text = (
                encodable(json.loads(f'"{_escapes(triple[3])}"', strict=False)) if triple[3] else ""
            )
        except ValueError as error:
            raise InputError(f"line {number} is not a triple: {error}") from error
        id_, predicate, target = (
            re.split(r"[/:#]", (part or "").strip("<>"))[-1] for part in triple.group(1, 2, 5)
        )
        language = (triple[4] or "").partition("-")[0]
        if not id_.startswith("m.") or (text and language not in ("en", "es", "zh")):
            continue
        if predicate in ("type.object.name", "label"):
            if language == "en":
                staging.add_item(id_, {language: text}, (), "")
            staging.add_name(id_, text, 0, TITLE)
        elif predicate == "common.topic.alias":
            staging.add_name(id_, text, 0, ALIAS)
        elif predicate == "common.topic.description" or target in _FREEBASE_KINDS:
            staging.add_item(id_, {}, (), text[:_TEXT], _FREEBASE_KINDS.get(target))
        elif target.startswith("m."):
            staging.add_claim(id_, predicate, target)
        yield


def _escapes(literal: str) -> str:
    """Rewrites the two escapes that N-Triples has and JSON lacks."""
    return re.sub(
        r"\\(?:U([0-9A-Fa-f]{8})|(')|.)",
        lambda m: chr(int(m[1], 16)) if m[1] else m[2] or m[0],
        literal,
    )
