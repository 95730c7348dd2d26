"""Both presets on a GPU, from the files that `make gpu-kit` gathers.

With IELM_DEVICE=cpu the same steps run small on the CPU, as a rehearsal.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
import transformers

from ielm_fast import Extractor, Settings
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.registry import evaluate
from ielm_fast.kernel import Kind
from ielm_fast.paper import attention_source
from ielm_fast.paper.engine import Paper
from ielm_fast.paper.subwords import Unit
from ielm_fast.reference.paper import BATCH_SIZE, Reference
from processes import seconds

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


def kernel_share(call):
    if not ON_GPU:
        return "no device"
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        call()
    times = {event.key: event.self_device_time_total for event in profile.key_averages()}
    ours = sum(time for name, time in times.items() if "run_job" in name)
    return f"{ours / sum(times.values()):.1%}"


def test_default(timed, state, chunked, tmp_path):
    extractor = Extractor(device=DEVICE)
    texts = [" ".join(chunked)] * (600 if ON_GPU else 1)

    def to_jsonl(texts):
        with (tmp_path / "out.jsonl").open("wb") as file:
            file.writelines(chunk.table.json_lines() for chunk in extractor.stream(texts))

    to_jsonl(texts[:30])
    before = extractor.counts.sentences
    _, taken = timed(lambda: to_jsonl(texts))
    state(
        "default, text to JSONL", f"{(extractor.counts.sentences - before) / taken:.0f} sentences/s"
    )
    state("default, the kernel's share of device time", kernel_share(lambda: to_jsonl(texts[:30])))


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
    state(
        "paper, the kernel's share of device time",
        kernel_share(lambda: paper.search(parts[0])),
    )
