"""A run knows its files by their content: none is lost or doubled when they move or go away."""

import json
import os
import shutil
from pathlib import Path

import networkx
import pyarrow.parquet as pq
import pytest

from ielm_fast import Settings
from ielm_fast.corpus import editing, runner
from ielm_fast.corpus.export import export
from ielm_fast.errors import IelmError
from ielm_fast.io.readers.reader import Reader
from stages import Echo

MANY = [f"record{n}" for n in range(60)]


class InProcess:
    """A worker with no process to start, which these tests have no use for."""

    def __init__(self, load, fork):
        self._worker = load()

    def available(self, unneeded):
        return True

    def call(self, method, *arguments, timeout=None):
        return getattr(self._worker, method)(*arguments)

    def stop(self):
        pass


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "LocalWorker", InProcess)


def write(name, *texts):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    os.utime(name, ns=(0, 0))  # as from an archive: equal times prove nothing


def go(*inputs, out="run", **options):
    return runner.run(inputs, out, Echo(), options=runner.RunOptions(workers=1, **options))


def stored(out="run", column="source"):
    table = pq.read_table(f"{out}/shards").to_pydict()
    return sorted(zip(table["subject"], table[column], strict=True))


def texts(out="run"):
    return [text for text, _ in stored(out)]


@pytest.mark.parametrize("removed", [True, False])
def test_a_second_batch_leaves_the_first(removed):
    for month in ("jan", "feb"):
        write(f"{month}/part-0.jsonl", month)
        write(f"{month}/notes.jsonl", "the same notes")
    go("jan")
    if removed:
        shutil.rmtree("jan")
    assert go("feb").vanished == 1
    assert texts() == ["feb", "jan", "the same notes"]
    go("feb", prune=True)
    assert texts() == ["feb", "the same notes"]


def test_a_run_that_is_carried_to_the_next_batch_keeps_the_first():
    write("jan/part-0.jsonl", "jan")
    write("feb/part-0.jsonl", "feb")
    go("jan", out="jan/run")
    Path("jan/run").rename("feb/run")
    go("feb", out="feb/run")
    assert texts("feb/run") == ["feb", "jan"]


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_a_project_goes_on_in_another_place(carry):
    write("one/data/a.jsonl", "a")
    write("one/data/b.jsonl", "b")
    go("one/data", out="one/run")
    carry("one", "deep/two")
    write("deep/two/data/b.jsonl", "B")
    summary = go("deep/two/data", out="deep/two/run")
    assert (summary.shards_done, summary.vanished) == (1, 0)
    assert stored("deep/two/run") == [("B", "b.jsonl"), ("a", "a.jsonl")]


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_a_corpus_in_another_place_keeps_its_names(carry):
    write("data/a.jsonl", "a")
    write("data/sub/b.jsonl", "b")
    go("data")
    carry("data", "elsewhere/data")
    assert go("elsewhere/data").shards_done == 0
    assert stored() == [("a", "a.jsonl"), ("b", "sub/b.jsonl")]


def test_results_follow_a_file_that_moves():
    write("data/a.jsonl", *MANY)
    write("data/b.jsonl", "b")
    with Path("data/a.jsonl").open("a") as file:
        file.write("{oops\n")
    go("data")
    Path("data/old").mkdir()
    Path("data/a.jsonl").rename("data/old/c.jsonl")
    write("data/a.jsonl", "new")
    summary = go("data")
    go("data", out="fresh")
    assert (summary.shards_done, summary.vanished) == (1, 0)
    assert [broken.source for broken in summary.examples] == ["old/c.jsonl"]
    assert (stored(), stored(column="doc_id")) == (stored("fresh"), stored("fresh", "doc_id"))


