"""Streams any supported file as records, and a record as a document."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers.formats import FORMATS, format_of
from ielm_fast.io.readers.inputs import UNSUPPORTED as UNSUPPORTED
from ielm_fast.io.readers.inputs import Input, fault_of
from ielm_fast.io.readers.records import (
    MOST_MARKUP,
    Broken,
    MissingFieldError,
    Prose,
    ReadOptions,
    Record,
)
from ielm_fast.io.readers.sources import Source, find
from ielm_fast.io.readers.streams import READ_ERRORS, Stored
from ielm_fast.records import Document
from ielm_fast.text.sentences import Splitter


class Reader:
    """`split` finds sentences; without it, no document is cut into parts."""

    def __init__(self, options: ReadOptions, split: Splitter | None = None) -> None:
        self.options, self._split = options, split
        self._done = 0
        self._open: Stored | None = None

    @property
    def position(self) -> int:
        """How many stored bytes have been read."""
        stored = self._open
        return self._done + (stored.count if stored else 0)

    def supports(self, source: Source) -> bool:
        return bool(self.options.input_format or source.format)

    def check_fields(self, sources: Sequence[Source]) -> None:
        """Raises if there are only files of records, and none has the fields asked for."""
        errors = []
        asked = self.options.fields != ReadOptions().fields
        for source in sources:
            if not (kind := format_of(source.name, self.options.input_format)):
                continue
            if FORMATS[kind].holds == "document":
                if asked:
                    continue
                return
            if not source.size or FORMATS[kind].holds == "files":
                return  # a pipe can be read only once, and an archive may hold anything
            try:
                found = Reader(self.options)._records(source)
                next((record for record in found if isinstance(record, Record)), None)
            except MissingFieldError as error:
                errors.append(f"{source.name}: {error}")
            except (InputError, UnicodeError, *READ_ERRORS):
                continue
            else:
                return
        if errors:
            raise InputError(errors[0])

    def read(self, source: Source) -> Iterator[Record | Broken]:
        """Never raises for a bad file: what cannot be read comes out as `Broken`."""
        try:
            yield from self._records(source)
        except (InputError, UnicodeError, *READ_ERRORS) as error:
            yield fault_of(source.name, error)

    def documents(
        self, sources: Iterable[Source], set_aside: Callable[[Broken], None]
    ) -> Iterator[Document]:
        records = (record for source in sources for record in self.read(source))
        return documents(records, set_aside)

    def _records(self, source: Source) -> Iterator[Record | Broken]:
        with source.stored() as stored:
            self._open = stored
            try:
                yield from Input.of(source.name, stored, self.options, self._split).records()
            finally:
                self._done, self._open = self._done + max(stored.count, source.size), None


def documents(
    records: Iterable[Record | Broken], set_aside: Callable[[Broken], None]
) -> Iterator[Document]:
    """Strips each record's markup. Offsets index the text of the documents that come out."""
    for record in records:
        if isinstance(record, Broken):
            set_aside(record)
            continue
        try:
            prose = _prose(record)
        except InputError as error:
            set_aside(record.broken(str(error)))
            continue
        if prose.lost:
            set_aside(record.broken(prose.lost))
        yield Document(
            prose.text,
            record.id,
            record.source,
            record.kept,
            record.offset,
            record.first_sentence,
            record.title or prose.title,
            prose.pages,
        )


def _prose(record: Record) -> Prose:
    if record.convert is None:
        assert isinstance(record.text, str)
        return Prose(record.text)
    if isinstance(record.text, str) and len(record.text) > MOST_MARKUP:
        raise InputError(f"its markup is over the limit of {MOST_MARKUP >> 20} million characters")
    return record.convert(record.text)


def _refuse(broken: Broken) -> None:
    raise InputError(str(broken))


def read(
    *inputs: str | os.PathLike[str], set_aside: Callable[[Broken], None] = _refuse, **options: Any
) -> Iterator[Document]:
    """The documents in files, folders and globs, with the text that their triples' offsets index.

    The keywords are the fields of `ReadOptions`. A broken record raises, unless `set_aside` is
    given to take it.
    """
    found = find([os.fspath(given) for given in inputs])
    return Reader(ReadOptions(**options)).documents(found, set_aside)
