"""What the reader of a format is given."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TextIO

from ielm_fast.io.readers.decoding import text_of
from ielm_fast.io.readers.records import Converter, ReadOptions, Record
from ielm_fast.io.readers.streams import Stored
from ielm_fast.records import Span

Splitter = Callable[[str], Iterator[Span]]


@dataclass(frozen=True)
class Input:
    """An open file, decompressed."""

    name: str
    stream: io.BufferedReader
    stored: Stored
    options: ReadOptions
    split: Splitter | None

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
