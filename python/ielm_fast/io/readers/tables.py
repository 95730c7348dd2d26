"""Rows with named fields: JSONL, CSV and TSV, and Parquet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_RECORD, MissingFieldError

Row = tuple[int, Mapping[str, Any] | str]
"""A line's number, and its fields or else what is wrong with it."""

NOT_DECODED = "it is not in the expected encoding: convert it to UTF-8, or give --encoding"

_UNDECODED = re.compile("[\udc80-\udcff]")
_HEADER_WITHIN = 30  # lines
_TOO_LONG = f"it is over the limit of {MOST_RECORD >> 20} million characters"
# Numbers stay as written, so that the id 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str)


def folded(name: str) -> str:
    return name.strip().casefold()


def undecoded(text: str) -> bool:
    """Whether text that was read with `surrogateescape` is not text, or is UTF-16."""
    nuls = text.count("\x00")
    return nuls > max(1, len(text.strip("\x00")) / 4) or (
        not text.isascii() and bool(_UNDECODED.search(text))
    )


def lines_of(file: TextIO) -> Iterator[str]:
    while line := file.readline(MOST_RECORD):
        if len(line) == MOST_RECORD:
            raise InputError(f"a line is too long: {_TOO_LONG}")
        yield line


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


def parquet_rows(path: Path, wanted: Iterable[str]) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            names = {folded(name) for name in wanted}
            columns = [name for name in file.schema_arrow.names if folded(name) in names]
            others = dict.fromkeys(file.schema_arrow.names)
            batches = file.iter_batches(64, columns=columns, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from enumerate((others | row for row in rows), 1)
    except pa.ArrowException as error:
        raise InputError(f"it is not whole Parquet: {error}") from error
