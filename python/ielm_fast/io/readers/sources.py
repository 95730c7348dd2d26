"""Finds the input files, and opens them."""

import glob
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.io.readers.formats import compression_of, format_of
from ielm_fast.io.readers.streams import READ_ERRORS as READ_ERRORS
from ielm_fast.io.readers.streams import Stored

STDIN = "-"
RUN_MARKER = "ielm-run.json"  # a folder with this file is an output, and is never read as input


@dataclass(frozen=True)
class Source:
    name: str  # what results call it
    path: Path | None  # None for standard input

    @property
    def compressed(self) -> bool:
        return compression_of(self.name) is not None

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path and os.path.isfile(self.path) else 0  # noqa: PTH113

    @property
    def format(self) -> str | None:
        return format_of(self.name)

    @contextmanager
    def stored(self) -> Iterator[Stored]:
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as file:
            yield Stored(file, self.size)

    @contextmanager
    def open(self) -> Iterator[io.RawIOBase]:
        """The file's bytes, decompressed."""
        with self.stored() as stored:
            yield stored.decompressed(stored, self.name)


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
