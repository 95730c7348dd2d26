"""Lists of one's own entities, as rows with named fields."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.readers.fields import Row, folded
from ielm_fast.kb.rows import BATCH_RECORDS, Rows
from ielm_fast.text.sentences import encodable

_TYPES = {
    **dict.fromkeys(["per", "person", "people", "human"], "PER"),
    **dict.fromkeys(["org", "organization", "organisation", "company"], "ORG"),
    **dict.fromkeys(["loc", "gpe", "fac", "location", "place"], "LOC"),
}
_KINDS = {"PER": "PER", "ORG": "ORG", "LOC": "LOC", "city": "LOC", "country": "LOC"}
_FIELDS = ("name", "id", "type", "description", "count")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,.' ][0-9]{3})+")  # a count has no fraction
_NO_COUNT = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_folded = lru_cache(1000)(folded)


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

    def read(self, source: str, table: Iterator[Row]) -> Iterator[Rows]:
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
        if not name:
            raise InputError("it has no name")
        type_ = _TYPES.get(written.lower(), written.lower())
        listed = _Listed(name, type_, 0 if id_ else hash(description), source, line)
        rows.add_item(
            self._given(prefix + id_, listed) if id_ else self._made(listed, written),
            {"en": name},
            map(_text, _aliases(fields.get("aliases") or [])),
            description,
            _KINDS.get(type_),
            _count(uses),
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
    return " ".join(encodable(str(value)).split()) if value else ""


def _aliases(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if re.fullmatch(
        r"""\[(?:['"].*['"])?\]""", text := str(value).strip()
    ):  # as pandas saves a list
        return ["".join(quoted) for quoted in _QUOTED.findall(text)]
    return re.split(r"[|;\n]", text)


def _count(text: str) -> int:
    if text.lower() in _NO_COUNT:
        return 0
    with suppress(ValueError):
        number = float(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
        if number.is_integer() and 0 <= number < 1e9:
            return int(number)
    raise InputError(f"its count must be a whole number of up to nine digits, not {text[:40]!r}")
