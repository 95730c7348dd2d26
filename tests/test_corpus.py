import json
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ielm_fast import IelmError, Settings
from ielm_fast.corpus.export import Reduction, export
from ielm_fast.corpus.runner import RunOptions, run
from ielm_fast.io.readers.records import ReadOptions
from stages import Echo, Faulty

TESTS = str(Path(__file__).parent)
MANY = [f"record{n}" for n in range(150)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", TESTS)
    Path("in").mkdir()


def write(name, texts):
    Path("in", name).write_text(
        "".join(json.dumps({"id": "same", "text": t}) + "\n" for t in texts)
    )


def go(stage=None, **options):
    return run(["in"], "in/out", stage or Echo(), options=RunOptions(**options))


def results():
    return sorted(pq.read_table("in/out/shards")["subject"].to_pylist())


def test_a_real_run_equals_extract(ielm, prose):
    write("a.jsonl", [prose, "", "Der Hund läuft schnell nach Hause."])
    Path("in/b.jsonl").write_text('{"text": "Ada owns \\ud800 boats.", "url": "u"}\n{oops\n')
    Path("in/c.exe").touch()
    arguments = ("corpus", "run", "in", "--out", "in/out", "--keep-field", "url")
    report = ielm(*arguments, status=3).stderr
    assert (
        "2 documents extracted, 1 empty, 1 in another language, 1 failed; 1 files not read"
        in report
    )
    failures = map(json.loads, Path("in/out/failures.jsonl").read_text().splitlines())
    assert [(f["source"], f["line"]) for f in failures] == [("c.exe", None), ("b.jsonl", 2)]
    assert json.loads(Path("in/out/summary.json").read_text())["unread"][0][0] == "c.exe"
    assert ielm(*arguments).stderr == report
    ielm("corpus", "export", "in/out", "-o", "all.jsonl")
    exported = list(map(json.loads, Path("all.jsonl").read_text().splitlines()))
    assert exported == ielm("extract", "in", "--keep-field", "url", status=3).rows
    assert "binary False, not True" in ielm(*arguments, "--binary", status=1).stderr


def test_a_run_counts_the_sentences_that_it_passes_over(ielm):
    write("a.jsonl", ["Ada owns boats. Bob sells paint.", "Der Hund läuft schnell nach Hause."])
    report = ielm("corpus", "run", "in", "--out", "out", "--workers", 1).stderr
    (line,) = ielm("extract", "in").stderr.splitlines()
    assert "passed over 1 sentence" in line
    assert line in report
    assert json.loads(Path("out/summary.json").read_text())["passed_over"] == 1


def test_documents_that_share_an_id_do_not_share_their_pronouns():
    write("a.jsonl", ["He", "He", "Ada", "Ada"])
    go(workers=1)
    export("in/out", "all.parquet", Reduction(merge=True))
    merged = pq.read_table("all.parquet")
    assert sorted((row["subject"], row["count"]) for row in merged.to_pylist()) == [
        ("Ada", 2), ("He", 1), ("He", 1),
    ]  # fmt: skip
    assert not [name for name in merged.column_names if name.startswith("_")]


def test_new_changed_and_vanished_files():
    write("big.jsonl", MANY)
    for name in "abc":
        write(f"{name}z.jsonl", [name])
    assert go().shards_done > 5
    assert go(workers=1).shards_done == 0
    write("bz.jsonl", ["b changed"])
    write("new.jsonl", ["new"])
    Path("in/cz.jsonl").unlink()
    summary = go()
    assert (summary.shards_done, summary.vanished) == (1, 1)
    assert results() == sorted([*MANY, "a", "b changed", "c", "new"])
    Path("in/big.jsonl").unlink()
    assert go(prune=True).extracted == 3
    assert results() == ["a", "b changed", "new"]


@pytest.mark.parametrize("files", [1, 12])
def test_shares_run_side_by_side(files):
    for number in range(files):
        write(f"{number}.jsonl", MANY[:40])
    assert not go(job=(0, 3), workers=1).finished
    with pytest.raises(IelmError, match="--partial"):
        export("in/out", "all.jsonl")
    assert export("in/out", "all.jsonl", partial=True).written == len(results())
    with ThreadPoolExecutor() as pool:
        assert any(pool.map(lambda index: go(job=(index, 3), workers=1).finished, [1, 2]))
    assert results() == sorted(MANY[:40] * files)


def test_records_that_bring_a_worker_down_are_set_aside():
    write("a.jsonl", ["one", "die", "hang", "raise", "two"])
    summary = go(timeout=3)
    assert [(b.line, b.cause.split()[1]) for b in summary.examples] == [
        (2, "worker"),
        (3, "took"),
        (4, "raised"),
    ]
    assert results() == ["one", "two"]


def test_a_stage_that_fails_on_any_text_blames_no_record():
    write("a.jsonl", MANY)
    with pytest.raises(IelmError, match="keeps failing: it raised KeyError"):
        go(Faulty(), workers=1)
    assert go(workers=1).extracted == len(MANY)


def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    texts = [*MANY, f"full {tmp_path / 'flag'}", "last"]
    write("a.jsonl", texts)
    with pytest.raises(OSError, match="No space"):
        go()
    assert go().failed == 0
    assert results() == sorted(texts)


_FORKING = """
import sys
from ielm_fast.runtime.processes import can_fork, lean_libraries
with lean_libraries():
    from ielm_fast.corpus.runner import run
    from stages import Echo
assert can_fork() == (sys.platform == "linux")
run(["in"], "in/out", Echo(pause=0.01))
"""


def test_a_forked_worker_that_dies_is_replaced():
    write("a.jsonl", [*MANY[:20], "die", *MANY[20:40]])
    subprocess.run([sys.executable, "-c", _FORKING], check=True)
    assert results() == sorted(MANY[:40])
    assert go().failed == 1


def test_kills_neither_lose_nor_double():
    write("a.jsonl", texts := [f"record{n}" for n in range(600)])
    chance = random.Random(0)
    for attempt in range(4):
        done = len(list(Path("in/out/shards").glob("*.parquet")))
        with subprocess.Popen([sys.executable, "-c", _FORKING]) as process:
            while len(list(Path("in/out/shards").glob("[!.]*"))) <= done and process.poll() is None:
                time.sleep(0.01)
            if attempt == 0:
                process.send_signal(signal.SIGSTOP)
                with pytest.raises(IelmError, match="another run"):
                    go(workers=1)
            time.sleep(chance.random() / 5)
            process.kill()
    assert go(workers=3).finished
    assert results() == sorted(texts)
    assert not list(Path("in/out").rglob("*.partial"))


def test_what_does_not_fit_a_run_is_refused():
    write("a.jsonl", ["one"])
    with pytest.raises(IelmError, match="holds other files"):
        run(["in"], "in", Echo())
    go()
    with pytest.raises(IelmError, match=r"threshold None, not 0\.5"):
        go(Echo(Settings(threshold=0.5)))
    with pytest.raises(IelmError, match="is an input"):
        export("in/out", "in/a.jsonl")
    manifest = Path("in/out/ielm-run.json")
    manifest.write_text(manifest.read_text().replace('"format": 3', '"format": 99'))
    with pytest.raises(IelmError, match="run format 99"):
        go()


@pytest.mark.parametrize("format", [1, 2])
def test_an_older_run_goes_on_without_losing_or_doubling(format):
    write("a.jsonl", MANY)
    write("b.jsonl", more := [f"more{n}" for n in range(60)])
    go(workers=1)
    stored = json.loads((manifest := Path("in/out/ielm-run.json")).read_text())
    units = [
        {"number": u["number"], "stale": False, "files": {n: s[:2] for n, s in u["files"].items()}}
        for u in stored["units"]
    ]
    del stored["folder"], stored["signature"]["title_field"]
    if format == 1:
        del stored["first_shard"]
    manifest.write_text(json.dumps(stored | {"format": format, "units": units}))
    unfinished = sorted(Path("in/out/shards").glob("0000001-*"))
    unfinished[1].unlink()
    assert go(workers=1).shards_done == len(unfinished)
    Path("in/a.jsonl").rename("in/moved.jsonl")
    assert go(workers=1).shards_done == 0
    assert results() == sorted(MANY + more)


@pytest.mark.parametrize(
    "text",
    ["[1]", "{", '{"rows": 1}', lambda s: s | {"rows": "x"}, lambda s: s | {"examples": [1]}],
)
def test_a_misshapen_summary_is_made_again(text):
    write("a.jsonl", ["one"])
    go(workers=1)
    before = (path := Path("in/out/summary.json")).read_text()
    path.write_text(json.dumps(text(json.loads(before))) if callable(text) else text)
    assert go(workers=1).rows == 1
    assert path.read_text() == before


def test_pipes_loops_and_odd_names_stop_nothing():
    os.mkfifo("in/idle.jsonl")
    Path("in/loop.txt").symlink_to("loop.txt")
    for name in (b"a\xff.txt", b"a\xfe.txt", b"a\\xff.txt"):
        Path("in", os.fsdecode(name)).write_text(name.hex())
    summary = run(["in", "in/idle.jsonl"], "out", Echo(), options=RunOptions(workers=1))
    assert sorted(broken.source for broken in summary.unread) == ["idle.jsonl", "loop.txt"]
    assert len(set(pq.read_table("out/shards")["source"].to_pylist())) == summary.rows == 3


def test_what_comes_through_a_pipe_is_known_by_its_content():
    for text, rows in (("first", 1), ("second", 2), ("first", 2)):
        reading, writing = os.pipe()
        os.write(writing, text.encode())
        os.close(writing)
        assert (
            run([f"/dev/fd/{reading}"], "out", Echo(), options=RunOptions(workers=1)).rows == rows
        )
        os.close(reading)


def test_odd_values_in_kept_fields_come_through_a_run():
    Path("in/a.jsonl").write_text('{"text": "a", "more": {"n": 1, "x": 2.5, "s": "1"}}\n')
    far = pa.array([2**62], pa.timestamp("us"))
    pq.write_table(pa.table({"text": ["b"], "more": far}), "in/b.parquet")
    summary = run(["in"], "out", Echo(), ReadOptions(keep_fields=("more",)), RunOptions(workers=1))
    kept = pq.read_table("out/shards")["more"].to_pylist()
    assert (summary.failed, summary.rows) == (0, 2)
    assert json.loads(kept[0]) == {"n": 1, "x": 2.5, "s": "1"}
