"""The output formats, and the extensions that stand for them."""

from pathlib import Path

from ielm_fast.errors import SettingsError

STREAMED = ("jsonl", "carb", "table")
EXPORTED = ("jsonl", "csv", "parquet", "nt", "graphml", "neo4j", "html")
_EXTENSIONS = {
    **{f".{name}": name for name in (*EXPORTED, "carb")},
    ".ndjson": "jsonl",
    ".htm": "html",
    ".tsv": "carb",
    ".txt": "table",
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _EXTENSIONS:
        raise SettingsError(
            f"cannot tell a format from the name {path}: end it in one of "
            f"{', '.join(_EXTENSIONS)}, or give --format"
        )
    return _EXTENSIONS[path.suffix.lower()]
