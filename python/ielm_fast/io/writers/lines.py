"""The formats that have a line for each result, written as the results come."""

import re
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

from ielm_fast.io import rows
from ielm_fast.scoring.tuples import Extraction

if TYPE_CHECKING:
    from ielm_fast.runtime.pipeline import Piece

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")  # a terminal would act on these


def jsonl(pieces: Iterable["Piece"], file: IO[bytes]) -> None:
    for piece in pieces:
        file.write(rows.json_lines(piece.rows, piece.document.kept))


def carb(pieces: Iterable["Piece"], file: IO[bytes]) -> None:
    for piece in pieces:
        file.write("".join(Extraction.of(triple).line() for triple in piece.rows).encode())


def table(pieces: Iterable["Piece"], file: IO[bytes]) -> None:
    file.write(_table_row("subject", "relation", "object", "conf.", "").encode())
    for piece in pieces:
        file.write("".join(_table_row(*row.cells()) for row in piece.rows).encode())


def _table_row(*cells: str) -> str:
    subject, relation, object_, confidence, notes = (_CONTROL.sub(" ", cell) for cell in cells)
    return f"{confidence:5}  {subject:24}  {relation:20}  {object_:24}  {notes}".rstrip() + "\n"
