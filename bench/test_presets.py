"""Both presets against the reference, on CaRB's test sentences. Loading is not timed."""

import os
import subprocess
import sys
from statistics import median, quantiles

import pytest

from ielm_fast import Extractor, Settings, extract, kernel, reference
from ielm_fast.io.extractions import Extraction
from ielm_fast.reference.paper import BATCH_SIZE
from ielm_fast.reference.search import search
from ielm_fast.scoring import carb, report
from processes import ielm, seconds, write_jsonl

AS_GIVEN = {"lines": True, "pretokenized": True}
SEARCHES = {
    "the paper preset's": Settings("paper").search_options(causal=False),
    "a path for every pair": kernel.SearchOptions(),
}
_RIVAL = """
import sys, time
from triplet_extract import OpenIEExtractor
texts, extractor = sys.stdin.read().splitlines(), OpenIEExtractor()
extractor.extract_batch(texts[:2], progress=False)
started = time.perf_counter()
extractor.extract_batch(texts, progress=False)
print(time.perf_counter() - started)
"""


def triples(extractor, texts):
    return [triple for found in extractor.pipe(texts) for triple in found]


@pytest.fixture(scope="module")
def plain():
    return reference.Extractor(**AS_GIVEN)


@pytest.fixture(scope="module")
def baseline(plain, sentences):
    plain("A first call loads what is lazy .")
    found = []
    return seconds(lambda: found.extend(triples(plain, sentences))), found


@pytest.fixture(scope="module")
def attended(plain, sentences):
    engine, texts = plain.engine, sentences[:128]
    windows = engine.model.aligner.windows(texts, engine.chunker.units(texts))
    return [
        (engine.model.attention([w.ids for w in batch]), [w.nodes for w in batch])
        for batch in (windows[:64], windows[64:])
    ]


@pytest.mark.parametrize("name", SEARCHES)
def test_kernel(timed, state, attended, name):
    """In turns with the reference. A figure is the median of the turns' own ratios."""
    options, count = SEARCHES[name], sum(len(nodes) for _, nodes in attended)
    layouts = [(attention, kernel.Layout.of(nodes)) for attention, nodes in attended]
    turns = []

    def slow():
        return [path for batch in attended for path in search(*batch, options)]

    def fast(threads):
        return [kernel.search(*batch, options, threads=threads) for batch in layouts]

    def typical(threads):
        return median(seconds(lambda: fast(threads)) for _ in range(100))

    timed(lambda: turns.append((seconds(slow), typical(1), typical(None))), 15)
    assert [path[:4] for paths in fast(None) for path in paths] == [path[:4] for path in slow()]
    for side, cores in ((1, "one core"), (2, "all cores")):
        low, middle, high = quantiles([turn[0] / turn[side] for turn in turns])
        state(
            f"merge and search, {name}, {cores}",
            f"{middle:.0f}x (quartiles {low:.0f} and {high:.0f}), "
            f"{1e6 * median(turn[side] for turn in turns) / count:.1f} µs a sentence "
            f"against {1e6 * median(turn[0] for turn in turns) / count:.0f}",
        )


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_paper(timed, state, baseline, sentences, data, precision):
    paper = Extractor("paper", precision=precision, **AS_GIVEN)
    found, taken = timed(lambda: triples(paper, sentences))
    ours, theirs = ({(t.doc_id, str(t)) for t in each} for each in (found, baseline[1]))
    gold = carb.read_gold(data / "carb/test.tsv")
    f1 = report.score("carb", gold, list(map(Extraction.of, found))).scores["at_threshold"]["f1"]
    state("reference", f"{len(sentences) / baseline[0]:.1f} sentences/s")
    state(
        f"paper, {precision}",
        f"{baseline[0] / taken:.2f}x, {len(sentences) / taken:.1f} sentences/s, F1 {100 * f1:.2f}, "
        f"{len(ours & theirs) / len(ours | theirs):.2%} of triples shared",
    )


def test_default(timed, state, plain, sentences):
    """In turns with the reference, which does a batch before each round over all the sentences."""
    batches = [sentences[at : at + BATCH_SIZE] for at in range(0, len(sentences), BATCH_SIZE)]
    slow = []

    def fresh():  # an extractor that has seen none of the words
        slow.append(seconds(lambda: triples(plain, batches[len(slow)])))
        return (Extractor(**AS_GIVEN), sentences), {}

    plain("A first call loads what is lazy .")
    _, taken = timed(triples, len(batches), fresh)
    state(
        "default",
        f"{sum(slow) / taken:.0f}x, {len(sentences) / taken:.0f} sentences/s "
        f"against {len(sentences) / sum(slow):.1f}",
    )
    if python := os.environ.get("TRIPLET_EXTRACT_PYTHON"):
        done = subprocess.run(
            [python, "-c", _RIVAL], input="\n".join(sentences), text=True, stdout=-1, check=True
        )
        state("default, against triplet-extract", f"{float(done.stdout.split()[-1]) / taken:.0f}x")


def test_first_triple(timed, state):
    command = [sys.executable, "-m", "ielm_fast", "extract"]
    _, taken = timed(
        lambda: subprocess.run(command, input=b"Ada owns boats.", stdout=-1, check=True), 9
    )
    helped = [
        seconds(lambda: subprocess.run([*command[:3], "--help"], stdout=-1)) for _ in range(9)
    ]
    state("a new process to its first triple", f"{taken:.2f} s")
    state("ielm --help", f"{median(helped):.2f} s")


def test_one_sentence(timed, state):
    _, taken = timed(lambda: extract("Dylan was born in Minnesota."), 300)
    state("one short sentence, warm", f"{1000 * taken:.2f} ms")


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_memory(state, articles, tmp_path, preset):
    texts = articles[:700] if preset == "default" else articles[:30]
    options = ["--preset", "paper", "--precision", "int8"] if preset == "paper" else []
    small, large = (
        ielm("extract", write_jsonl(tmp_path / "a.jsonl", texts * n), *options) for n in (1, 10)
    )
    state(f"peak memory, {preset}, input times 1 and 10", f"{small:.0f} MB, {large:.0f} MB")
