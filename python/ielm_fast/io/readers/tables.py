"""Rows with named fields: JSON, CSV and TSV."""

import csv
import io
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, TOO_LONG, lines_of, undecoded
from ielm_fast.io.readers.fields import TOO_DEEP, Number, Row, folded, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_RECORD, Broken, MissingFieldError, Record

_HEADER_WITHIN = 30  # lines
_SEPARATORS = ",;\t|"
_NO_NAME = re.compile(r"\W*\d[\W\d]*|\S*\s.*[.!?]")  # a number, a date or a sentence
_JSON = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=lambda _: None)
_CHUNK = 1 << 16
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_OPENS_DOCUMENT = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")


def json_records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, json_rows(file.text(), file.options.text_field))


def csv_records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, csv_rows(file.text(), file.options.text_field))


def json_rows(file: TextIO, needed: str = "text") -> Iterator[Row]:
    """An object on each line, an array, or one object that is a row or holds the array of them."""
    start = file.read(_CHUNK)
    if "\x00" in start[:4]:
        raise InputError(NOT_DECODED)
    if _OPENS_DOCUMENT.match(start):
        values = _json_document(start, file)
    else:
        start += next(lines_of(file), "")
        values = _json_lines(chain(io.StringIO(start, newline=""), lines_of(file)))
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(only := first[0][1], dict) and not _has(only, needed):
        lists = [v for v in only.values() if isinstance(v, list) and v and _has(v[0], needed)]
        if len(lists) == 1:
            first = [(number, _row(value)) for number, value in enumerate(lists[0], 1)]
    yield from chain(first, values)


def _has(value: Any, name: str) -> bool:
    return isinstance(value, dict) and folded(name) in map(folded, value)


def _row(value: Any) -> dict[str, Any] | str:
    if type(value) is str:
        return {"text": value}
    return value if isinstance(value, dict) else "it is not a JSON object"


def _not_json(error: json.JSONDecodeError) -> str:
    return f"it is not JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"


def _json_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        line = line.strip().removeprefix("\ufeff")  # files joined by cat keep their marks
        if not line:
            continue
        try:
            row = NOT_DECODED if undecoded(line) else _row(_JSON.decode(line))
        except RecursionError:
            row = TOO_DEEP
        except json.JSONDecodeError as error:
            row = _not_json(error)
        yield number, row


def _json_document(text: str, file: TextIO) -> Iterator[Row]:
    """Streams values that may span lines, and the items of arrays. On one line they are counted."""
    at, line, number, in_array, more = 0, 1, 0, False, True
    while True:
        start = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        line, at = line + text.count("\n", at, start), start
        if text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        if at == len(text) and not more:
            if in_array:
                raise InputError("it is cut short: its array has no end")
            return
        try:
            value, end = _JSON.raw_decode(text, at)
        except RecursionError as error:
            raise InputError(f"line {line}: {TOO_DEEP}") from error
        except json.JSONDecodeError as error:
            end = len(text)
            if not more or (error.pos < end - 16 and not error.msg.startswith("Unterminated")):
                line += text.count("\n", at, error.pos)
                raise InputError(f"from line {line}, {_not_json(error)}") from error
        if end == len(text) and more:  # the value may go on
            if end - at > MOST_RECORD:
                raise InputError(f"line {line}: {TOO_LONG}")
            following = file.read(max(_CHUNK, end - at))
            text, at, more = text[at:] + following, 0, bool(following)
            continue
        number = max(line, number + 1)
        yield number, NOT_DECODED if undecoded(text[at:end]) else _row(value)
        line, at = line + text.count("\n", at, end), end


class _Lines:
    """Counts the lines that are taken, and shows those to come."""

    def __init__(self, lines: Iterator[str], taken: int) -> None:
        self._lines, self._ahead, self.taken = lines, deque[str](), taken

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else next(self._lines)
        self.taken += 1
        return line

    def peek(self, ahead: int = 0) -> str:
        if ahead >= len(self._ahead):
            self._ahead.extend(islice(self._lines, ahead + 1 - len(self._ahead)))
        return self._ahead[ahead] if ahead < len(self._ahead) else ""


def csv_rows(file: TextIO, needed: str) -> Iterator[Row]:
    """The header is the first line that has the field `needed`, under any of the separators."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_RECORD))
    rest = lines_of(file)
    head = list(islice(rest, _HEADER_WITHIN))
    if not any(line.strip() for line in head):
        return
    skipped, separator, names = _header(head, needed)
    lines = _Lines(chain(head[skipped:], rest), skipped)
    spaced = f"{separator} " in head[skipped - 1] and separator != "\t"
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    while line := lines.peek():
        number = lines.taken + 1
        try:
            if separator == "\t" and '"' in line and _quotes_are_text(lines, len(names)):
                cells = next(lines).rstrip("\r\n").split("\t")
            else:
                cells = next(reader)
        except csv.Error as error:
            yield number, f"its quotes are broken, up to line {lines.taken}: {error}"
            continue
        if len(names) == 1:
            cells = [separator.join(cells)]  # one column needs no separator, and so no quotes
        if not any(cell.strip() for cell in cells):
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            yield number, f"it has {len(cells)} fields, and the header {len(names)}"
        elif any(map(undecoded, cells)):
            yield number, NOT_DECODED
        else:
            yield number, dict(zip(names, cells, strict=False))


def _quotes_are_text(lines: _Lines, width: int) -> bool:
    """Spreadsheets quote the cells of a TSV, and most other programs write quotes as they are."""
    line = lines.peek()
    if line.count("\t") != width - 1:
        return False
    try:
        return len(next(csv.reader([line], delimiter="\t", strict=True))) != width
    except csv.Error as error:
        if "end of data" not in str(error):
            return True
    # A quote stays open. It is a stray one if what follows is a row of its own.
    following = next(filter(str.strip, map(lines.peek, range(1, _HEADER_WITHIN))), None)
    return following is None or following.count("\t") == width - 1


def _header(head: list[str], needed: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(head, 1):
        readings = {separator: _cells(line, separator) for separator in _SEPARATORS}
        for separator, names in sorted(readings.items(), key=lambda item: -len(item[1])):
            matches = [folded(name) for name in names].count(folded(needed))
            if matches and _is_header([_cells(above, separator) for above in head[:number]]):
                if matches > 1:
                    raise InputError(f"its header has {matches} columns named {needed!r}")
                return number, separator, names
    first = next(line for line in head if line.strip()).strip()
    if undecoded(first):
        raise InputError(NOT_DECODED)
    raise MissingFieldError(f"it has no column named {needed!r}; it starts with {first[:100]!r}")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _is_header(rows: list[list[str]]) -> bool:
    """Whether the last row is a header, and not data that happens to hold a column's name."""
    *above, own = ([cell.strip() for cell in row if cell.strip()] for row in rows)
    if max(map(len, above), default=0) <= 1:
        return True
    if any(map(_NO_NAME.fullmatch, own)):
        return False
    rivals = [row for row in above if len(row) >= len(own)]
    return not above[-1] or not rivals or any(map(_NO_NAME.fullmatch, rivals[0]))
