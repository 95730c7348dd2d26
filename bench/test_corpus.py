"""A corpus run's memory, crashes and Ray, and exports at the paper's scale."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import deque

import pyarrow.parquet as pq
import pytest

import inputs
from ielm_fast import Extractor, Settings
from ielm_fast.corpus.runner import RunOptions, run
from ielm_fast.corpus.stage import Stage
from ielm_fast.io.formats import RECORD
from processes import ielm, seconds, write_jsonl

EXPORTED = int(os.environ.get("IELM_EXPORT_ROWS", 30_000_000))


def test_memory_of_a_worker(state, articles, tmp_path):
    small, large = (
        ielm(
            "corpus", "run", write_jsonl(tmp_path / f"{n}.jsonl", texts), "--out", tmp_path / str(n)
        )
        for n, texts in enumerate((articles[::5], articles * 2))
    )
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
        pq.read_table(tmp_path / "out/shards").drop_columns(RECORD).to_pylist()
        == pq.read_table(tmp_path / "whole.parquet").to_pylist()
    )
    state("after kill -9 at 20 random points", "equal to one uninterrupted extraction")


def test_run_on_ray(timed, state, articles, tmp_path):
    corpus, extractor = write_jsonl(tmp_path / "a.jsonl", articles * 2), Extractor()
    piped = seconds(lambda: deque(extractor.pipe(articles * 2), 0))
    pytest.importorskip("ray")
    from ielm_fast.corpus.ray_workers import connected

    with connected(address="local"):
        on_ray = RunOptions(executor="ray")
        _, taken = timed(lambda: run([corpus], tmp_path / "out", Stage(Settings()), options=on_ray))
    state("corpus run on a local Ray that is up, against pipe", f"{piped / taken:.0%}")


@pytest.fixture(scope="module")
def generated(articles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    return folder, inputs.run(articles[:600], EXPORTED, folder)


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
