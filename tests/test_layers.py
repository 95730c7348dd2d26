"""Imports run one way, and each heavy library has its owners and loads only when used."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from ielm_fast import _core

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "python/ielm_fast"
# A part imports only from the lines above its own.
LAYERS = """errors cards version _core _cuda
    records
    config text
    runtime
    kernel
    model paper
    reference
    presets
    entities
    extractor
    io
    graph
    corpus
    kb
    tac knowledge_graph
    scoring datasets
    integrations evaluation
    training
    cli __init__
    __main__"""
RANK = {name: rank for rank, names in enumerate(LAYERS.splitlines()) for name in names.split()}
# Besides these, the code that trains may use any.
OWNERS = {
    "onnxruntime": "runtime.session",
    "onnx": "runtime.onnx_graph",
    "transformers": "paper.huggingface",
    "torch": "model paper runtime",
    "spacy": "paper.chunks paper.pipelines integrations.spacy",
    "duckdb": "graph io.sql io.writers io.export kb.staging",
    "pyarrow": "runtime.pipeline graph knowledge_graph io corpus kb.staging",
    "ray": "corpus.ray_workers",
    "matplotlib": "evaluation.plots",
    "scipy": "scoring.clusters",
    "pypdfium2": "io.readers.pdf",
    "pptx": "io.readers.slides",
    "lxml": "io.readers.archives",
    "selectolax": "io.readers.blocks",
    "langchain_neo4j": "integrations.langchain",
    "llama_index": "integrations.llama_index",
    "sklearn": "",
}


# Where the native encoder does not cover the processor, ONNX Runtime takes its place.
FOR_THE_ENCODER = [] if _core.Encoder.instruction_sets() else ["numpy", "onnxruntime"]


def name_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imports(module):
    """What it imports anywhere: the package's modules by their short names, and other libraries."""
    ours, others = set(), set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{module} has a relative import"
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                library, _, name = (base + alias.name).partition(".")
                if library != "ielm_fast":
                    others.add(library)
                else:
                    ours.add(name if name in MODULES or name in RANK else name.rpartition(".")[0])
    return {name or "__init__" for name in ours}, others


def part(module):
    return module.partition(".")[0]


def test_imports_run_one_way():
    wrong = [
        (module, other)
        for module in MODULES
        for other in imports(module)[0]
        if part(other) != part(module) and RANK[part(other)] >= RANK[part(module)]
    ]
    assert wrong == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports(module)[0] for module in MODULES}
    # A package's own file may gather what its modules, which import from it, define.
    graph = {m: {o for o in others if not o.startswith(f"{m}.")} for m, others in graph.items()}
    assert set(MODULES) <= set(TopologicalSorter(graph).static_order())


def test_each_heavy_library_keeps_to_its_owners():
    strays = [
        (module, library)
        for module in MODULES
        for library in imports(module)[1] & OWNERS.keys()
        if "training" not in module.split(".")
        and not any(f"{module}.".startswith(f"{owner}.") for owner in OWNERS[library].split())
    ]
    assert strays == []


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("import ielm_fast.cli", []),
        ("import ielm_fast.scoring.report, ielm_fast.scoring.edl", ["numpy"]),
        ("from ielm_fast import extract; extract('Ada owns boats.')", FOR_THE_ENCODER),
        ("from ielm_fast.kb import FactExtractor as F; F('tac2013')", FOR_THE_ENCODER),
    ],
)
def test_libraries_load_only_when_used(code, needed):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert sorted({*OWNERS, "numpy"}.intersection(loaded)) == needed


def test_the_native_core_includes_only_itself_and_the_standard_library():
    text = "".join(path.read_text("utf-8") for path in (ROOT / "cpp/core").rglob("*.*"))
    headers = set(re.findall(r"#include (\S+)", text))
    assert headers
    # Only POSIX can tell a pool of a fork. The other two come with the compiler.
    allowed = r'<\w+>|<(pthread|immintrin|cpuid)\.h>|"core/[\w/]+\.h"'
    assert [name for name in headers if not re.fullmatch(allowed, name)] == []
