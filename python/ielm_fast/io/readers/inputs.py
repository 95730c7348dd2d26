"""What the reader of a format is given."""

import errno
import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any, TextIO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, text_of
from ielm_fast.io.readers.formats import FORMATS, format_of
from ielm_fast.io.readers.records import (
    MOST_RECORD,
    Broken,
    Converter,
    ReadOptions,
    Record,
    Unavailable,
)
from ielm_fast.io.readers.streams import Stored, Unpacked
from ielm_fast.text.sentences import Splitter

UNSUPPORTED = "its extension is not a supported one: convert it, or give --input-format"

_BUFFER = 1 << 16
# TAC's documents come with any extension, or none.
_TAC = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<doc[\s>]", re.IGNORECASE)
# A download or a mirrored page often has no extension.
_SIGNATURES = {
    "pdf": re.compile(rb"%PDF-"),
    "html": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html\b", re.I),
}


@dataclass(frozen=True)
class Input:
    """An open file, decompressed."""

    name: str
    stream: io.BufferedReader
    stored: Stored
    options: ReadOptions
    split: Splitter | None
    depth: int = 0  # of archives around it

    @classmethod
    def of(cls, name: str, stored: Stored, options: ReadOptions, split: Splitter | None) -> "Input":
        stream = io.BufferedReader(stored.decompressed(stored, name), _BUFFER)
        return cls(name, stream, stored, options, split)

    def member(self, name: str, content: Any) -> "Input":
        """A file inside this one."""
        plain = self.stored.decompressed(Unpacked(content, self.stored), name)
        stream, options = io.BufferedReader(plain, _BUFFER), self.options
        if options.input_format and FORMATS[options.input_format].holds == "files":
            options = replace(options, input_format=None)
        return Input(
            f"{self.name}/{name}", stream, self.stored, options, self.split, self.depth + 1
        )

    def records(self) -> Iterator[Record | Broken]:
        given = self.options.input_format
        kind = format_of(self.name, given)
        if kind is None:
            raise InputError(UNSUPPORTED)
        if kind in ("text", "mediawiki") and not given and _TAC.match(self.stream.peek()):
            kind = "tac"
        elif kind == "text" and not given and not PurePosixPath(self.name).suffix:
            start = self.stream.peek()
            kind = next((own for own, sign in _SIGNATURES.items() if sign.match(start)), kind)
        return FORMATS[kind].load()(self)

    def content(self) -> bytes:
        """All of a file that is one document."""
        content = bytearray()
        while chunk := self.stream.read(1 << 20):
            content += chunk
            if len(content) > MOST_RECORD:
                raise InputError(f"it is over the limit of {MOST_RECORD >> 20} MB")
        return bytes(content)

    def text(self) -> TextIO:
        return text_of(self.stream, self.options.encoding)

    def record(self, text: str | bytes, convert: Converter | None = None) -> Record:
        """The record of a file that is one document."""
        kept = dict.fromkeys(self.options.keep_fields)
        return Record(self.name, None, self.name, text, convert, kept)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The stream, or else a copy of it in a temporary file that has no name."""
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            yield copy


def fault_of(name: str, error: Exception) -> Broken:
    if isinstance(error, UnicodeError):
        return Broken(name, None, NOT_DECODED)
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        return Unavailable(name, None, error.strerror or str(error))
    return Broken(name, None, str(error))
