"""TAC KBP's queries and source documents. Neither is reliably well-formed XML."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.files import text_lines

_QUERY = re.compile(r'<query\s+id="([^"]+)".*?<name>(.*?)</name>', re.DOTALL)
_ID = re.compile(r'<doc\s+id="([^"]+)"|<docid>\s*(\S+)\s*</docid>', re.IGNORECASE)
_EDGE = re.compile(r"(<doc[\s>])|</doc>", re.IGNORECASE)
_NOT_PROSE = re.compile(
    r"<(docid|doctype|datetime|date_time|source|poster|postdate)\b[^<>]*>[^<>]*|<[^<>]*>",
    re.IGNORECASE,
)
_INLINE = re.compile(r"</?(?:a|img|b|i)\b", re.IGNORECASE)


def queries(path: Path) -> dict[str, str]:
    """Each query's name, by its id."""
    found = {
        id_: html.unescape(name.strip()) for id_, name in _QUERY.findall("".join(text_lines(path)))
    }
    if not found:
        raise InputError(f'{path} has no <query id="..."> with a <name>')
    return found


def documents(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each document's id and source, from its `<DOC` on, which is where offsets start."""
    parts: list[str] | None = None
    for line in lines:
        done = 0
        for edge in _EDGE.finditer(line):
            if edge[1]:
                parts, done = [], edge.start()
            elif parts is not None:
                source, parts = "".join([*parts, line[done : edge.end()]]), None
                if found := _ID.search(source):
                    yield found[1] or found[2], source
        if parts is not None:
            parts.append(line[done:])


def prose(source: str) -> str:
    """Blanks out the tags and keeps every offset. A tag that is not inline ends a paragraph."""
    return _NOT_PROSE.sub(
        lambda tag: ("" if _INLINE.match(tag[0]) else "\u2029").ljust(len(tag[0])), source
    )
