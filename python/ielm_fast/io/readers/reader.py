"""Streams any supported file as records, and a record as a document."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers import tables, tac
from ielm_fast.io.readers.records import MOST_MARKUP, Broken, MissingFieldError, ReadOptions, Record
from ielm_fast.io.readers.sources import READ_ERRORS, Counted, Source, find
from ielm_fast.io.readers.tables import NOT_DECODED, Row, folded, undecoded
from ielm_fast.records import Document, Span
from ielm_fast.text.sentences import encodable

PART = 1 << 17  # a longer plain document is cut between sentences into parts of about this size
UNSUPPORTED = "its extension is not a supported one; --input-format overrides it"
_FIELD_WITHIN = 1000  # records
_WHOLE_FILES = ("text", "markdown", "html")


class Reader:
    """`split` finds sentences; without it, no document is cut into parts."""

    def __init__(
        self, options: ReadOptions, split: Callable[[str], Iterator[Span]] | None = None
    ) -> None:
        self.options, self._split = options, split
        self._done = 0
        self._open: Counted | None = None

    @property
    def position(self) -> int:
        """How many stored bytes have been read."""
        stream = self._open
        return self._done + (stream.stored_count if stream else 0)

    def supports(self, source: Source) -> bool:
        return bool(self.options.input_format or source.format)

    def check_fields(self, sources: Sequence[Source]) -> None:
        """Raises if there are only files of records, and none has the fields asked for."""
        errors = []
        asked = self.options != ReadOptions(
            input_format=self.options.input_format, encoding=self.options.encoding
        )
        for source in filter(self.supports, sources):
            if (self.options.input_format or source.format) in _WHOLE_FILES:
                if asked:
                    continue
                return
            if not (source.path and source.path.is_file()):
                return  # a pipe can be read only once
            try:
                next(
                    (r for r in Reader(self.options)._records(source) if isinstance(r, Record)),
                    None,
                )
            except MissingFieldError as error:
                errors.append(f"{source.name}: {error}")
            except (InputError, *READ_ERRORS):
                continue
            else:
                return
        if errors:
            raise InputError(errors[0])

    def read(self, source: Source) -> Iterator[Record | Broken]:
        """Never raises for a bad file: what cannot be read comes out as `Broken`."""
        try:
            yield from self._records(source)
        except UnicodeError:
            yield Broken(source.name, None, NOT_DECODED)
        except (InputError, *READ_ERRORS) as error:
            yield Broken(source.name, None, getattr(error, "strerror", None) or str(error))

    def documents(
        self, sources: Iterable[Source], set_aside: Callable[[Broken], None]
    ) -> Iterator[Document]:
        records = (record for source in sources for record in self.read(source))
        return documents(records, set_aside)

    def _records(self, source: Source) -> Iterator[Record | Broken]:
        kind = self.options.input_format or source.format
        if kind is None:
            raise InputError(UNSUPPORTED)
        with source.open() as stream:
            self._open = stream
            try:
                yield from self._decode(source, kind, io.BufferedReader(stream, 1 << 16))
            finally:
                self._done, self._open = self.position, None

    def _decode(self, source: Source, kind: str, stream: Any) -> Iterator[Record | Broken]:
        options = self.options
        if (
            kind in ("text", "mediawiki")
            and not options.input_format
            and tac.START.match(stream.peek())
        ):
            kind = "tac"  # these come with any extension, or none
        if kind in ("wet", "mediawiki"):
            from ielm_fast.io.readers import dumps

            rows = (dumps.wet_rows if kind == "wet" else dumps.mediawiki_rows)(stream)
        elif kind == "parquet":
            if source.path is None or source.compressed:
                raise InputError("Parquet is read from a plain file only")
            wanted = (
                options.text_field,
                options.id_field or "id",
                options.title_field or "title",
                *options.keep_fields,
            )
            rows = tables.parquet_rows(source.path, wanted)
        else:
            text = io.TextIOWrapper(stream, options.encoding, "surrogateescape", newline="")
            if kind == "tac":
                yield from tac.records(source.name, text, options.keep_fields)
                return
            if kind in _WHOLE_FILES:
                yield from self._whole_file(source, kind, text)
                return
            rows = (
                tables.json_rows(text)
                if kind == "jsonl"
                else tables.csv_rows(text, options.text_field)
            )
        for record in self._from_rows(source.name, rows):
            if isinstance(record, Broken):
                yield record
            elif kind == "mediawiki" and folded(options.text_field) == "text":
                yield replace(record, markup="wikitext")
            elif len(record.text) <= PART:
                yield record
            else:
                starts = range(0, len(record.text), PART)
                yield from self._parts(record, (record.text[at : at + PART] for at in starts))
        if kind == "parquet" and source.path:
            self._done += source.path.stat().st_size

    def _whole_file(self, source: Source, kind: Any, file: io.TextIOWrapper) -> Iterator[Record]:
        def read(size: int) -> str:
            if undecoded(text := file.read(size)):
                raise InputError(NOT_DECODED)
            return text

        record = Record(
            source.name, 1, source.name, "", kept=dict.fromkeys(self.options.keep_fields)
        )
        if kind == "text":
            yield from self._parts(record, iter(partial(read, PART), ""))
        else:
            yield replace(record, text=read(MOST_MARKUP + 1), markup=kind)

    def _parts(self, record: Record, chunks: Iterator[str]) -> Iterator[Record]:
        text, offset, sentences = next(chunks, ""), 0, 0
        if self._split is None:
            text += "".join(chunks)
        for chunk in chunks:
            assert self._split
            starts = [start for start, _ in self._split(text)]
            # The last sentence may go on in the next chunk. After a long blank, nothing does.
            cut = starts.pop() if starts and len(text) - starts[-1] < PART else len(text)
            if cut:
                yield replace(record, text=text[:cut], offset=offset, first_sentence=sentences)
            text, offset, sentences = text[cut:] + chunk, offset + cut, sentences + len(starts)
        yield replace(record, text=text, offset=offset, first_sentence=sentences)

    def _from_rows(self, source: str, rows: Iterator[Row]) -> Iterator[Record | Broken]:
        options = self.options
        needed = [options.text_field, *filter(None, [options.id_field])]
        held: list[Broken] | None = []  # until a record shows that the fields exist
        lacking = None
        for number, (line, row) in enumerate(rows, 1):
            if isinstance(row, str):
                result: Record | Broken = Broken(source, line, row)
            elif not row:
                continue
            else:
                fields = {folded(name): value for name, value in row.items()}
                fields |= {folded(name): row[name] for name in needed if name in row}
                if missing := next((name for name in needed if folded(name) not in fields), None):
                    result = Broken(source, line, f"it has no field {missing!r}")
                    lacking = f"no record has a field {missing!r}; there are {', '.join(row)[:200]}"
                else:
                    result = self._record(source, line, number, fields)
                    yield from held or ()
                    held = None
            if held is None or not lacking:
                yield result
            elif isinstance(result, Broken):
                held.append(result)
                if len(held) >= _FIELD_WITHIN:
                    break
        if held:
            raise MissingFieldError(lacking)

    def _record(
        self, source: str, line: int, number: int, fields: Mapping[str, Any]
    ) -> Record | Broken:
        options = self.options
        text = fields[folded(options.text_field)]
        if not isinstance(text, str | None):
            return Broken(source, line, f"its field {options.text_field!r} is not text")
        name = _as_text(fields.get(folded(options.id_field or "id"))) or f"{source}:{number}"
        kept = {field: _as_text(fields.get(folded(field))) for field in options.keep_fields}
        title = (_as_text(fields.get(folded(options.title_field or "title"))) or "").strip()
        return Record(source, line, name, text or "", kept=kept, title=title or None)


def _as_text(value: Any) -> str | None:
    if value is None:
        return None
    nested = isinstance(value, bool | list | dict)
    return encodable(json.dumps(value, ensure_ascii=False, default=str) if nested else str(value))


def documents(
    records: Iterable[Record | Broken], set_aside: Callable[[Broken], None]
) -> Iterator[Document]:
    """Strips each record's markup. Offsets index the text of the documents that come out."""
    for record in records:
        if isinstance(record, Broken):
            set_aside(record)
            continue
        try:
            text = _prose(record)
        except InputError as error:
            set_aside(Broken(record.source, record.line, str(error)))
        else:
            yield Document(
                text,
                record.id,
                record.source,
                record.kept,
                record.offset,
                record.first_sentence,
                record.title,
                record.pages,
            )


def _prose(record: Record) -> str:
    if record.markup is None:
        return record.text
    if len(record.text) > MOST_MARKUP:
        raise InputError(f"its markup is over the limit of {MOST_MARKUP >> 20} million characters")
    if record.markup == "tac":
        return tac.prose(record.text)
    if record.markup == "wikitext":
        from ielm_fast.io.readers.wikitext import wikitext_text

        return wikitext_text(record.text)
    from ielm_fast.io.readers.webpages import html_text, markdown_text

    return (html_text if record.markup == "html" else markdown_text)(record.text)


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
