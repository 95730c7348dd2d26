"""Common Crawl's WET files."""

from collections.abc import Iterator
from typing import IO

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, undecoded
from ielm_fast.io.readers.fields import Row, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_RECORD, Broken, Record


def records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, _rows(file.stream))


def _rows(stream: IO[bytes]) -> Iterator[Row]:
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
