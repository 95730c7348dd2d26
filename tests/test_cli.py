import subprocess
from pathlib import Path

import pytest


def test_standard_input_to_jsonl(command):
    done = subprocess.run([*command, "extract"], input=b"Ada owns boats.", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (
        b'"subject":"Ada","relation":"owns","object":"boats","subject_spans":[[0,3]]' in done.stdout
    )


def test_folders_and_globs_name_files_from_their_common_folder(ielm):
    for name in ("in/a/x.txt", "in/b/x.md", "in/.hidden.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Ada owns boats.")
    for inputs in (["in"], ["in/*/x.*"], ["in/a", "in/b/x.md", "in/a/x.txt"]):
        assert [row["doc_id"] for row in ielm("extract", *inputs).rows] == ["a/x.txt", "b/x.md"]


def test_carb_and_table_formats(ielm):
    Path("a.txt").write_text("Ada never\towned the \x1bboats\nBob sells carts\n")
    lines = ielm("extract", "a.txt", "--lines", "--format", "carb").stdout.splitlines()
    assert [line.split("\t")[2] for line in lines] == ["never owned", "sells"]
    table = ielm("extract", "a.txt", "--lines", "--format", "table").stdout
    assert "[negated]" in table
    assert "\x1b" not in table


def test_broken_records_and_other_languages_are_counted(ielm):
    Path("a.jsonl").write_text(
        '{"text": "Ada owns boats. Der Hund läuft nach Hause.", "URL": "u"}\n{'
    )
    done = ielm("extract", "a.jsonl", "--keep-field", "url", status=3)
    assert [row["url"] for row in done.rows] == ["u"]
    assert "a.jsonl, line 2" in done.stderr
    assert "passed over 1 sentence" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        (["none.txt"], "no such file", 1),
        (["a.jsonl", "--text-field", "body"], "no record has a field 'body'; there are text", 1),
        (["a.jsonl", "-o", "a.jsonl"], "would be overwritten", 1),
        (["a.jsonl", "-o", "no/b.jsonl"], "there is no folder", 1),
        (["a.jsonl", "-o", "b.xyz"], "cannot tell a format", 1),
        (["a.jsonl", "--keep-field", "subject"], "cannot be kept", 1),
        (["a.jsonl", "--device", "cuda:63"], "is not there", 1),
        (["a.jsonl", "--threads", "0"], "threads must be", 1),
        (["a.jsonl", "--encoding", "runes"], "unknown encoding", 1),
        (["a.jsonl", "--preset", "best"], "invalid choice", 2),
        (["a.xlsx", "-o", "a.jsonl"], "not a supported", 1),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(ielm, arguments, message, status):
    Path("a.jsonl").write_text('{"text": "Ada owns boats."}')
    Path("a.xlsx").touch()
    (line,) = ielm("extract", *arguments, status=status).stderr.splitlines()
    assert message in line
    assert Path("a.jsonl").read_text() == '{"text": "Ada owns boats."}'


def test_a_closed_pipe_ends_quietly(command, tmp_path):
    (tmp_path / "a.txt").write_text("Ada owns boats. " * 3000)
    with subprocess.Popen([*command, "extract", tmp_path], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
