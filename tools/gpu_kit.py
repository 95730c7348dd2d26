"""Gathers what `make gpu-check` needs on a machine with no network, into .gpu-kit."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from gpu_environment import PROVIDED
from packaging.requirements import Requirement
from transformers import AutoTokenizer
from tvm_ffi.libinfo import find_dlpack_include_path

from ielm_fast.config import PAPER_MODEL, Settings
from ielm_fast.paper.chunks import Chunker
from ielm_fast.scoring import carb, report

KIT = Path(".gpu-kit")
TESTING = ["pytest", "pytest-benchmark", "hypothesis"]
# Large, and not imported by the check. Of the first, the kit takes one header.
LEFT_OUT = ["apache-tvm-ffi", "duckdb", "pycountry"]
PLATFORMS = ["manylinux2014_x86_64", *(f"manylinux_2_{n}_x86_64" for n in range(17, 35))]


def gather_packages(python_version):
    declared = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
    project = declared["project"]
    needs = declared["build-system"]["requires"] + project["dependencies"]
    needs += project["optional-dependencies"]["gpu"] + TESTING
    carried = [need for need in needs if Requirement(need).name not in PROVIDED + LEFT_OUT]
    (KIT / "requirements.txt").write_text("\n".join(carried) + "\n")
    download = ["download", "--quiet", "--only-binary=:all:", "--python-version", python_version]
    download += [f"--platform={name}" for name in PLATFORMS]
    download += ["--dest", KIT / "wheels", "--requirement", KIT / "requirements.txt"]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    for name in PROVIDED:  # another package may have brought it along
        for wheel in KIT.glob(f"wheels/{name}-*.whl"):
            wheel.unlink()
    shutil.copytree(Path(find_dlpack_include_path(), "dlpack"), KIT / "include/dlpack")


def gather_data(data):
    gold = report.find_gold("carb", Path(data), "test")
    shutil.copyfile(gold, KIT / gold.name)
    AutoTokenizer.from_pretrained(PAPER_MODEL).save_pretrained(KIT / "tokenizer")
    sentences = list(dict.fromkeys(item.sentence.strip() for item in carb.read_gold(gold)))
    units = Chunker(Settings.pipeline, pretokenized=True).units(sentences)
    (KIT / "chunks.json").write_text(json.dumps(dict(zip(sentences, units, strict=True))))


if __name__ == "__main__":
    shutil.rmtree(KIT, ignore_errors=True)
    KIT.mkdir()
    gather_data(sys.argv[1])
    gather_packages(sys.argv[2])