def test_the_graph_follows_files_that_move_change_and_go(ielm):
    def graph(run, *options):
        ielm("corpus", "run", "data", "--out", run, "--workers", 1, *options)
        ielm("corpus", "export", run, "-o", "out.graphml")
        read = networkx.read_graphml("out.graphml")
        nodes = dict(read.nodes(data=True))  # the ids of a document's own nodes outlast a move
        edges = [(nodes[start], nodes[end], own) for start, end, own in read.edges(data=True)]
        return sorted(map(str, nodes.values())), sorted(map(str, edges))

    write("data/a.jsonl", "Mara Lind founded Sunna. It sells the boats.")
    write("data/b.jsonl", "Jon Holt married Mara Lind.")
    write("data/c.jsonl", "Eva Berg visited Oslo.")
    graph("run")
    Path("data/a.jsonl").rename("data/moved.jsonl")
    write("data/b.jsonl", "Jon Holt hired Mara Lind.")
    Path("data/c.jsonl").unlink()
    (nodes, edges), (fresh_nodes, fresh_edges) = graph("run", "--prune"), graph("fresh")
    assert "moved.jsonl:1" in str(edges)
    assert (nodes, edges) == (fresh_nodes, fresh_edges)


def test_a_swap_of_names_outlives_a_crash(monkeypatch):
    write("data/a.jsonl", "a")
    write("data/b.jsonl", "b")
    go("data")
    for old, new in ("ac", "ba", "cb"):
        Path(f"data/{old}.jsonl").rename(f"data/{new}.jsonl")

    def crash(*arguments, edit=editing.keep_sources):
        edit(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(editing, "keep_sources", crash)
        go("data")
    with pytest.raises(IelmError, match="run it again"):
        export("run", "all.jsonl")
    assert go("data").shards_done == 0
    assert stored() == [("a", "b.jsonl"), ("b", "a.jsonl")]


def test_a_run_has_a_worker_for_each_gpu(monkeypatch):
    asked = []
    monkeypatch.setattr(runner, "each_device", lambda _: ["cuda:0", "cuda:1"])
    monkeypatch.setattr(Echo, "for_worker", lambda stage, *given: asked.append(given) or stage)
    write("a.jsonl", *MANY)
    assert runner.run(["a.jsonl"], "run", Echo(Settings(device="cuda", threads=8))).finished
    assert asked == [("cuda:0", 4), ("cuda:1", 4)]


def test_equal_files_side_by_side_both_count_and_a_touch_costs_nothing():
    write("data/a.jsonl", "same")
    go("data")
    write("data/b.jsonl", "same")
    go("data/b.jsonl")
    Path("data/a.jsonl").touch()
    assert go("data").shards_done == 0
    assert stored() == [("same", "a.jsonl"), ("same", "b.jsonl")]


def test_the_same_bytes_in_another_format_are_read_again():
    write("data/a.jsonl", "a")
    go("data")
    Path("data/a.jsonl").rename("data/a.txt")
    go("data", prune=True)
    assert texts() == ['{"text": "a"}\n']


def test_a_file_that_is_away_for_a_while_is_read_next_time(monkeypatch):
    for name in "abc":
        write(f"data/{name}.jsonl", name)

    def read(reader, source, read=Reader.read):
        if source.name == "b.jsonl":
            source.path.rename("away")
        return read(reader, source)

    with monkeypatch.context() as patch:
        patch.setattr(Reader, "read", read)
        summary = go("data")
    assert (summary.finished, summary.failed, texts()) == (True, 0, ["a", "c"])
    assert json.loads(Path("run/failures.jsonl").read_text())["source"] == "b.jsonl"
    Path("away").rename("data/b.jsonl")
    assert go("data").unread == []
    assert (texts(), Path("run/failures.jsonl").read_text()) == (["a", "b", "c"], "")


def test_a_half_extracted_file_that_is_gone_holds_up_nothing_else():
    write("data/a.jsonl", *MANY)
    go("data")
    sorted(Path("run/shards").iterdir())[1].unlink()
    Path("data/a.jsonl").rename("away")
    write("data/b.jsonl", "b")
    summary = go("data")
    assert (summary.finished, summary.shards_done) == (False, 1)
    assert "bring it back" in summary.unread[0].cause
    Path("away").rename("data/back.jsonl")
    assert go("data").shards_done == 1
    assert stored() == sorted([("b", "b.jsonl"), *((text, "back.jsonl") for text in MANY)])
