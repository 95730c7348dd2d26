"""The formats that have a line for each result, written as the results come."""

import re
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING

from ielm_fast.io.extractions import Extraction

if TYPE_CHECKING:
    from ielm_fast.runtime.results import ResultChunk

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")  # a terminal would act on these


def jsonl(chunks: Iterable["ResultChunk"], file: IO[bytes], _: type, kept: Sequence[str]) -> None:
    for chunk in chunks:
        file.write(chunk.with_kept(kept).json_lines())


def carb(chunks: Iterable["ResultChunk"], file: IO[bytes], *_: object) -> None:
    for chunk in chunks:
        file.write("".join(Extraction.of(triple).line() for triple in chunk.rows).encode())


def table(chunks: Iterable["ResultChunk"], file: IO[bytes], *_: object) -> None:
    file.write(_table_row("subject", "relation", "object", "conf.", "").encode())
    for chunk in chunks:
        file.write("".join(_table_row(*row.cells()) for row in chunk.rows).encode())


def _table_row(*cells: str) -> str:
    subject, relation, object_, confidence, notes = (_CONTROL.sub(" ", cell) for cell in cells)
    return f"{confidence:5}  {subject:24}  {relation:20}  {object_:24}  {notes}".rstrip() + "\n"
