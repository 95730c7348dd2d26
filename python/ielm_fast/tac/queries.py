"""TAC's queries, for entity linking and for slot filling."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.runtime.files import text_lines

_QUERY = re.compile(
    r"""<query\s+id\s*=\s*["']([^"']*)["']\s*>(.*?)</query>""", re.DOTALL | re.IGNORECASE
)
_LITERAL = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_FIELD = re.compile(r"<(\w+)>([^<>]*)</\1>")


class Query(NamedTuple):
    id: str
    name: str
    document: str = ""
    kind: str = ""  # PER, ORG or GPE
    node: str = "NIL"
    ignore: frozenset[str] = frozenset()
    start: int = 0  # of the name in its document, if the query says


def read_queries(path: Path) -> list[Query]:
    text = _LITERAL.sub(lambda found: html.escape(found[1] or ""), "".join(text_lines(path)))
    queries: dict[str, Query] = {}
    for id_, body in _QUERY.findall(text):
        own = {
            name.lower(): " ".join(html.unescape(value).split())
            for name, value in _FIELD.findall(body)
        }
        if id_ in queries or len(id_.split()) != 1 or not own.get("name"):
            raise InputError(
                f"{path}: the query {id_!r} needs a <name>, and an id of its own without spaces"
            )
        queries[id_] = Query(
            id_, own["name"], own.get("docid", ""), own.get("enttype", "").upper(),
            own.get("nodeid") or "NIL", frozenset(own.get("ignore", "").split()),
            int(start) if re.fullmatch("[0-9]{1,18}", start := own.get("beg", "")) else 0,
        )  # fmt: skip
    if not queries or len(queries) != len(re.findall(r"<query\b", text, re.IGNORECASE)):
        raise InputError(
            f'{path} must hold whole <query id="..."> elements, and has {len(queries)} such'
        )
    return list(queries.values())
