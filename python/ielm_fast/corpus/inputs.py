"""A run's input files, as they are now."""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ielm_fast.corpus.manifest import Stamp
from ielm_fast.io.readers import sources
from ielm_fast.io.readers.reader import UNSUPPORTED, Reader
from ielm_fast.io.readers.records import Broken
from ielm_fast.io.readers.sources import Source
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.files import descriptor_of


@dataclass
class Input:
    name: str
    path: Path
    stamp: Stamp
    problem: str | None = None  # why it cannot be read
    piped: bool = False  # `path` is a copy, and its name comes from its content

    @property
    def source(self) -> Source:
        return Source(self.name, self.path)

    def name_from(self, root: str) -> str:
        return self.name if self.piped else sources.name_of(self.path, Path(root))

    def fail(self, error: OSError) -> None:
        self.problem = error.strerror or str(error)


class Inputs:
    def __init__(self, given: Sequence[str], reader: Reader, scratch: Path) -> None:
        """What comes through a pipe is copied into `scratch`, so that a run can read it again."""
        self.root = str(sources.common_folder(given))
        self.all: list[Input] = []
        for number, source in enumerate(sources.find(given)):
            self.all.append(file := Input(source.name, source.path or Path(), Stamp(0, 0)))
            try:
                if reader.supports(source):
                    _examine(file, source, scratch / str(number))
                else:
                    file.problem = UNSUPPORTED
            except OSError as error:
                file.fail(error)

    @property
    def readable(self) -> dict[str, Input]:
        return {file.name: file for file in self.all if not file.problem}

    @property
    def unread(self) -> list[Broken]:
        return [Broken(file.name, None, file.problem) for file in self.all if file.problem]

    def name_from(self, root: str) -> None:
        if root != self.root:
            self.root = root
            for file in self.all:
                file.name = file.name_from(root)

    def add_digests(self, known: Mapping[str, Stamp]) -> None:
        """Reads only the files that may have changed since they were known."""

        def add(file: Input) -> None:
            try:
                file.stamp = file.stamp._replace(digest=digest_of(file.path))
            except OSError as error:
                file.fail(error)

        for name, file in self.readable.items():
            if not file.stamp.digest and name in known and known[name][:3] == file.stamp[:3]:
                file.stamp = known[name]
        lacking = [file for file in self.readable.values() if not file.stamp.digest]
        pool = ThreadPoolExecutor(min(thread_count(None), 8))
        try:
            list(pool.map(add, lacking))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _examine(file: Input, source: Source, copy: Path) -> None:
    with _opened(source.path) as stream:
        if source.path:
            status = os.fstat(stream.fileno())
            if stat.S_ISREG(status.st_mode) and descriptor_of(source.path) is None:
                file.stamp = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
                return
            if stat.S_ISCHR(status.st_mode) or stat.S_ISBLK(status.st_mode):
                raise OSError("it is a device, not a file")
        with copy.open("wb") as kept:
            shutil.copyfileobj(stream, kept)
            size = kept.tell()
    if source.path and not size:
        raise OSError("it is a pipe that nothing writes to")
    file.path, file.piped, file.stamp = copy, True, Stamp(size, 0, 0, digest_of(copy))
    extension = "".join(Path(source.name).suffixes)
    file.name = f"stdin-{file.stamp.digest[:12]}{extension}"


@contextmanager
def _opened(path: Path | None) -> Iterator[IO[bytes]]:
    """Does not wait for a named pipe to get a writer: without one, it is empty."""
    if path is None:
        yield sys.stdin.buffer
        return
    at_once = getattr(os, "O_NONBLOCK", 0)
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | at_once)) as file:
        if at_once:
            os.set_blocking(file.fileno(), True)
        yield file
