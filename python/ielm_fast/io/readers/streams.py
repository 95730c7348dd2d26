"""A file's bytes: decompressed, counted, and held to the limit on decompression."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from functools import partial
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers.formats import compression_of
from ielm_fast.io.readers.records import MOST_EXPANSION

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# What a file that is cut short, or is not what its name says, raises while it is read.
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)

_FREE_EXPANSION = 64 << 20
_WINDOW = zstd.DecompressionParameter.window_log_max
_DECOMPRESSORS: dict[str, Any] = {
    "gzip": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zstd": partial(zstd.open, options={_WINDOW: _WINDOW.bounds()[1]}),  # as `zstd --long=31`
}


class ExpansionError(InputError):
    """A file unpacks to more than its size allows."""


def check_expansion(unpacked: int, stored: int) -> None:
    if unpacked > _FREE_EXPANSION + MOST_EXPANSION * stored:
        raise ExpansionError(f"it expands to over {MOST_EXPANSION} times its size")


class Stored(io.RawIOBase):
    """A file as it is stored. It counts what is read of it, and all that is unpacked from it."""

    def __init__(self, file: Any, size: int) -> None:
        self._file, self._size = file, size
        self.count = self.unpacked = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self.count = min(self.count + size, self._size or sys.maxsize)  # a part may be read twice
        return size

    def decompressed(self, stream: Any, name: str) -> Any:
        """`stream`, which is this file or lies inside it, without the compression in `name`."""
        compression = compression_of(name)
        return Unpacked(_DECOMPRESSORS[compression](stream), self) if compression else stream


class Unpacked(io.RawIOBase):
    """A stream that comes out of a stored file, and counts against that file's limit."""

    def __init__(self, stream: Any, stored: Stored) -> None:
        self._stream, self._stored = stream, stored

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._stored.unpacked += len(data)
        check_expansion(self._stored.unpacked, self._stored.count)
        return len(data)
