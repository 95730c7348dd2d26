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
    "markdown": Format((".md", ".markdown"), "markdown.records"),
    "html": Format((".html", ".htm", ".xhtml"), "webpages.records"),
    "pdf": Format((".pdf",), "pdf.records"),
    "docx": Format((".docx", ".docm", ".dotx"), "word.records"),
    "odt": Format((".odt",), "opendocument.records"),
    "pptx": Format((".pptx", ".pptm"), "slides.records"),
    "epub": Format((".epub",), "epub.records"),
    "eml": Format((".eml",), "mail.eml_records", "rows"),
    "mbox": Format((".mbox", ".mbx"), "mail.mbox_records", "rows"),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), "tables.json_records", "rows"),
    "csv": Format((".csv", ".tsv", ".tab"), "tables.csv_records", "rows"),
    "parquet": Format((".parquet",), "parquet.records", "rows"),
    "warc": Format((".warc",), "warc.records", "rows"),
    "wet": Format((".wet",), "warc.records", "rows"),
    "mediawiki": Format((".xml",), "dumps.records", "rows"),
    "tac": Format((".sgm",), "tac.records", "rows"),
    "zip": Format((".zip",), "archives.zip_records", "files"),
    "tar": Format((".tar", ".tgz", ".tbz2", ".txz", ".tzst"), "archives.tar_records", "files"),
}
_COMPRESSIONS = {
    **dict.fromkeys([".gz", ".tgz"], "gzip"),
    **dict.fromkeys([".bz2", ".tbz2"], "bz2"),
    **dict.fromkeys([".xz", ".txz"], "xz"),
    **dict.fromkeys([".zst", ".zstd", ".tzst"], "zstd"),
}
# Of macOS, of Windows, and of Spark and Dask beside their Parquet.
_HOUSEKEEPING = frozenset(
    "__MACOSX Thumbs.db desktop.ini _SUCCESS _metadata _common_metadata".split()
)
_BY_EXTENSION = {ending: name for name, own in FORMATS.items() for ending in own.extensions}


def compression_of(name: str) -> str | None:
    return _COMPRESSIONS.get(PurePosixPath(name).suffix.lower())


def format_of(name: str, given: str | None = None) -> str | None:
    """By its extension, or as `given`, which for an archive is the format of its members."""
    path = PurePosixPath(name.lower())
    suffix = path.suffix
    if suffix in _COMPRESSIONS and suffix not in _BY_EXTENSION:
        suffix = PurePosixPath(path.stem).suffix
    found = _BY_EXTENSION.get(".xml" if suffix.startswith(".xml-p") else suffix)  # a dump's parts
    return found if found and FORMATS[found].holds == "files" else given or found


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that a system or an office program keeps for itself."""
    return name.startswith((".", "~$")) or name in _HOUSEKEEPING
