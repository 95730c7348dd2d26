"""Everything but the encoder, whose outputs are replayed: what many cores or a GPU could get."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import inputs
from ielm_fast import Extractor, Triple
from ielm_fast.io import writing
from ielm_fast.model import backends, folder, labels
from ielm_fast.model.encoder import open_encoder

CHARACTERS = 2_500_000
SAMPLES = 500  # a second, of which thread holds the GIL


@pytest.fixture(scope="module")
def replayed(data):
    """Makes a job that writes the prose's triples, and gives it with its number of sentences."""
    texts, encoder, kept = inputs.articles(data, CHARACTERS), open_encoder(folder.SHIPPED), {}

    def replay(ids):
        if (key := ids.tobytes()) not in kept:
            attention, scores = encoder.run(*ids)
            kept[key] = attention, scores[..., : labels.COLUMNS].copy()
        return kept[key]

    def prepare(format, threads):
        def load(settings):
            engine = Extractor().engine
            engine.backend = backends.OnnxBackend(replay)
            engine.policy = engine.backend.policy
            return engine

        extractor = Extractor(threads=threads, load=load)

        def job():
            writing.write(extractor.stream(texts), format, Path(os.devnull), Triple, ())

        job()
        return job, extractor.counts.sentences

    return prepare


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_one_core(timed, state, replayed, format):
    job, sentences = replayed(format, 1)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        _, taken = timed(job, 7)
    finally:
        os.sched_setaffinity(0, cores)
    state(f"text to {format}, one core", f"{1e6 * taken / sentences:.1f} µs a sentence")


def test_every_core(timed, state, replayed):
    job, sentences = replayed("jsonl", None)
    state("text to jsonl, every core", f"{sentences / timed(job, 7)[1]:,.0f} sentences/s")


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_time_under_the_gil(state, replayed, format, tmp_path):
    """py-spy counts the samples in which some thread holds it, while the job runs in a loop."""
    (job, sentences), seconds, samples = replayed(format, 1), 4, tmp_path / "samples"
    spy = subprocess.Popen(
        [Path(sys.executable).with_name("py-spy"), "record", f"--pid={os.getpid()}", "--gil",
         "--nonblocking", f"--rate={SAMPLES}", f"--duration={seconds}", "--format=raw",
         f"--output={samples}"],
        stdout=subprocess.DEVNULL,
    )  # fmt: skip
    rounds, started = 0, time.perf_counter()
    while spy.poll() is None:
        job()
        rounds += 1
    each = (time.perf_counter() - started) / rounds / sentences
    held = sum(int(line.rpartition(" ")[2]) for line in samples.read_text().splitlines())
    state(
        f"text to {format}, under the GIL",
        f"{1e6 * each * held / seconds / SAMPLES:.1f} µs a sentence",
    )
