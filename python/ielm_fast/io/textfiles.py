"""Reads the small text files of the tasks and the scorers: columns, and JSON."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.runtime.files import text_lines

# A quote is a word in these files, unless a line's texts all stand in them, as R saves a table.
_QUOTED = r'(?:"(?:[^"\t]|"")*+"|[-+.\deE]*+)'
_ALL_QUOTED = re.compile(rf"{_QUOTED}(?:\t{_QUOTED})++")


def tabbed_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the columns of each line that is not blank."""
    for number, line in enumerate(text_lines(path), 1):
        if '"' in (line := line.strip()) and _ALL_QUOTED.fullmatch(line):
            line = "\t".join(cell.removeprefix('"').removesuffix('"') for cell in line.split("\t"))
            line = line.replace('""', '"').strip()
        if line:
            yield number, line.split("\t")


def spaced_rows(path: Path, most: int) -> Iterator[tuple[int, list[str]]]:
    return (
        (n, line.strip().split(None, most - 1))
        for n, line in enumerate(text_lines(path), 1)
        if line.strip()
    )


def json_records(path: Path) -> Iterator[Any]:
    for number, line in enumerate(text_lines(path), 1):
        if line.strip():
            try:
                yield json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}, line {number}: it is not JSON ({error})") from error


def json_file(path: Path) -> Any:
    text = "".join(text_lines(path))
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
