"""Checks an install that has no extras. With --cuda, it must carry the CUDA extension."""

import importlib
import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from ielm_fast import IelmError, kernel
from ielm_fast.io import formats

IELM = Path(sysconfig.get_path("scripts"), "ielm")
FILES = {
    "a.md": "# Notes\n\nMara Lind was born in Oslo. She owns *two* boats.",
    "names.csv": "name\nMara Lind\nOslo\n",
    "carb/test.tsv": "Ada owns boats .\towns\tAda\tboats\n",
}
NEEDS = {
    "extract a.md --preset paper": "paper",
    "extract a.md --device cuda": "gpu",
    "corpus run a.md --out other --preset paper": "paper",
    "corpus run a.md --out other --executor ray": "ray",
    "benchmark carb --data . --out report": "plots",
    "benchmark carb --data . --model baseline:uniform": "paper",
    "benchmark paper --data . --out report": "paper",
    "benchmark names --data .": "edl",
    "study --data .": "paper",
    "draw Ada -o a.png": "paper",
    "tac edl a.md -o a.tsv": "edl",
    "train a.md --gold carb/test.tsv --out model": "train",
    "tac train . -o a.npz": "train",
}

with tempfile.TemporaryDirectory() as folder:
    for name, text in FILES.items():
        Path(folder, name).parent.mkdir(exist_ok=True)
        Path(folder, name).write_text(text)

    def ielm(line, status=0):
        done = subprocess.run([IELM, *line.split()], cwd=folder, capture_output=True, text=True)
        assert done.returncode == status, f"ielm {line}: {done.stderr}"
        return done.stderr if status else done.stdout

    assert json.loads(ielm("extract a.md").splitlines()[0])["relation"] == "was born in"
    ielm("corpus run a.md --out run")
    for format in formats.exported():
        ielm(f"corpus export run --merge --format {format} -o a.{format}")
    assert "two boats" in Path(folder, "a.graphml").read_text("utf-8")
    assert '"Oslo"' in ielm("graph show run Oslo")
    assert "a.md" in ielm("graph search run boats")
    ielm("kb build names.csv --out kb")
    assert '"object_id":"Oslo"' in ielm("kb facts a.md --schema tac2013 --kb kb")
    assert json.loads(ielm("benchmark carb --data . --json"))["f1"] == 1
    for line, extra in NEEDS.items():
        (message,) = ielm(line, status=1).splitlines()
        assert f"ielm-fast[{extra}]" in message, f"ielm {line}: {message}"

attention = np.full((1, 1, 2, 2), np.nan, np.float32)
try:
    kernel.merge(attention, [[kernel.Node(0, 2)]])
except IelmError as error:
    assert "NaN" in str(error)
else:
    raise AssertionError("the kernel's exception did not reach Python")
if "--cuda" in sys.argv:
    importlib.import_module("ielm_fast._cuda")
print("it works")
