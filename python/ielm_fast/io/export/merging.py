"""Merges equal facts out of core. Only row numbers and digests are shuffled, never whole rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.io import sql

# DuckDB cannot spill lists to disk, so those of sources are made a share of the shards at a time.
_ROWS_IN_SHARE = 1_000_000
_EVIDENCE = "{'source': source, 'doc_id': doc_id, 'sentence_index': sentence_index}"
_FILE = 1 << 32  # a row's number is its file's number times this, plus its place there


def merge(
    database: DuckDBPyConnection,
    paths: Sequence[str],
    where: str,
    keys: str,
    identity: str,
    scratch: Path,
) -> str:
    """A table with the most confident of each set of equal rows, and their `count` and `sources`.

    `where` filters the rows, `keys` adds columns, and `identity` is a digest of those.
    """

    def rows(first: int, last: int) -> str:
        number = f"(file_index::BIGINT + {first}) * {_FILE} + file_row_number"
        return f"(SELECT *, {number} AS _row FROM {sql.parquet_files(paths[first:last])} {where})"

    def stored(name: str, query: str) -> Path:
        options = "FORMAT parquet, COMPRESSION lz4, ROW_GROUP_SIZE 30000"
        return sql.copy(database, query, options, scratch / f"{name}.parquet")

    database.execute("SET preserve_insertion_order = false")
    found = f"SELECT *, {keys} FROM {rows(0, len(paths))}"
    query = f"SELECT _row, confidence, {identity} AS fact, {_EVIDENCE} AS evidence FROM ({found})"
    marks = sql.parquet_files([stored("marks", query)])
    tie = "hash(evidence) % 1000003 * 1e-14"  # so that the order of the rows decides nothing
    query = f"""
        SELECT _row, best, evidence FROM {marks} JOIN (
            SELECT fact, arg_max(_row, confidence + {tie}) AS best
            FROM {marks} GROUP BY fact HAVING count(*) > 1) USING (fact)"""
    repeated = sql.parquet_files([stored("repeated", query)])
    outputs = []
    for first, last in _shares(database, marks, len(paths)):
        within = f"BETWEEN {first * _FILE} AND {last * _FILE - 1}"
        query = f"""
            SELECT own.* EXCLUDE _row, coalesce(len(_sources), 1) AS count,
                coalesce(list_sort(_sources), [{_EVIDENCE}]) AS sources
            FROM {rows(first, last)} AS own
            ANTI JOIN (SELECT _row FROM {repeated} WHERE _row {within} AND _row <> best)
                USING (_row)
            LEFT JOIN (
                SELECT best AS _row, list(evidence) AS _sources
                FROM {repeated} WHERE best {within} GROUP BY best) USING (_row)"""
        outputs.append(stored(f"merged{first}", query))
    return sql.parquet_files(outputs)


def _shares(database: DuckDBPyConnection, marks: str, files: int) -> Iterator[tuple[int, int]]:
    sizes = dict(
        database.execute(f"SELECT _row // {_FILE}, count(*) FROM {marks} GROUP BY ALL").fetchall()
    )
    first = size = 0
    for last in range(1, files + 1):
        size += sizes.get(last - 1, 0)
        if size >= _ROWS_IN_SHARE or last == files:
            yield first, last
            first, size = last, 0
