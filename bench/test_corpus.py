"""Corpus runs against `pipe` on the same text, and exports at the paper's scale."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import deque

import duckdb
import pyarrow.parquet as pq
import pytest

from ielm_fast import Extractor, Settings, read
from ielm_fast.corpus.manifest import Manifest, Unit, mark_end
from ielm_fast.corpus.runner import RunOptions, run
from ielm_fast.corpus.stage import Stage
from ielm_fast.corpus.store import Store
from processes import ielm, seconds, write_jsonl

EXPORTED = int(os.environ.get("IELM_EXPORT_ROWS", 30_000_000))


def piped(texts):
    extractor = Extractor()
    return seconds(lambda: deque(extractor.pipe(texts), 0))


@pytest.fixture(scope="module")
def corpus(articles, tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "a.jsonl", articles * 2), piped(
        articles * 2
    )


def test_extract(timed, state, corpus, tmp_path):
    _, taken = timed(lambda: ielm("extract", corpus[0], "-o", tmp_path / "out.jsonl"))
    state("ielm extract, with start-up, against pipe", f"{corpus[1] / taken:.0%}")


def test_run(timed, state, corpus, articles, tmp_path):
    large, taken = timed(lambda: ielm("corpus", "run", corpus[0], "--out", tmp_path / "large"))
    tenth = write_jsonl(tmp_path / "tenth.jsonl", articles[::5])
    small = ielm("corpus", "run", tenth, "--out", tmp_path / "small")
    state("corpus run, with start-up, against pipe", f"{corpus[1] / taken:.0%}")
    state("peak memory of a worker, corpus times 1 and 10", f"{small:.0f} MB, {large:.0f} MB")


def test_kills(state, articles, tmp_path):
    corpus = write_jsonl(tmp_path / "a.jsonl", articles)
    command = [
        sys.executable,
        "-m",
        "ielm_fast",
        "corpus",
        "run",
        corpus,
        "--out",
        tmp_path / "out",
    ]
    chance, kills = random.Random(0), 0
    while kills < 20:
        with subprocess.Popen(command, start_new_session=True) as process:
            time.sleep(chance.uniform(0.3, 1.5))
            if process.poll() is not None:  # it had finished, so begin again
                shutil.rmtree(tmp_path / "out")
                continue
            os.killpg(process.pid, signal.SIGKILL) if kills % 2 else process.kill()
            kills += 1
    subprocess.run(command, check=True)
    ielm("extract", corpus, "-o", tmp_path / "whole.parquet")
    assert (
        pq.read_table(tmp_path / "out/shards").to_pylist()
        == pq.read_table(tmp_path / "whole.parquet").to_pylist()
    )
    state("after kill -9 at 20 random points", "equal to one uninterrupted extraction")


def test_run_on_a_dump(timed, state, data, tmp_path):
    dump = data / "mediawiki_xml/enwiki-pages-articles-shortened.xml.bz2"
    _, taken = timed(lambda: ielm("corpus", "run", dump, "--out", tmp_path / "out"))
    state("corpus run on a MediaWiki dump, against pipe", f"{piped(list(read(dump))) / taken:.0%}")


def test_run_on_ray(timed, state, corpus, tmp_path):
    ray = pytest.importorskip("ray")
    ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")
    try:
        on_ray = RunOptions(executor="ray")
        _, taken = timed(
            lambda: run([corpus[0]], tmp_path / "out", Stage(Settings()), options=on_ray)
        )
    finally:
        ray.shutdown()
    state("corpus run on a local Ray that is up, against pipe", f"{corpus[1] / taken:.0%}")


@pytest.fixture(scope="module")
def generated(articles, tmp_path_factory):
    """Real triples over and over, with subjects changed so that a third repeat another."""
    folder = tmp_path_factory.mktemp("generated")
    ielm("extract", write_jsonl(folder / "a.jsonl", articles[:600]), "-o", folder / "real.parquet")
    real, store = pq.read_table(folder / "real.parquet"), Store(folder / "run")
    (folder / "run/shards").mkdir(parents=True)
    copies, unit = 8, Unit(0, {})
    count = -(-EXPORTED // (copies * len(real)))
    for number in range(count):
        duckdb.from_arrow(real).query(
            "real",
            f"SELECT real.* REPLACE (doc_id || '/{number}/' || n AS doc_id, "
            f"subject || ' ' || ({number} * {copies} + n) * 2 // 3 AS "
            f"subject) FROM real, range({copies}) t(n)",
        ).write_parquet(store.path(f"shards/0000000-{number:07d}.parquet"), compression="zstd")
    mark_end(store, unit, count)
    Manifest({}, str(folder), 1, [unit], 1).write(store)
    return folder / "run", count * copies * len(real)


@pytest.mark.parametrize("options", [[], ["--merge"]], ids=["filtered", "merged"])
def test_export(timed, state, generated, tmp_path, options):
    output = tmp_path / "out.parquet"
    arguments = [
        "corpus",
        "export",
        generated[0],
        "-o",
        output,
        "--min-relation-count",
        "10",
        *options,
    ]
    peak, taken = timed(lambda: ielm(*arguments))
    output.unlink()
    state(
        f"export of {generated[1]:,} triples {' '.join(options)}", f"{taken:.0f} s, {peak:.0f} MB"
    )
