"""The table of input formats. A new format is one module beside this one, and one entry here."""

import importlib
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple


class Format(NamedTuple):
    extensions: tuple[str, ...]
    reader: str  # `module.function`, which takes an `Input` and yields `Record`s and `Broken`s
    holds: Literal["document", "rows", "files"] = "document"

    def load(self) -> Any:
        module, _, function = self.reader.partition(".")
        return getattr(importlib.import_module(f"{__package__}.{module}"), function)


FORMATS = {
    "text": Format((".txt", ".text", ""), "plain.records"),
    "markdown": Format((".md", ".markdown"), "webpages.markdown_records"),
    "html": Format((".html", ".htm", ".xhtml"), "webpages.records"),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), "tables.json_records", "rows"),
    "csv": Format((".csv", ".tsv", ".tab"), "tables.csv_records", "rows"),
    "parquet": Format((".parquet",), "parquet.records", "rows"),
    "wet": Format((".wet",), "warc.records", "rows"),
    "mediawiki": Format((".xml",), "dumps.records", "rows"),
    "tac": Format((".sgm",), "tac.records", "rows"),
}
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".zstd": "zstd"}

_BY_EXTENSION = {ending: name for name, own in FORMATS.items() for ending in own.extensions}


def compression_of(name: str) -> str | None:
    return COMPRESSIONS.get(PurePosixPath(name).suffix.lower())


def format_of(name: str) -> str | None:
    path = PurePosixPath(name.lower())
    suffix = PurePosixPath(path.stem).suffix if compression_of(name) else path.suffix
    return _BY_EXTENSION.get(".xml" if suffix.startswith(".xml-p") else suffix)  # a dump's parts
