"""Parquet, written as the results come."""

from collections.abc import Iterable, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.io import rows
from ielm_fast.runtime.results import ResultChunk

# Dictionaries and statistics pay only where values repeat or are filtered on.
_REPEATED = ["doc_id", "source", "modality", "predicate"]


def writer(file: IO[bytes], schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        use_dictionary=_REPEATED,
        write_statistics=[*_REPEATED, "confidence"],
    )


def write(
    chunks: Iterable[ResultChunk], file: IO[bytes], record: type, kept: Sequence[str]
) -> None:
    with writer(file, rows.schema(record, kept)) as parquet:
        for table in rows.row_groups(chunks, kept):
            parquet.write_table(table)
