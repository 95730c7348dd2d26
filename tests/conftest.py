import bz2
import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ielm_fast import Extractor
from tiny_dumps import wikidata, wikipedia

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA device, and torch sees none")


@pytest.fixture(scope="session")
def extractor():
    return Extractor()


@pytest.fixture(scope="session")
def prose():
    return (Path(__file__).parent.parent / "examples/lighthouses.txt").read_text("utf-8")


@pytest.fixture
def ielm(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder, and checks its exit status."""
    from ielm_fast.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        assert code == status, err
        result = subprocess.CompletedProcess(arguments, code, out, err)
        result.rows = [json.loads(line) for line in out.split("\n") if line.startswith('{"')]
        return result

    return run


@pytest.fixture
def command():
    return [sys.executable, "-m", "ielm_fast"]


@pytest.fixture(scope="session")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    (folder / "enwiki.xml.bz2").write_bytes(bz2.compress(wikipedia().encode()))
    (folder / "wikidata.json").write_text(wikidata())
    return folder


@pytest.fixture(scope="session")
def kb(dumps, tmp_path_factory):
    from ielm_fast.kb.build import build

    build([dumps], folder := tmp_path_factory.mktemp("kb"))
    return folder


@pytest.fixture(scope="module")
def one_pipeline():
    from ielm_fast.paper import chunks

    with pytest.MonkeyPatch.context() as patch:
        load = cache(chunks.load_pipeline)
        patch.setattr(chunks, "load_pipeline", lambda name, exclude: load(name, tuple(exclude)))
        yield


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The folder of a tiny model, by its architecture."""
    from tiny_models import save_model

    return cache(lambda name: save_model(name, tmp_path_factory.mktemp("model")))


@pytest.fixture
def load(tmp_path):
    """Saves a file, and gives its documents and the messages for what was set aside."""
    from ielm_fast import read

    def load(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        broken = []
        documents = list(read(tmp_path / name, set_aside=broken.append, **options))
        return documents, list(map(str, broken))

    return load
