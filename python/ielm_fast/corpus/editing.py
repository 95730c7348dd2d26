"""Rewrites a shard when some of its sources have moved, changed or gone."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast.corpus import shards
from ielm_fast.corpus.store import Store

# Each may hold a file of a shard's name, whose rows have a `source` and a `doc_id`.
FOLDERS = (shards.GRAPH_FOLDER, shards.FOLDER)
_EDITION = b"ielm-edition"


def keep_sources(store: Store, name: str, staying: Mapping[str, str], edition: int) -> None:
    """Keeps the rows of these sources only, under their new names. Once for each edition."""
    with shards.reading(name):
        for folder in FOLDERS:
            with suppress(FileNotFoundError):
                _rewrite(store, f"{folder}/{name}", staying, str(edition).encode())


def _rewrite(store: Store, path: str, staying: Mapping[str, str], edition: bytes) -> None:
    with store.open(path) as file:
        stored = pq.ParquetFile(file)
        notes = dict(stored.metadata.metadata or {})
        if notes.get(_EDITION) == edition:  # renaming twice could undo a swap of two names
            return
        groups = [stored.read_row_group(number) for number in range(stored.num_row_groups)]
        schema = stored.schema_arrow
    notes.pop(b"ARROW:schema", None)
    if (key := shards.REPORT.encode()) in notes:
        notes[key] = _renamed_report(notes[key], staying)
    with store.writing(path) as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in groups:
            writer.write_table(_renamed_rows(table, staying))
        writer.add_key_value_metadata(notes | {_EDITION: edition})


def _renamed_report(stored: bytes, staying: Mapping[str, str]) -> bytes:
    report = json.loads(stored)
    counts = {staying[name]: own for name, own in report["counts"].items() if name in staying}
    broken = [[staying[name], *rest] for name, *rest in report["broken"] if name in staying]
    return json.dumps(report | {"counts": counts, "broken": broken}).encode()


def _renamed_rows(table: pa.Table, staying: Mapping[str, str]) -> pa.Table:
    table = table.filter(pa.array([s in staying for s in table["source"].to_pylist()], pa.bool_()))
    names, ids = table["source"].to_pylist(), table["doc_id"].to_pylist()
    columns = {
        "source": [staying[name] for name in names],
        "doc_id": [_new_id(id, name, staying[name]) for id, name in zip(ids, names, strict=True)],
    }
    for name, values in columns.items():
        field = table.field(name)
        table = table.set_column(
            table.column_names.index(name), field, pa.array(values, field.type)
        )
    return table


def _new_id(id: str, old: str, new: str) -> str:
    """An id that was made from the file's name: alone, with a record's number, or with a member."""
    if old == new or not id.startswith(old):
        return id
    rest = id[len(old) :]
    numbered = rest[:1] == ":" and rest[1:].isdecimal()
    member = rest[:1] == "/" and bool(PurePosixPath(old).suffix)
    return new + rest if not rest or numbered or member else id
