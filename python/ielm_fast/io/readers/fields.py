"""Makes records of rows with named fields."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.plain import in_parts
from ielm_fast.io.readers.records import Broken, Converter, MissingFieldError, Record
from ielm_fast.text.sentences import encodable

Row = tuple[int, Mapping[str, Any] | str]
"""A line's number, and its fields or else what is wrong with it."""

TOO_DEEP = "its JSON is nested too deeply"

_FIELD_WITHIN = 1000  # records


@dataclass
class Markup:
    """The value of a field that is not yet prose."""

    content: str | bytes
    convert: Converter


class Number(str):
    """A number of JSON as it was written, so that the id 1.10 is not 1.1."""


def folded(name: str) -> str:
    return name.strip().casefold()


def records_of(file: Input, rows: Iterable[Row]) -> Iterator[Record | Broken]:
    options = file.options
    needed = [options.text_field, *filter(None, [options.id_field])]
    held: list[Broken] | None = []  # until a record shows that the fields exist
    lacking = None
    for number, (line, row) in enumerate(rows, 1):
        if isinstance(row, str):
            result: Record | Broken = Broken(file.name, line, row)
        elif not row:
            continue
        else:
            fields = {folded(name): value for name, value in row.items()}
            fields |= {folded(name): row[name] for name in needed if name in row}
            if missing := next((name for name in needed if folded(name) not in fields), None):
                result = Broken(file.name, line, f"it has no field {missing!r}")
                lacking = f"no record has a field {missing!r}; there are {', '.join(row)[:200]}"
            else:
                result = _record(file, line, number, fields)
                yield from held or ()
                held = None
        if isinstance(result, Record):
            yield from in_parts(result, file.split)
        elif held is None or not lacking:
            yield result
        else:
            held.append(result)
            if len(held) >= _FIELD_WITHIN:
                break
    if held:
        raise MissingFieldError(lacking)


def _record(file: Input, line: int, number: int, fields: Mapping[str, Any]) -> Record | Broken:
    options = file.options
    text, convert = fields[folded(options.text_field)], None
    if isinstance(text, Markup):
        convert, text = text.convert, text.content
    elif not isinstance(text, str | None):
        return Broken(file.name, line, f"its field {options.text_field!r} is not text")
    elif isinstance(text, Number):
        text = str(text)
    try:
        name = _as_text(fields.get(folded(options.id_field or "id"))) or f"{file.name}:{number}"
        title = (_as_text(fields.get(folded(options.title_field or "title"))) or "").strip()
        kept = {field: _as_text(fields.get(folded(field))) for field in options.keep_fields}
    except RecursionError:
        return Broken(file.name, line, TOO_DEEP)
    return Record(file.name, line, name, text or "", convert, kept, title=title or None)


def _as_text(value: Any) -> str | None:
    if isinstance(value, Markup):
        value = value.content if isinstance(value.content, str) else None
    if value is None:
        return None
    return encodable(_json(value) if isinstance(value, bool | list | dict) else str(value))


def _json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(str(k))}: {_json(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    return (
        value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False, default=str)
    )
