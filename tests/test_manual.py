"""The examples in the README and the manual, with small stand-ins for the files that they name."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

import ielm_fast
import tiny_benchmarks
from ielm_fast import kb
from ielm_fast.paper import huggingface

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INSTALLING = ("make", "pip", "python")
BRIEFLY = {
    "train": ["--steps", 2, "--pipeline", "en_core_web_sm", "--threads", 1],
    "study": ["--resamples", 100],
    "benchmark": ["--resamples", 100],
}


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def shown(code):
    return re.findall(r"# -> ?(.*)", code)


def commands(page):
    """Each command's words, and the output that is shown under it."""
    parts = re.split(r"\n(?!# ->)", blocks(page, "sh").replace("\\\n", ""))
    found = [(shlex.split(part, comments=True), shown(part)) for part in parts]
    return [(words, output) for words, output in found if words and words[0] not in INSTALLING]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("IELM_DATA", raising=False)
    Path("examples").symlink_to(ROOT / "examples")
    tiny_benchmarks.save(Path("data"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_its_python_runs(page, capsys):
    """A comment that starts with an arrow is a line of output, and they are the whole output."""
    exec(code := blocks(page, "python"), {"__name__": "manual"})
    printed = capsys.readouterr().out.splitlines()
    expected = shown(code)
    assert expected
    assert printed == expected


@pytest.mark.usefixtures("one_pipeline")
@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_its_commands_run(page, ielm, dumps, model, monkeypatch):
    """In their order. Tiny models stand for those of the hub, but for entity discovery's."""

    def tiny(name, load=huggingface._load):
        return load(name if "multilingual" in name else model("gpt2" if "gpt" in name else "bert"))

    monkeypatch.setattr(huggingface, "_load", tiny)
    shutil.copytree(dumps, ".", dirs_exist_ok=True)
    files = {
        "my-texts/ships.txt": tiny_benchmarks.SHIPS_TEXT,
        "data/carb/dev.tsv": tiny_benchmarks.SHIPS_GOLD,
        "other.tsv": "The mill stands near the river in the north .\t1\tstands\tThe mill\tnear\n",
        "aida/AIDA-YAGO2-dataset.tsv": "-DOCSTART- (1testb X)\nPerth\tB\tPerth\tx\t/wiki/Perth\n",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for (program, *arguments), output in commands(page):
        assert program == "ielm"
        absent = "cuda:0" in arguments and not huggingface.torch.cuda.is_available()
        done = ielm(*arguments, *BRIEFLY.get(arguments[0], []), status=int(absent))
        assert not output or done.stdout.splitlines() == output
        for option, value in pairwise(arguments):
            assert absent or option not in ("-o", "--out") or Path(value).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_lists_every_public_name():
    listed = re.findall(r"`(?:Graph\.)?(\w+)", (ROOT / "docs/python.md").read_text("utf-8"))
    members = [name for name in vars(ielm_fast.Graph) if not name.startswith("_")]
    assert {*ielm_fast.__all__, *kb.__all__, *members} - set(listed) == set()
