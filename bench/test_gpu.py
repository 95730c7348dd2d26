"""Both presets on a GPU, from the files that `make gpu-kit` gathers.

With IELM_DEVICE=cpu the same steps run small on the CPU, as a rehearsal.
"""

import json
import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import transformers

from ielm_fast import Extractor, Settings
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.registry import evaluate
from ielm_fast.kernel import Kind
from ielm_fast.paper import attention_source
from ielm_fast.paper.engine import Paper
from ielm_fast.paper.subwords import Unit
from ielm_fast.reference.paper import BATCH_SIZE, Reference
from ielm_fast.runtime.devices import thread_count
from processes import ielm, seconds, write_jsonl

KIT = Path(".gpu-kit")
DEVICE = os.environ.get("IELM_DEVICE")
ON_GPU = DEVICE != "cpu"
pytestmark = pytest.mark.skipif(DEVICE is None, reason="make gpu-check runs these")


@pytest.fixture(scope="module")
def chunked():
    stored = json.loads((KIT / "chunks.json").read_text())
    return {
        text: [Unit(a, b, Kind(kind)) for a, b, kind in units] for text, units in stored.items()
    }


def copies(chunked, count):
    """So many documents on a GPU, each with all of CaRB's test sentences."""
    return [" ".join(chunked)] * (count if ON_GPU else 1 + count // 2000)


def test_default(timed, state, chunked, tmp_path):
    extractor = Extractor(device=DEVICE)

    def to_jsonl(texts):
        before = extractor.counts.sentences
        with (tmp_path / "out.jsonl").open("wb") as file:
            file.writelines(chunk.table.json_lines() for chunk in extractor.stream(texts))
        return extractor.counts.sentences - before

    to_jsonl(copies(chunked, 30))
    sentences, taken = timed(lambda: to_jsonl(copies(chunked, 1000)))
    state("default, text to JSONL", f"{sentences / taken:.0f} sentences/s")


def test_default_corpus_run(state, chunked, tmp_path):
    def run(count):
        corpus = write_jsonl(tmp_path / f"{count}.jsonl", copies(chunked, count))
        out = tmp_path / f"run{count}"
        taken = seconds(lambda: ielm("corpus", "run", corpus, "--out", out, "--device", DEVICE))
        return json.loads((out / "summary.json").read_text())["sentences"], taken

    (few, start), (many, taken) = run(1), run(2000)
    state("default, a corpus run", f"{many / taken:.0f} sentences/s")
    state(
        "  the same, less a small run's time", f"{(many - few) / (taken - start):.0f} sentences/s"
    )


def test_default_on_the_host_alone(state, chunked):
    def rate(threads):
        extractor = Extractor(threads=threads)
        taken = seconds(lambda: deque(extractor.pipe(copies(chunked, 10 * threads)), 0))
        return extractor.counts.sentences / taken

    one, cores = rate(1), thread_count(None)
    state(f"default, pipe on {cores} cores", f"{rate(cores) / one:.1f}x one core's {one:.0f}/s")


def test_default_quality(state):
    for device in (DEVICE, "cpu"):
        result = evaluate("carb", EvalConfig(KIT), Settings(device=device)).scores
        state(f"default, CaRB F1 on {device}", f"{100 * result['f1']:.2f}")


def test_paper(timed, state, chunked, tmp_path):
    class Precomputed:
        version = "precomputed"

    transformers.AutoTokenizer.from_pretrained(KIT / "tokenizer").save_pretrained(tmp_path)
    config = transformers.BertConfig(vocab_size=28996, num_hidden_layers=12 if ON_GPU else 1)
    transformers.BertModel(config).save_pretrained(tmp_path)
    settings = Settings("paper", str(tmp_path), DEVICE)
    plain = Reference(settings, Precomputed)
    paper = Paper(settings, Precomputed, attention_source.load(settings))
    windows = plain.model.aligner.windows(list(chunked), list(chunked.values()))[
        : None if ON_GPU else 64
    ]
    batches = [windows[first : first + BATCH_SIZE] for first in range(0, len(windows), BATCH_SIZE)]
    plain.search(batches[0])
    slow = seconds(lambda: [plain.search(batch) for batch in batches]) / len(windows)
    parts = [windows * 4] * 16 if ON_GPU else [windows]
    with ThreadPoolExecutor(4) as pool:
        _, taken = timed(lambda: list(pool.map(paper.search, parts)), 3)
    fast = taken / sum(map(len, parts))
    state(
        f"paper, model and kernel, {paper.source.backend.name}",
        f"{slow / fast:.1f}x, {1 / fast:.0f} sentences/s",
    )
