"""Parquet, of which only the columns that were asked for are read."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.errors import InputError
from ielm_fast.io.readers.fields import Row, folded, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import Broken, Record


def records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, _rows(file))


def _rows(file: Input) -> Iterator[Row]:
    wanted = set(map(folded, file.options.fields))
    try:
        with file.seekable() as stream:
            table = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
            others = dict.fromkeys(table.schema_arrow.names)
            columns = [name for name in others if folded(name) in wanted]
            batches = table.iter_batches(64, columns=columns, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from enumerate((others | row for row in rows), 1)
    except pa.ArrowException as error:
        raise InputError(f"it is not whole Parquet: {error}") from error
