"""Finds the input files, tells their formats, and opens them."""

import bz2
import glob
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_EXPANSION, InputFormat

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# What a file that is cut short, or is not what its name says, raises while it is read.
READ_ERRORS = (OSError, EOFError, zlib.error, zstd.ZstdError)
STDIN = "-"
RUN_MARKER = "ielm-run.json"  # a folder with this file is an output, and is never read as input

_FORMATS: dict[str, InputFormat] = {
    **dict.fromkeys([".txt", ".text", ""], "text"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    ".parquet": "parquet",
    ".wet": "wet",
    ".xml": "mediawiki",
    ".sgm": "tac",
}
_COMPRESSED = (".gz", ".bz2", ".zst", ".zstd")
_FREE_EXPANSION = 64 << 20


@dataclass(frozen=True)
class Source:
    name: str  # what results call it
    path: Path | None  # None for standard input

    @property
    def compressed(self) -> bool:
        return self.name.lower().endswith(_COMPRESSED)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path and self.path.is_file() else 0

    @property
    def format(self) -> InputFormat | None:
        name = Path(self.name.lower())
        suffix = Path(name.stem).suffix if self.compressed else name.suffix
        return _FORMATS.get(".xml" if suffix.startswith(".xml-p") else suffix)  # a dump's parts

    @contextmanager
    def open(self) -> Iterator["Counted"]:
        """The file's bytes, decompressed."""
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as raw:
            stored = Counted(raw)
            yield (
                Counted(_decompressed(stored, self.name.lower()), stored)
                if self.compressed
                else stored
            )


class Counted(io.RawIOBase):
    """Counts the bytes read, for progress and for the limit on decompression."""

    def __init__(self, stream: Any, stored: "Counted | None" = None) -> None:
        self._stream, self._stored = stream, stored
        self.count = 0

    @property
    def stored_count(self) -> int:
        return (self._stored or self).count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self.count += size
        if self.count > _FREE_EXPANSION + MOST_EXPANSION * self.stored_count:
            raise InputError(f"it expands to over {MOST_EXPANSION} times its size")
        return size


def _decompressed(stream: Any, name: str) -> Any:
    if name.endswith(".gz"):
        return gzip.open(stream)
    if name.endswith(".bz2"):
        return bz2.open(stream)
    return zstd.open(stream)


def common_folder(inputs: Sequence[str]) -> Path:
    """The deepest folder that holds all the inputs. Sources are named from there."""
    folders = []
    for given in inputs:
        path = Path(os.path.abspath(given))  # noqa: PTH100 (a link keeps its own name)
        folders.append(next(folder for folder in (path, *path.parents) if folder.is_dir()))
    return Path(os.path.commonpath(folders))


def find(inputs: Sequence[str], root: Path | None = None) -> list[Source]:
    """Each file among files, folders and globs, once. Hidden files in folders are left out."""
    root = root or common_folder(inputs)
    found: dict[object, Source] = {}
    for given in inputs:
        if given == STDIN:
            found[STDIN] = Source("stdin", None)
            continue
        for path in _files(given):
            name = Path(os.path.relpath(path, root)).as_posix()
            name = os.fsencode(name).decode(errors="backslashreplace")
            found.setdefault(path.resolve(), Source(name, path.absolute()))
    return list(found.values())


def protect(found: Iterable[Source], output: Path) -> None:
    """Raises if writing `output` would overwrite an input, or could not succeed."""
    if not output.parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if not output.is_file():
        return
    for source in found:
        with suppress(OSError):
            if os.path.samestat(source.path.stat() if source.path else os.fstat(0), output.stat()):
                raise InputError(f"{output} is an input, and would be overwritten")


def _files(given: str) -> Iterator[Path]:
    if os.path.lexists(given):
        matches: Iterable[Path] = [Path(given)]
    else:
        matches = sorted(map(Path, glob.glob(given, recursive=True)))  # noqa: PTH207 (may be absolute)
        if not matches:
            raise InputError(f"{given}: no such file or folder")
        matches = [m for m in matches if not any((p / RUN_MARKER).exists() for p in m.parents)]
    for path in matches:
        yield from _walk(path, ()) if path.is_dir() else [path]


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above or os.path.exists(folder / RUN_MARKER):  # noqa: PTH110 (never raises)
        return
    try:
        entries = sorted(folder.iterdir())
    except PermissionError:
        yield folder  # to be named as unreadable
        return
    for path in entries:
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, (*above, real))
        elif path.is_file() or not path.exists():  # a pipe would hang the run; a dead link is named
            yield path
