"""Gathers what `make gpu-check` needs on a machine with no network, into .gpu-kit."""

import json
import shutil
import sys
from pathlib import Path

from transformers import AutoTokenizer
from tvm_ffi.libinfo import find_dlpack_include_path

from ielm_fast.config import PAPER_MODEL, Settings
from ielm_fast.paper.chunks import Chunker
from ielm_fast.scoring import carb, report

kit, gold = Path(".gpu-kit"), report.find_gold("carb", Path(sys.argv[1]), "test")
shutil.copytree(
    Path(find_dlpack_include_path(), "dlpack"), kit / "include/dlpack", dirs_exist_ok=True
)
shutil.copyfile(gold, kit / gold.name)
AutoTokenizer.from_pretrained(PAPER_MODEL).save_pretrained(kit / "tokenizer")
sentences = list(dict.fromkeys(item.sentence.strip() for item in carb.read_gold(gold)))
units = Chunker(Settings.pipeline, pretokenized=True).units(sentences)
(kit / "chunks.json").write_text(json.dumps(dict(zip(sentences, units, strict=True))))
