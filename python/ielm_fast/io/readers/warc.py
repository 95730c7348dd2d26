"""Web archives: the pages of a WARC file, and the texts of a WET file."""

import logging
from collections.abc import Iterator
from typing import IO, Any

from w3lib.encoding import html_to_unicode
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, undecoded
from ielm_fast.io.readers.fields import Markup, Row, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_RECORD, Broken, Record
from ielm_fast.io.readers.streams import Unpacked

_WEB_PAGES = ("text/html", "application/xhtml+xml", "")
_READ = (*_WEB_PAGES, "text/plain", "application/pdf")
_TOO_LARGE = f"it is over the limit of {MOST_RECORD >> 20} MB"

logging.getLogger("warcio").addHandler(logging.NullHandler())  # it remarks on every odd URL


def records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, _rows(file))


def _rows(file: Input) -> Iterator[Row]:
    """Fields: text, id (the record's), url, date and language."""
    found = WARCIterator(_Strict(file.stream))
    found.INC_RECORD = ""  # its warning, which would print the rest of the record
    try:
        for number, record in enumerate(found, 1):
            if not record.rec_type:
                raise InputError(f"it is not a whole WARC or WET file: record {number} has no type")
            faults = found.err_count
            try:
                text, cause = _text(file, record), None
            except _Unreadable as error:
                text, cause = None, str(error)
            found.read_to_end()
            if record.length and getattr(record.raw_stream, "limit", 0):
                raise InputError(f"it is cut short in record {number}")
            if cause:
                yield number, cause
            elif text is not None and found.err_count > faults:
                yield number, "it is longer than its Content-Length"
            elif text is not None:
                header = record.rec_headers.get_header
                fields = {
                    "text": text,
                    "id": header("WARC-Record-ID"),
                    "url": header("WARC-Target-URI"),
                    "date": header("WARC-Date"),
                    "language": header("WARC-Identified-Content-Language"),
                }
                yield number, fields
    except AttributeError as error:  # warcio's, for a response without one
        raise InputError("a record of it has no WARC-Target-URI") from error
    except ArchiveLoadFailed as error:
        raise InputError(f"it is not a WARC or WET file: {str(error).strip()[:100]}") from error


class _Unreadable(Exception):
    """Of one record, after which the others can still be read."""


def _text(file: Input, record: Any) -> str | Markup | None:
    """None for what is no document: a request, a redirect, an error page or a picture."""
    http = record.http_headers
    declared = (http.get_header("Content-Type") if http else record.content_type) or ""
    kind = declared.partition(";")[0].strip().lower()
    if record.rec_type != "conversion" and (
        record.rec_type not in ("response", "resource")
        or not str(record.rec_headers.get_header("WARC-Target-URI")).startswith(("http", "file"))
        or kind not in _READ
        or (http and http.get_statuscode() != "200")
    ):
        return None
    content = _payload(file, record)
    if record.rec_type == "conversion":
        # WET files are UTF-8 by definition, and hold a web page's lines, not wrapped prose.
        text = content.decode(errors="surrogateescape")
        if undecoded(text.replace("\x00", "")):
            raise _Unreadable(NOT_DECODED)
        return text.replace("\n", "\u2029")
    if kind in _WEB_PAGES:
        from ielm_fast.io.readers import webpages

        return webpages.markup(content, declared, file.options)
    if kind == "application/pdf":
        from ielm_fast.io.readers import pdf

        return Markup(content, pdf.prose)
    return html_to_unicode(declared, content)[1]


def _payload(file: Input, record: Any) -> bytes:
    http = record.http_headers
    coding = (http.get_header("Content-Encoding") or "").lower() if http else ""
    if coding in ("br", "zstd", "compress"):
        raise _Unreadable(f"its Content-Encoding, {coding}, is not a supported one")
    stream, content = record.content_stream(), bytearray()
    if coding:
        stream = Unpacked(stream, file.stored)
    while chunk := stream.read(1 << 16):
        content += chunk
        if len(content) > MOST_RECORD:
            raise _Unreadable(_TOO_LARGE)
    return bytes(content)


class _Strict:
    """warcio takes an EOFError for the end of the file, though it means the file was cut short."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read(size)
        except EOFError as error:
            raise InputError(str(error)) from error
