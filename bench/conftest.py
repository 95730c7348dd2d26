"""Benchmarks. Each states its figure, and a run ends with the table of them all."""

import gzip
import json

import pytest

FIGURES = {}


def pytest_runtest_setup(item):
    """With --benchmark-disable there is no time to state, so the input is not even built."""
    option = item.config.getoption
    untimed = option("benchmark_disable") and not option("benchmark_enable")
    if untimed and "timed" in item.fixturenames:
        pytest.skip("its figure is a time")


@pytest.fixture
def state():
    return FIGURES.__setitem__


@pytest.fixture
def timed(benchmark):
    """Times a call, and gives its result and its median seconds."""

    def run(call, rounds=1, setup=None):
        result = benchmark.pedantic(call, setup=setup, rounds=rounds)
        return result, benchmark.stats.stats.median

    return run


@pytest.fixture(scope="session")
def sentences(data):
    return (data / "carb/test.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="session")
def articles(data):
    with gzip.open(data / "wiki_text/en.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("figures")
    for name, figure in FIGURES.items():
        terminalreporter.write_line(f"{name:58} {figure}")
