"""Documents whose names are linked to Wikipedia titles: WNED-Wiki and AIDA."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ielm_fast.datasets import expecting, locate
from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import json_records
from ielm_fast.runtime.files import text_lines


class Linked(NamedTuple):
    id: str
    text: str
    links: list[tuple[int, int, str]]  # start, end and title


def wned(data: Path) -> list[Linked]:
    path = locate(
        data, "wned_wiki", "wned_wiki.jsonl", "https://github.com/kermitt2/entity-fishing"
    )
    with expecting(path):
        return [
            Linked(
                record["id"],
                record["text"],
                [
                    (m["start"], m["end"], m["title"])
                    for m in record["mentions"]
                    if record["text"][m["start"] : m["end"]] == m["mention"]
                ],
            )
            for record in json_records(path)
        ]


def aida(data: Path, split: str) -> list[Linked]:
    """Dev is testa, and test is testb. Names with no entity are left out."""
    path = locate(
        data,
        "aida",
        "AIDA-YAGO2-dataset.tsv",
        "the Max Planck Institute, with a licence for Reuters RCV1",
    )
    documents: list[Linked] = []
    for number, line in enumerate(text_lines(path), 1):
        columns = line.rstrip("\n").split("\t")
        if line.startswith("-DOCSTART-"):
            documents.append(Linked(line.partition("(")[2].rstrip(")\n"), "", []))
        elif not documents:
            raise InputError(f"{path}, line {number}: expected -DOCSTART-")
        else:
            id_, text, links = documents[-1]
            start, end = len(text), len(text) + len(columns[0])
            if len(columns) > 4:
                title = unquote(columns[4].rpartition("/wiki/")[2])
                links.append((links.pop()[0] if columns[1] == "I" and links else start, end, title))
            documents[-1] = Linked(id_, text + (f"{columns[0]} " if columns[0] else "\n"), links)
    return [
        d for d in documents if d.id.split()[0].endswith("testb" if split == "test" else "testa")
    ]
