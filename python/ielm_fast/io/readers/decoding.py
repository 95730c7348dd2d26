"""Bytes to text."""

import io
import re
from collections.abc import Iterator
from typing import TextIO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_RECORD

NOT_DECODED = "it is not in the expected encoding: convert it to UTF-8, or give --encoding"
TOO_LONG = f"it is over the limit of {MOST_RECORD >> 20} million characters"

_UNDECODED = re.compile("[\udc80-\udcff]")


def text_of(stream: io.BufferedReader, encoding: str) -> TextIO:
    """A byte order mark overrules `encoding`.

    Bytes that do not decode are kept as surrogates, so that they spoil only their record.
    """
    from w3lib.encoding import read_bom

    marked, mark = read_bom(stream.peek(4)[:4])
    stream.read(len(mark or b""))
    return io.TextIOWrapper(stream, marked or encoding, "surrogateescape", newline="")


def undecoded(text: str) -> bool:
    """Whether text from `text_of` is not text, or is UTF-16 without a byte order mark."""
    nuls = text.count("\x00")
    return nuls > max(1, len(text.strip("\x00")) / 4) or (
        not text.isascii() and bool(_UNDECODED.search(text))
    )


def decoded(text: str) -> str:
    if undecoded(text):
        raise InputError(NOT_DECODED)
    return text


def lines_of(file: TextIO) -> Iterator[str]:
    while line := file.readline(MOST_RECORD):
        if len(line) == MOST_RECORD:
            raise InputError(f"a line is too long: {TOO_LONG}")
        yield line
