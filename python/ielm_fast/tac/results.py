"""Reads a finished corpus run's rows, and writes an EDL run from them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ielm_fast.corpus.export import finished_shards
from ielm_fast.corpus.store import Store
from ielm_fast.io import sql
from ielm_fast.runtime.files import replacing
from ielm_fast.tac.strings import column


def rows(run: Path, query: str) -> Iterator[tuple[Any, ...]]:
    """Streams a query over the view `results`, out of core."""
    with sql.database() as (connection, _):
        connection.execute(
            f"CREATE VIEW results AS FROM {sql.parquet_files(finished_shards(Store(run)))}"
        )
        connection.execute(query)
        while found := connection.fetchmany(10_000):
            yield from found


def write_edl(run: Path, output: Path, run_id: str) -> int:
    """The eight columns of 2016. NIL numbers are shared by all documents and languages."""
    query = """
        SELECT doc_id, start, "end", text, coalesce(link, printf('NIL%05d', number)),
            kind, form, confidence
        FROM results LEFT JOIN (
            SELECT cluster, row_number() OVER (ORDER BY cluster) AS number
            FROM (SELECT DISTINCT cluster FROM results WHERE link IS NULL)) USING (cluster)
        ORDER BY doc_id, start"""
    count = 0
    with replacing(output) as file:
        for count, (document, start, end, text, entity, kind, form, confidence) in enumerate(
            rows(run, query), 1
        ):
            place = f"{column(document)}:{start}-{end - 1}"
            cells = (
                run_id,
                f"M{count:08d}",
                text,
                place,
                column(entity),
                kind,
                form,
                f"{confidence:.3f}",
            )
            file.write("\t".join(cells).encode() + b"\n")
    return count
