"""What the readers give, and the limits that they keep."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ielm_fast.errors import InputError, SettingsError
from ielm_fast.io.readers.formats import FORMATS

MOST_RECORD = 256 << 20  # characters in a line, a row or a page. Plain text files have no limit.
MOST_MARKUP = 32 << 20  # characters of HTML, Markdown or wikitext in one document
MOST_NESTING = 4096  # of HTML elements
MOST_UNCLOSED = 100  # templates that are open at once in a page of wikitext
MOST_ARCHIVES = 4  # one inside the other
MOST_EXPANSION = 1000  # how many times larger a compressed file may become, past its first 64 MB

EMPTY = "it is empty"


@dataclass(frozen=True)
class ReadOptions:
    """Names match in any letter case. Fields `id` and `title` are used unless others are named."""

    text_field: str = "text"
    id_field: str | None = None
    keep_fields: tuple[str, ...] = ()
    input_format: str | None = None  # by default, each file's extension tells
    encoding: str = "utf-8-sig"
    title_field: str | None = None
    whole_page: bool = False  # of a web page, and not only its main content

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError as error:
            raise SettingsError(str(error)) from error
        if self.input_format and self.input_format not in FORMATS:
            raise SettingsError(f"input_format is one of {', '.join(FORMATS)}")

    @property
    def fields(self) -> tuple[str, ...]:
        """All that are read of a row."""
        names = (self.text_field, self.id_field or "id", self.title_field or "title")
        return (*names, *self.keep_fields)


class Prose(NamedTuple):
    text: str
    title: str | None = None
    pages: tuple[int, ...] = ()
    lost: str | None = None  # says what part of the document could not be read


Converter = Callable[[Any], Prose]
"""Strips markup. A run sends it to a worker with its record, so it is a module's function."""


@dataclass
class Record:
    """A document as its file holds it, or a part of a long one."""

    source: str
    line: int | None  # for a format without lines, the record's number
    id: str
    text: str | bytes
    convert: Converter | None = None
    kept: dict[str, str | None] = field(default_factory=dict)
    offset: int = 0
    first_sentence: int = 0
    title: str | None = None
    member: str | None = None  # where it stands in an archive

    def broken(self, cause: str) -> "Broken":
        if self.member:
            return Broken(self.source, None, f"{self.member}: {cause}")
        return Broken(self.source, self.line, cause)


class Broken(NamedTuple):
    """A record, or with no line the rest of a file, that was set aside."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.cause}"


class Unavailable(Broken):
    """The system failed, and not the file's content, so another try may succeed."""


class MissingFieldError(InputError):
    """No record of a file has a field that was asked for."""
