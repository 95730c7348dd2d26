"""Zip and tar archives. Members are streamed to their readers, and never unpacked to disk."""

import io
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO, Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers.formats import is_hidden
from ielm_fast.io.readers.inputs import Input, fault_of
from ielm_fast.io.readers.records import EMPTY, MOST_ARCHIVES, Broken, Record, Unavailable
from ielm_fast.io.readers.streams import READ_ERRORS, ExpansionError, check_expansion
from ielm_fast.text.sentences import encodable

_ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError)
_MISSHAPEN = (SyntaxError, LookupError, AttributeError, TypeError)  # lxml's is a SyntaxError
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks others without a limit
_SIP = 64  # bytes, which in bzip2 can stand for 45 MB


def zip_records(file: Input) -> Iterator[Record | Broken]:
    with file.seekable() as stream, _opened(stream, "zip archive") as archive:
        members = (
            (name, partial(_zip_member, archive, member))
            for member in archive.infolist()
            # PowerShell parts folders with backslashes.
            if not (name := member.filename.replace("\\", "/")).endswith("/")
            and not stat.S_ISLNK(member.external_attr >> 16)
        )
        yield from _records(file, members)


def tar_records(file: Input) -> Iterator[Record | Broken]:
    def members(archive: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
        while member := archive.next():
            archive.members.clear()  # it would remember them all
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)

    try:
        with tarfile.open(fileobj=file.stream, mode="r|", bufsize=1 << 16) as archive:
            yield from _records(file, members(archive))
    except InputError:
        raise
    except (tarfile.TarError, ValueError, RecursionError) as error:
        raise InputError(f"it is not a whole tar archive: {error}") from error


@contextmanager
def package(content: bytes, kind: str, *errors: type[Exception]) -> Iterator[zipfile.ZipFile]:
    """A document that is a zip archive inside, held to the limit on decompression.

    What the block raises for a part that is missing or misshapen becomes an `InputError`.
    """
    if not content:
        raise InputError(EMPTY)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is locked with a password, or is in Office's format of before 2007")
    with _opened(io.BytesIO(content), kind) as archive:
        members = archive.infolist()
        if any(member.compress_type not in _BOUNDED or member.flag_bits & 1 for member in members):
            raise InputError(f"it is locked, or is compressed as no {kind} may be")
        check_expansion(sum(member.file_size for member in members), len(content))
        errors += (*READ_ERRORS, *_MISSHAPEN)
        try:
            yield archive
        except errors as error:
            raise InputError(f"it is not a whole {kind}: {error}") from error


def xml_of(archive: zipfile.ZipFile, name: str, renamed: Mapping[bytes, bytes] = {}) -> Any:
    """The root of a package's part, without comments and entities, and with these `renamed`."""
    from lxml import etree

    content = archive.read(name)
    for old, new in renamed.items():
        content = content.replace(old, new)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(content, parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


@contextmanager
def _opened(stream: IO[bytes], kind: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(stream) as archive:
            yield archive
    except InputError:
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"it is not a whole {kind}: {error}") from error


def _zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.flag_bits & 1:
        raise InputError("it is locked with a password")
    stream = archive.open(member)
    return stream if member.compress_type in _BOUNDED else _Sipped(stream)


class _Sipped:
    """Reads a zip member a few stored bytes at a time."""

    def __init__(self, stream: Any) -> None:
        self._stream, stream.MIN_READ_SIZE = stream, _SIP

    def read(self, size: int) -> bytes:
        sips = (self._stream.read(min(_SIP, size - done)) for done in range(0, size, _SIP))
        return b"".join(iter(sips.__next__, b""))


def _records(
    file: Input, members: Iterable[tuple[str, Callable[[], Any]]]
) -> Iterator[Record | Broken]:
    """A member's records become the archive's, and are numbered through it."""
    if file.depth >= MOST_ARCHIVES:
        raise InputError(f"archives are nested over {MOST_ARCHIVES} deep")
    number = 0
    for stored_name, open_member in members:
        steps = [step for step in encodable(stored_name).split("/") if step not in ("", ".", "..")]
        if any(map(is_hidden, steps)):
            continue
        name = "/".join(steps)
        for found in _member_records(file, name, open_member):
            place = f"{name}, line {found.line}" if found.line else name
            if isinstance(found, Broken):
                yield Broken(file.name, None, f"{place}: {found.cause}")
            else:
                number += not found.offset
                place = f"{name}: {found.member}" if found.member else place
                yield replace(found, source=file.name, line=number, member=place)


def _member_records(
    file: Input, name: str, open_member: Callable[[], Any]
) -> Iterator[Record | Broken]:
    try:
        yield from file.member(name, open_member()).records()
    except (*_ZIP_ERRORS, *READ_ERRORS) as error:
        fault = fault_of(name, error)
        if isinstance(error, ExpansionError) or isinstance(fault, Unavailable):
            raise
        yield fault
