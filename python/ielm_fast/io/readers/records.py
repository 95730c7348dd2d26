"""What the readers give, and the limits that they keep."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ielm_fast.errors import InputError, SettingsError

MOST_RECORD = 256 << 20  # characters in a line, a row or a page. Plain text files have no limit.
MOST_MARKUP = 32 << 20  # characters of HTML, Markdown or wikitext in one document
MOST_NESTING = 4096  # of HTML elements
MOST_UNCLOSED = 1000  # brackets and tags in a page of wikitext
MOST_EXPANSION = 1000  # how many times larger a compressed file may become, past its first 64 MB

InputFormat = Literal[
    "text", "markdown", "html", "jsonl", "csv", "parquet", "wet", "mediawiki", "tac"
]
Markup = Literal["markdown", "html", "wikitext", "tac"]


@dataclass(frozen=True)
class ReadOptions:
    """Names match in any letter case. Fields `id` and `title` are used unless others are named."""

    text_field: str = "text"
    id_field: str | None = None
    keep_fields: tuple[str, ...] = ()
    input_format: InputFormat | None = None  # by default, each file's extension tells
    encoding: str = "utf-8-sig"
    title_field: str | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError as error:
            raise SettingsError(str(error)) from error


@dataclass
class Record:
    """A document as its file holds it, or a part of a long one."""

    source: str
    line: int  # for a format without lines, the record's number
    id: str
    text: str
    markup: Markup | None = None
    kept: dict[str, str | None] = field(default_factory=dict)
    offset: int = 0
    first_sentence: int = 0
    title: str | None = None
    pages: tuple[int, ...] = ()


class Broken(NamedTuple):
    """A record, or with no line the rest of a file, that was set aside."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.cause}"


class MissingFieldError(InputError):
    """No record of a file has a field that was asked for."""
