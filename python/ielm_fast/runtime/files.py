"""Reads text files, and writes files whole or not at all."""

import gzip
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ielm_fast.errors import InputError

_MOST_LINKS = 40  # in a chain of symbolic links, as in Linux


def text_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be gzipped."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            yield from file
    except (UnicodeDecodeError, EOFError) as error:
        raise InputError(f"{path} is not whole UTF-8 text: {error}") from error


def descriptor_of(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout stands for."""
    own = {os.path.realpath("/dev/fd"), f"/proc/{os.getpid()}/fd"}
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) in own:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or a file that the caller opened. None can be replaced."""
    return descriptor_of(path) is not None or (
        path.exists() and not path.is_file() and not path.is_dir()
    )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place and permissions of `path` when the block ends without error."""
    if is_stream(path) or path.is_dir():
        # Opening a descriptor's name again would empty a file that the shell appends to.
        number = descriptor_of(path)
        with path.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.partial")
    try:
        try:
            mode = 0o666 if _status(target) is None else 0o600  # unreadable until it is complete
            opened = open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        with opened as file:
            yield file
        _take_place(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def put_in_place(finished: Path, path: Path) -> None:
    """Moves a finished file to `path`, with the same promise as `replacing`."""
    if is_stream(path) or path.is_symlink() or path.is_dir():
        with finished.open("rb") as source, replacing(path) as file:
            shutil.copyfileobj(source, file)
    else:
        _take_place(finished, path)


def _take_place(finished: Path, path: Path) -> None:
    with finished.open("r+b") as file:
        os.fsync(file.fileno())
    if old := _status(path):
        mode = stat.S_IMODE(old.st_mode)
        if sys.platform != "win32":
            with suppress(OSError):  # only root may give a file away
                os.chown(finished, old.st_uid, -1)
            with suppress(OSError):
                os.chown(finished, -1, old.st_gid)
            if finished.stat().st_gid != old.st_gid:
                mode &= ~stat.S_IRWXG  # another group gains nothing
        with suppress(PermissionError):  # a file system without modes
            finished.chmod(mode)
    finished.replace(path)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        file.write(json.dumps(value, indent=indent, ensure_ascii=False).encode() + b"\n")
