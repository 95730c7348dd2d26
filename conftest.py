"""What the tests and the benchmarks share."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    if "IELM_DATA" not in os.environ:
        pytest.skip("IELM_DATA does not name a folder of data sets")
    return Path(os.environ["IELM_DATA"])
