"""The folder of a built data set: its documents, its gold, and its statistics."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import json_file, json_records
from ielm_fast.records import Document
from ielm_fast.runtime.files import write_json

FORMAT = 1
CARD, DOCUMENTS = "dataset.json", "documents.jsonl"


def begin(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CARD).unlink(missing_ok=True)  # it is written last, and marks a whole data set


def finish(folder: Path, name: str, statistics: dict[str, Any]) -> dict[str, Any]:
    write_json(folder / CARD, {"format": FORMAT, "name": name, **statistics}, indent=2)
    return statistics


def card(folder: Path, name: str) -> dict[str, Any]:
    stored = json_file(folder / CARD) if (folder / CARD).is_file() else {}
    if stored.get("name") != name:
        raise InputError(f"{folder} does not hold {name}: make it with ielm kb dataset {name}")
    if stored["format"] != FORMAT:
        raise InputError(
            f"{folder} has data set format {stored['format']}, and this version reads {FORMAT}"
        )
    return dict(stored)


def documents(folder: Path) -> Iterator[Document]:
    return (Document(record["text"], record["id"]) for record in json_records(folder / DOCUMENTS))
