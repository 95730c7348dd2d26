"""What each release wrote still opens. Its files are in stored/, and are never made again."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ielm_fast import Extractor


@pytest.fixture(
    autouse=True, params=sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda p: p.name
)
def release(request, tmp_path):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)


def need(name):
    if not Path(name).exists():
        pytest.skip(f"this release has no new {name}")


def test_a_corpus_run(ielm):
    ielm("corpus", "export", "run", "-o", "a.jsonl")
    rows = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert [(row["subject"], row["relation"], row["object_spans"]) for row in rows] == [
        ("Mara Lind", "was born in", [[22, 26]]),
        ("She", "founded", [[40, 45]]),
    ]


def test_the_graph_of_a_corpus_run(ielm):
    (found,) = ielm("graph", "show", "run", "Mara Lind").rows
    assert [edge["relation"] for edge in found["edges"]] == ["was born in", "founded"]


def test_the_knowledge_base_that_a_run_was_given(ielm):
    need("linked-run")
    (found,) = ielm("graph", "show", "linked-run", "Mara Lind").rows
    assert found["node"]["kb_id"] == "p1"


def test_a_model_folder():
    need("model")
    (triple,) = Extractor(model="model", resolve_pronouns=True)("Ada Orlo owns boats.")
    assert (triple.subject, triple.relation, triple.object) == ("Ada Orlo", "owns", "boats")


def test_a_knowledge_base_and_a_schema(ielm):
    need("kb")
    Path("a.txt").write_text("Mara Lind was born in Oslo.")
    (fact,) = ielm("kb", "facts", "a.txt", "--schema", "knowledgenet.toml", "--kb", "kb").rows
    assert (fact["predicate"], fact["subject_id"]) == ("PLACE_OF_BIRTH", "E0000001")


def test_a_slot_filling_index(ielm):
    need("index")
    lines = ielm("tac", "fill", "index", "--kb", "kb", "--name", "Mara Lind").stdout
    assert "per:place_of_birth ielm1 a.txt E0000003 Oslo" in lines


def test_a_built_data_set(ielm):
    need("tac-kbp-oie")
    (result,) = ielm("benchmark", "tac-kbp-oie", "--data", ".", "--json").rows
    assert result["gold"] == 6


@pytest.mark.parametrize(("run", "column"), [("kept-run", "url"), ("facts-run", "predicate")])
def test_runs_with_other_columns(ielm, run, column):
    need(run)
    stored = pq.read_table(f"{run}/shards").to_pylist()
    ielm("corpus", "export", run, "-o", "a.parquet")
    exported = pq.read_table("a.parquet").to_pylist()
    assert len(exported) == len(stored) == 4
    assert column in exported[0]
    assert [{name: row[name] for name in stored[0]} for row in exported] == stored
    assert "wrote 4 of 4" in ielm("corpus", "export", run, "--merge", "-o", "a.csv").stderr
