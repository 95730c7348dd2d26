"""Plain text, of any length."""

from collections.abc import Iterator
from dataclasses import replace

from ielm_fast.io.readers.decoding import decoded
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import Record
from ielm_fast.text.sentences import Splitter

PART = 1 << 17  # a longer plain document is cut between sentences into parts of about this size


def records(file: Input) -> Iterator[Record]:
    text = file.text()
    return _parts(file.record(""), iter(lambda: decoded(text.read(PART)), ""), file.split)


def in_parts(record: Record, split: Splitter | None) -> Iterator[Record]:
    text = record.text
    if record.convert or len(text) <= PART or isinstance(text, bytes):
        return iter([record])
    return _parts(record, (text[at : at + PART] for at in range(0, len(text), PART)), split)


def _parts(record: Record, chunks: Iterator[str], split: Splitter | None) -> Iterator[Record]:
    text, offset, sentences = next(chunks, ""), 0, 0
    if split is None:
        text += "".join(chunks)
    for chunk in chunks:
        assert split
        starts = [start for start, _ in split(text)]
        # The last sentence may go on in the next chunk. After a long blank, nothing does.
        cut = starts.pop() if starts and len(text) - starts[-1] < PART else len(text)
        if cut:
            yield replace(record, text=text[:cut], offset=offset, first_sentence=sentences)
        text, offset, sentences = text[cut:] + chunk, offset + cut, sentences + len(starts)
    yield replace(record, text=text, offset=offset, first_sentence=sentences)
