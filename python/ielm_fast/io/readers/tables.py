"""Rows with named fields: JSON, CSV and TSV."""

import csv
import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, lines_of, undecoded
from ielm_fast.io.readers.fields import Row, folded, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_RECORD, Broken, MissingFieldError, Record

_HEADER_WITHIN = 30  # lines
# Numbers stay as written, so that the id 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str)


def json_records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, json_rows(file.text()))


def csv_records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, csv_rows(file.text(), file.options.text_field))


def json_rows(file: TextIO) -> Iterator[Row]:
    for number, line in enumerate(lines_of(file), 1):
        line = line.strip().removeprefix("\ufeff")  # files joined by cat keep their marks
        if not line:
            continue
        if undecoded(line):
            if number == 1 and "\x00" in line:
                raise InputError(NOT_DECODED)
            yield number, NOT_DECODED
            continue
        if number == 1 and (line == "{" or line[0] == "["):
            raise InputError("it is one JSON document, but JSONL needs one object on each line")
        try:
            row = _JSON.decode(line)
        except RecursionError:
            row = "its JSON is nested too deeply"
        except ValueError as error:
            row = f"it is not JSON: {error.args[0].rpartition(': line')[0]}"
        else:
            row = row if isinstance(row, dict) else "it is not a JSON object"
        yield number, row


def csv_rows(file: TextIO, needed: str) -> Iterator[Row]:
    """The header is the first line that has the field `needed`, under any of the separators."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_RECORD))
    lines = lines_of(file)
    head = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for line in head):
        return
    skipped, separator, names = _header(head, needed)
    reader = csv.reader(chain(head[skipped:], lines), delimiter=separator, strict=True)
    while True:
        number = skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, f"its quotes are broken, up to line {skipped + reader.line_num}: {error}"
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


def _header(head: list[str], needed: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(head, 1):
        readings = {
            s: next(csv.reader([line], delimiter=s, skipinitialspace=True), []) for s in ",;\t"
        }
        for separator, names in sorted(readings.items(), key=lambda item: -len(item[1])):
            matches = [folded(name) for name in names].count(folded(needed))
            if matches > 1:
                raise InputError(f"its header has {matches} columns named {needed!r}")
            if matches:
                return number, separator, names
    first = next(line for line in head if line.strip()).strip()
    if undecoded(first):
        raise InputError(NOT_DECODED)
    raise MissingFieldError(f"it has no column named {needed!r}; it starts with {first[:100]!r}")
