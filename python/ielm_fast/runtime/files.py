"""Reads text files, and writes files whole or not at all."""

import gzip
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ielm_fast.errors import InputError


def text_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be gzipped."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            yield from file
    except (UnicodeDecodeError, EOFError) as error:
        raise InputError(f"{path} is not whole UTF-8 text: {error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def put_in_place(finished: Path, path: Path) -> None:
    """Moves a finished file to `path`, with the same promise as `replacing`."""
    if (path.is_file() and not path.is_symlink()) or not os.path.lexists(path):
        finished.replace(path)
    else:
        with finished.open("rb") as source, replacing(path) as file:
            shutil.copyfileobj(source, file)


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        file.write(json.dumps(value, indent=indent, ensure_ascii=False).encode() + b"\n")
