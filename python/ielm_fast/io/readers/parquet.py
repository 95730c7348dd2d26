"""Parquet, of which only the columns that were asked for are read."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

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
            rows = chain.from_iterable(map(_values, batches))
            yield from enumerate((others | row for row in rows), 1)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"it is not whole Parquet: {error}") from error


def _values(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    for number, field in enumerate(batch.schema):
        if pa.types.is_binary(field.type) or pa.types.is_large_binary(field.type):
            with suppress(pa.ArrowInvalid):  # Hive and Impala store text as bytes
                batch = batch.set_column(number, field.name, batch[number].cast(pa.large_string()))
    try:
        return batch.to_pylist()
    except (OverflowError, ValueError):
        columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        rows = range(len(batch))
        return [{name: _value(own[row]) for name, own in columns.items()} for row in rows]


def _value(scalar: pa.Scalar) -> Any:
    """A time that Python cannot hold, such as one past the year 9999, is written out by Arrow."""
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        if isinstance(scalar, pa.StructScalar):
            return {name: _value(field) for name, field in scalar.items()}
        if isinstance(scalar, pa.ListScalar):
            return list(map(_value, scalar.values))
        return scalar.cast(pa.string()).as_py()
