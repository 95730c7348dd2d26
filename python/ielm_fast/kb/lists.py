"""Lists of one's own entities, as rows with named fields."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.readers import tables
from ielm_fast.kb.rows import BATCH_RECORDS, Rows
from ielm_fast.text.sentences import encodable

_TYPES = {
    **dict.fromkeys(["per", "person", "people", "human"], "PER"),
    **dict.fromkeys(["org", "organization", "organisation", "company"], "ORG"),
    **dict.fromkeys(["loc", "gpe", "fac", "location", "place"], "LOC"),
}
_KINDS = {"PER": "PER", "ORG": "ORG", "LOC": "LOC", "city": "LOC", "country": "LOC"}
_FIELDS = ("name", "id", "type", "description", "count")
_COUNT = re.compile(r"([0-9]{1,9}|[0-9]{1,3}(?:[,' \xa0\u202f][0-9]{3}){1,2})(?:[.,]00?)?")
_folded = lru_cache(1000)(tables.folded)


class _Listed(NamedTuple):
    name: str
    type: str
    description: int  # its hash, or 0 if it has none or needs none to be told apart
    source: str
    line: int

    def agrees(self, other: "_Listed") -> bool:
        """A blank agrees with anything."""
        pairs = zip(self[:3], other[:3], strict=True)
        return all(mine == theirs or not mine or not theirs for mine, theirs in pairs)

    def __str__(self) -> str:
        return f"{self.name} ({self.type})" if self.type else self.name


class Lists:
    """Reads all the lists of one build, and never gives two things one id."""

    def __init__(self, prefix_ids: bool = False) -> None:
        self._prefix_ids = prefix_ids
        self._by_id: dict[str, _Listed] = {}
        self._namesakes: dict[_Listed, str] = {}  # the ids of later rows that share a name
        self._numbers: dict[str, Iterator[int]] = {}

    def read(self, source: str, table: Iterator[tables.Row]) -> Iterator[Rows]:
        """Fields: name, and if wanted id, aliases (a list, or a|b), type, description, count."""
        prefix = re.sub(r"(?:\.\w+){1,2}$", "", source) + ":" if self._prefix_ids else ""
        rows = Rows()
        for line, row in table:
            try:
                if isinstance(row, str):
                    raise InputError(row)
                self._add(row, rows, prefix, source, line)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            rows.records += 1
            if rows.records == BATCH_RECORDS:
                yield rows
                rows = Rows()
        yield rows

    def _add(self, row: Mapping[str, Any], rows: Rows, prefix: str, source: str, line: int) -> None:
        fields = {_folded(name): value for name, value in row.items()}
        name, id_, written, description, uses = map(_text, map(fields.get, _FIELDS))
        if not name or not (number := _COUNT.fullmatch(uses or "0")):
            raise InputError(
                "it needs a name, and a count must be a whole number of up to nine digits"
            )
        type_ = _TYPES.get(written.lower(), written.lower())
        listed = _Listed(name, type_, 0 if id_ else hash(description), source, line)
        aliases = fields.get("aliases") or []
        aliases = aliases if isinstance(aliases, list) else re.split(r"[|;\n]", str(aliases))
        rows.add_item(
            self._given(prefix + id_, listed) if id_ else self._made(listed, written),
            {"en": name},
            map(_text, aliases),
            description,
            _KINDS.get(type_),
            int(re.sub(r"\D", "", number[1])) if uses else 0,
        )

    def _given(self, id_: str, listed: _Listed) -> str:
        if self._takes(id_, listed):
            return id_
        other = self._by_id[id_]
        remedy = "list other names as aliases"
        if other.source != listed.source:
            remedy += ", or give --prefix-ids to keep each list's ids apart"
        raise InputError(
            f"the id {id_} of {listed} is also that of {other} in {other.source}, "
            f"line {other.line}; {remedy}"
        )

    def _made(self, listed: _Listed, written_type: str) -> str:
        """The name, or for a namesake "Paris (person)" and then "Paris (person 2)"."""
        if self._takes(listed.name, listed):
            return listed.name
        key = listed._replace(source="", line=0)
        numbers = self._numbers.setdefault(str(listed), count(1 if written_type else 2))
        while key not in self._namesakes:
            number = next(numbers)
            note = f"{written_type} {number}".strip() if number > 1 else written_type
            id_ = f"{listed.name} ({note})"
            if id_ not in self._by_id:
                self._by_id[id_], self._namesakes[key] = listed, id_
        return self._namesakes[key]

    def _takes(self, id_: str, listed: _Listed) -> bool:
        """Whether the id is free or the same thing's, in which case it is this row's."""
        known = self._by_id.setdefault(id_, listed)
        if known is listed:
            return True
        if known.agrees(listed):
            self._by_id[id_] = known._replace(
                type=known.type or listed.type, description=known.description or listed.description
            )
        return known.agrees(listed)


def _text(value: object) -> str:
    return encodable(str(value)).strip() if value else ""
