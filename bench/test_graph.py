"""Text to a graph, a large run to a graph, and questions on a million edges."""

import os
import random
import statistics
from itertools import pairwise

import duckdb
import pyarrow.parquet as pq
import pytest

from ielm_fast import Graph
from ielm_fast.corpus.manifest import Manifest, Unit, mark_end
from ielm_fast.corpus.store import Store
from ielm_fast.graph.rows import Writer
from ielm_fast.io.sql import parquet_files
from processes import ielm, seconds, write_jsonl

TRIPLES = int(os.environ.get("IELM_EXPORT_ROWS", 30_000_000))
EDGES = int(os.environ.get("IELM_GRAPH_EDGES", 1_000_000))
FORMAT = os.environ.get("IELM_GRAPH_FORMAT", "neo4j")


def test_text_to_graph(state, articles, tmp_path):
    corpus = write_jsonl(tmp_path / "a.jsonl", articles * 2)
    plain, graph = (
        min(seconds(lambda f=name: ielm("extract", corpus, "-o", tmp_path / f)) for _ in range(2))
        for name in ("out.jsonl", "out.graphml")
    )
    state("text to GraphML, against text to JSONL", f"{plain / graph:.0%}")


@pytest.fixture(scope="module")
def real(articles, tmp_path_factory):
    """A run of real articles: its folder, its triples and its edges."""
    folder = tmp_path_factory.mktemp("real")
    ielm("corpus", "run", write_jsonl(folder / "a.jsonl", articles), "--out", folder / "run")
    query = f"SELECT sum(len(edges)) FROM '{folder}/run/graph/*.parquet'"
    ((edges,),) = duckdb.sql(query).fetchall()
    return folder / "run", pq.read_table(folder / "run/shards", columns=[]).num_rows, edges


def generate(run, copies, folder):
    """The same sentences again and again. In each copy, three in ten names and concepts are new.

    The graph is made without the shards of triples, so one real shard stands for each.
    """
    database = duckdb.connect()
    database.execute(f"""
        CREATE TABLE real AS FROM {parquet_files(sorted(run.glob("graph/*.parquet")))};
        CREATE TABLE kept AS
        SELECT document, list(e.key) AS _kept
        FROM (SELECT document, unnest(entities) AS e FROM real)
        WHERE e.kind IN ('name', 'concept') AND e.key % 10 >= 3
            AND (e.type <> 'PER' OR contains(e.label, ' ')) GROUP BY document;
        CREATE TABLE marked AS SELECT real.*, coalesce(_kept, []) AS _kept
        FROM real LEFT JOIN kept USING (document) ORDER BY doc_id, sentence_index""")
    store, unit = Store(folder), Unit(0, {})
    for name in ("shards", "graph"):
        (folder / name).mkdir(parents=True)
    for copy in range(copies):
        name, ending = (
            f"0000000-{copy:07d}.parquet",
            "".join(chr(97 + int(d)) for d in f"{copy:03d}"),
        )

        def new(key, copy=copy):
            return f"CASE WHEN list_contains(_kept, {key}) THEN {key} ELSE hash({key}, {copy}) END"

        label = f"""CASE WHEN e.kind IN ('name', 'concept') AND e.key % 10 < 3
            THEN e.label || '{ending}' ELSE e.label END"""
        table = database.sql(f"""
            SELECT * EXCLUDE _kept REPLACE (
                hash(document, {copy}) AS document, doc_id || '/{copy}' AS doc_id,
                list_transform(entities, lambda e:
                    struct_update(e, key := {new("e.key")}, label := {label})) AS entities,
                list_transform(mentions, lambda m: struct_update(m, key := {new("m.key")}))
                    AS mentions,
                list_transform(edges, lambda e: struct_update(
                    e, subject := {new("e.subject")}, object := {new("e.object")})) AS edges)
            FROM marked""").to_arrow_table()
        with Writer(str(folder / "graph" / name)) as writer:
            for batch in table.cast(writer.schema).to_batches(5000):
                writer.write(batch)
        os.link(min(run.glob("shards/*")), folder / "shards" / name)
    mark_end(store, unit, copies)
    Manifest({"preset": "default"}, str(folder), 1, [unit], 1).write(store)
    return folder


def test_a_large_run_to_a_graph(timed, state, real, tmp_path):
    run, triples, edges = real
    copies = -(-TRIPLES // triples)
    folder, output = generate(run, copies, tmp_path / "run"), tmp_path / f"out.{FORMAT}"
    peak, taken = timed(lambda: ielm("corpus", "export", folder, "-o", output))
    figure = f"{taken:.0f} s, {peak:.0f} MB"
    state(f"{copies * triples:,} triples to {FORMAT} with {copies * edges:,} edges", figure)


def test_questions(state, real, tmp_path):
    run, _, edges = real
    copies = -(-EDGES // edges)
    graph = Graph.from_run(generate(run, copies, tmp_path / "run"))
    state(f"the index of {copies * edges:,} edges", f"{seconds(lambda: graph.search('a')):.0f} s")
    query = f"""SELECT DISTINCT e.label, sentence FROM (
        SELECT unnest(entities) AS e, sentence FROM '{run}/graph/*.parquet')
        WHERE e.kind = 'name' AND e.key % 10 >= 3 AND e.edges > 1 AND contains(e.label, ' ')
        ORDER BY ALL"""
    asked = random.Random(0).sample(duckdb.sql(query).fetchall(), 50)
    questions = [f"Who {' '.join(text.split()[-10:])} of {name}?" for name, text in asked]
    ids = [found[0].id for name, _ in asked if (found := nodes_named(graph, name))]
    calls = {
        "show": [lambda id=id: graph.show(id) for id in ids],
        "path": [lambda a=a, b=b: graph.path(a, b) for a, b in pairwise(ids)],
        "search": [lambda q=question: graph.search(q) for question in questions],
    }
    for name, own in calls.items():
        times = [1000 * seconds(call) for call in own]
        state(f"{name}: median, longest", f"{statistics.median(times):.1f} ms, {max(times):.0f} ms")


def nodes_named(graph, name):
    try:
        return [graph.show(name).node]
    except LookupError as error:
        return error.candidates
