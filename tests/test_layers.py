"""Imports run one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "python/ielm_fast"
LAYERS = [
    "errors records version labels _core",
    "files config devices outputs",
    "kernel scoring rows",
    "text compose",
    "models",
    "presets datasets",
    "entities pipeline",
    "extractor",
    "reference benchmark spacy_component view",
    "corpus training",
    "kb",
    "tac",
    "cli __init__",
    "__main__",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
# Loaded on request only: the reference as an engine, and the view by a notebook.
UPWARD = {("presets", "reference"), ("records", "view")}


@pytest.mark.parametrize(
    "part", sorted({p.relative_to(PACKAGE).parts[0] for p in PACKAGE.rglob("*.py")})
)
def test_imports_run_one_way(part):
    own = part.removesuffix(".py")
    imported = set()
    for path in (PACKAGE / part).rglob("*.py") if own == part else [PACKAGE / part]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ielm_fast"):
                imported.update(node.module.split(".")[1:2] or [alias.name for alias in node.names])
    assert [name for name in imported if RANK[name] > RANK[own] and (own, name) not in UPWARD] == []
