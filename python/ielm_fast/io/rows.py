"""Results as Arrow tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import islice
from typing import TYPE_CHECKING, Any

from ielm_fast.errors import SettingsError
from ielm_fast.records import Triple
from ielm_fast.runtime.columns import table_of

if TYPE_CHECKING:
    import pyarrow as pa

    from ielm_fast.runtime.results import ResultChunk

_ROW_GROUP_BYTES = 2 << 20
_BATCH_ROWS = 16_384


def json_lines(rows: Iterable[Any]) -> bytes:
    """A line for each dict or dataclass."""
    import orjson

    return b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows])


def check_kept(record: type, kept: Sequence[str]) -> None:
    taken = {field.name for field in fields(record)} | {"count", "sources"}
    for name in kept:
        if name.lower() in taken:
            raise SettingsError(f"the field {name!r} cannot be kept: results have one of that name")
        taken.add(name.lower())


def schema(record: type, kept: Sequence[str] = ()) -> "pa.Schema":
    """The columns for a dataclass's fields, and a text column for each kept field."""
    import pyarrow as pa

    own = pa.record_batch(table_of(record)).schema
    return pa.schema([*own, *((name, pa.string()) for name in kept)])


def row_groups(chunks: Iterable["ResultChunk"], kept: Sequence[str]) -> Iterator["pa.Table"]:
    """The results and their documents' kept fields, in tables of a size fit for Parquet."""
    import pyarrow as pa

    batches, size = [], 0
    for chunk in chunks:
        batches.append(pa.record_batch(chunk.with_kept(kept)))
        if (size := size + batches[-1].get_total_buffer_size()) > _ROW_GROUP_BYTES:
            yield pa.Table.from_batches(batches)
            batches, size = [], 0
    if batches:
        yield pa.Table.from_batches(batches)


def to_arrow(triples: Iterable[Triple]) -> "pa.Table":
    """A table with a row for each triple."""
    import pyarrow as pa

    rows = iter(triples)
    batches: list[pa.RecordBatch] = []
    while not batches or len(batches[-1]) == _BATCH_ROWS:
        batches.append(pa.record_batch(table_of(Triple, islice(rows, _BATCH_ROWS))))
    return pa.Table.from_batches(batches)
