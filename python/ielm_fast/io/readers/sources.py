"""Finds the input files, and opens them."""

# The tests of os.path never raise, where those of pathlib do in a folder that is closed.
# ruff: noqa: PTH100, PTH110, PTH112, PTH113, PTH118, PTH207

import glob
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.io.readers.formats import compression_of, format_of, is_hidden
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
        return self.path.stat().st_size if self.path and os.path.isfile(self.path) else 0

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
        path = Path(os.path.abspath(given))  # a link keeps its own name
        folders.append(next(folder for folder in (path, *path.parents) if os.path.isdir(folder)))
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
            found.setdefault(os.path.realpath(path), Source(name_of(path, root), path.absolute()))
    return list(found.values())


def name_of(path: Path, root: Path) -> str:
    """What results call a file. An undecodable byte is escaped, and so is what looks like that."""
    name = os.fsencode(Path(os.path.relpath(path, root)).as_posix())
    return re.sub(rb"\\(?=x[0-9a-f]{2})", rb"\\x5c", name).decode(errors="backslashreplace")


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
        return _walk(Path(given), set()) if os.path.isdir(given) else iter([Path(given)])
    matches = sorted(_glob(given))
    if not matches:
        raise InputError(f"{given}: no such file or folder")
    matches = [match for match in matches if not any(map(_is_run, match.parents))]
    return _among(matches, set())


def _glob(pattern: str) -> Iterator[Path]:
    """As glob's own `**`, which would follow a loop of links for ever."""
    steps = Path(pattern).parts
    if "**" not in steps:
        yield from map(Path, glob.glob(pattern))
        return
    at, seen = steps.index("**"), set[str]()
    for top in sorted(glob.glob(str(Path(*steps[:at])))):
        for folder, below, _ in os.walk(top, followlinks=True):
            new = _first_visit(folder, seen)
            below[:] = sorted(name for name in below if new and not is_hidden(name))
            if new:
                yield from _glob(os.path.join(glob.escape(folder), *steps[at + 1 :]))


def _walk(folder: Path, seen: set[str]) -> Iterator[Path]:
    if not _first_visit(folder, seen) or _is_run(folder):
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # to be named as unreadable
        return
    yield from _among((path for path in entries if not is_hidden(path.name)), seen)


def _among(paths: Iterable[Path], seen: set[str]) -> Iterator[Path]:
    """A pipe or a device would hang the reader. A link that leads nowhere is kept, to be named."""
    for path in paths:
        if os.path.isdir(path):
            yield from _walk(path, seen)
        elif os.path.isfile(path) or not os.path.exists(path):
            yield path


def _first_visit(folder: str | Path, seen: set[str]) -> bool:
    before = len(seen)
    seen.add(os.path.realpath(folder))
    return len(seen) > before


def _is_run(folder: Path) -> bool:
    return os.path.exists(folder / RUN_MARKER)
