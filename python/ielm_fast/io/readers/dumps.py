"""Rows from Common Crawl's WET files and MediaWiki's XML dumps."""

from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_RECORD
from ielm_fast.io.readers.tables import NOT_DECODED, Row, undecoded

_CHUNK = 1 << 16


class Page(NamedTuple):
    id: str
    title: str
    redirect: str | None
    date: str
    text: str


def wet_rows(stream: IO[bytes]) -> Iterator[Row]:
    """Fields: text, id (the record's), url, date and language."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    records = WARCIterator(_Strict(stream))
    records.INC_RECORD = ""  # its warning, which would print the rest of the record
    try:
        for number, record in enumerate(records, 1):
            if record.rec_type != "conversion":
                continue
            if (record.length or 0) > MOST_RECORD:
                yield number, f"it is over the limit of {MOST_RECORD >> 20} MB"
                continue
            content, header = record.raw_stream.read(MOST_RECORD), record.rec_headers.get_header
            if len(content) != record.length:
                raise InputError(f"it is cut short in record {number}")
            faults = records.err_count
            records.read_to_end()
            if records.err_count > faults:
                yield number, "it is longer than its Content-Length"
                continue
            # WET files are UTF-8 by definition, and hold a web page's lines, not wrapped prose.
            text = content.decode(errors="surrogateescape")
            fields = {
                "text": text.replace("\n", "\u2029"),
                "id": header("WARC-Record-ID"),
                "url": header("WARC-Target-URI"),
                "date": header("WARC-Date"),
                "language": header("WARC-Identified-Content-Language"),
            }
            yield number, NOT_DECODED if undecoded(text.replace("\x00", "")) else fields
    except ArchiveLoadFailed as error:
        raise InputError(f"it is not a WET file: {str(error).strip()[:100]}") from error


class _Strict:
    """warcio takes an EOFError for the end of the file, though it means the file was cut short."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read(size)
        except EOFError as error:
            raise InputError(str(error)) from error


def pages(stream: IO[bytes]) -> Iterator[Page]:
    """The articles and redirects of a dump, each in its last revision."""
    found = elements(stream, "mediawiki", "page", "MediaWiki dump")
    return (_page(element) for element in found if element.findtext("{*}ns", "0") == "0")


def elements(stream: IO[bytes], top: str, wanted: str, what: str) -> Iterator[ElementTree.Element]:
    """Streams the elements named `wanted` of a document whose root is `top`."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    root, pending = None, 0
    try:
        while chunk := stream.read(_CHUNK):
            # Entities are declared before the root, and no dump has any.
            if root is None and (b"<!DOCTYPE" in chunk or pending):
                raise InputError(f"it is not a {what}, which has no DOCTYPE or long prologue")
            parser.feed(chunk)
            pending += len(chunk)
            for event, element in parser.read_events():
                name = element.tag.rpartition("}")[2]
                if root is None:
                    if name != top:
                        raise InputError(f"it is XML but not a {what}: its root is <{name}>")
                    root = element
                elif event == "end" and name == wanted:
                    yield element
                    root.clear()
                    pending = 0
            if pending > MOST_RECORD:
                raise InputError(f"a <{wanted}> is over the limit of {MOST_RECORD >> 20} MB")
        parser.close()
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two: its encoding
        raise InputError(f"its XML is broken or cut short: {error}") from error


def _page(element: ElementTree.Element) -> Page:
    revision = (element.findall("{*}revision") or [element])[-1]
    redirect = element.find("{*}redirect")
    return Page(
        element.findtext("{*}id", ""),
        element.findtext("{*}title", ""),
        None if redirect is None else redirect.get("title", ""),
        revision.findtext("{*}timestamp", ""),
        revision.findtext("{*}text", ""),
    )


def mediawiki_rows(stream: IO[bytes]) -> Iterator[Row]:
    """Fields: text, id (the page's), title and date. Redirects are left out."""
    for number, page in enumerate(pages(stream), 1):
        if page.redirect is None:
            yield number, page._asdict()
