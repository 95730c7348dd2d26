"""Every feature: its input at a given scale, and its command in each interface."""

import sys
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import calls
import inputs
import limits
from processes import ielm

IELM = [sys.executable, "-m", "ielm_fast"]
OUT = "{out}"  # in a command, a folder that is empty each time
_PATIENT = ["--timeout", 3000]  # a worker that waits for its turn has not hung

READERS = {
    "text": "a.txt",
    "markdown": "a.md",
    "html": "a.html",
    "jsonl": "a.jsonl",
    "csv": "a.csv",
    "parquet": "a.parquet",
    "wet": "a.wet.gz",
    "mediawiki": "a.xml.bz2",
    "tac": "a.sgm",
}


class Case(NamedTuple):
    count: int
    unit: str
    commands: dict  # by interface
    limit: str  # a kind of `limits.peak`
    work: float  # that it cannot do without; to memory's, the size of its output is added


def call(*arguments):
    return [sys.executable, calls.__file__, *arguments]


def size_of(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def _corpus(data, folder, characters, kind="jsonl"):
    path = folder / READERS[kind]
    if kind == "mediawiki":
        return inputs.dump(data, 2.4 * characters, path)  # under half of it is prose
    return inputs.corpus(inputs.articles(data, characters), path)


@cache
def _kb(data, scratch):
    listed = inputs.entities(inputs.articles(data, 7e6), 100_000, scratch / "names.csv")
    ielm("kb", "build", listed, "--out", scratch / "kb")
    return scratch / "kb"


def _extraction(path, python, command, options, limit, products):
    sentences = inputs.sentences_in(path)
    commands = {
        "Python": call(*python),
        "CLI": [*IELM, *command, path, *options, "-o", f"{OUT}/a.jsonl"],
        "run": [*IELM, "corpus", "run", path, *options, "--out", OUT, *_PATIENT],
    }
    return Case(len(sentences), "sentences", commands, limit, products(sentences))


def reference(data, folder, scale):
    path = _corpus(data, folder, 25_000 * scale)
    commands = {"Python": call("extract", path, "paper", "reference")}
    sentences = inputs.sentences_in(path)
    return Case(len(sentences), "sentences", commands, "float32", limits.paper_products(sentences))


def default(kind, characters, data, folder, scale):
    path = _corpus(data, folder, characters * scale, kind)
    return _extraction(path, ["extract", path], ["extract"], [], "int8", limits.default_products)


def names(data, folder, scale):
    path, options = _corpus(data, folder, 4e6 * scale), ["--resolve-pronouns"]
    return _extraction(path, ["names", path], ["extract"], options, "int8", limits.default_products)


def graph(data, folder, scale):
    path, output = _corpus(data, folder, 4e6 * scale), f"{OUT}/a.graphml"
    commands = {
        "Python": call("graph", path, output),
        "CLI": [*IELM, "extract", path, "-o", output],
    }
    sentences = inputs.sentences_in(path)
    return Case(len(sentences), "sentences", commands, "int8", limits.default_products(sentences))


def paper(data, folder, scale):
    path, options = _corpus(data, folder, 150_000 * scale), ["--preset", "paper"]
    python = ["extract", path, "paper"]
    return _extraction(path, python, ["extract"], options, "float32", limits.paper_products)


def kernel(data, folder, scale):
    sentences = inputs.sentences_in(_corpus(data, folder, 20_000))[:64]
    used, rounds = inputs.attention(sentences, folder / "a.npz"), round(4000 * scale)
    commands = {"Python": call("kernel", folder / "a.npz", rounds)}
    return Case(rounds * len(sentences), "sentences", commands, "memory", rounds * used)


def reader(kind, data, folder, scale):
    path = _corpus(data, folder, 6e6 * scale, kind)
    count = len(inputs.sentences_in(path))
    return Case(count, "sentences", {"Python": call("read", path)}, "memory", size_of(path))


def export(name, data, folder, scale):
    extension, _, merge = name.partition(", ")
    rows = round(scale * 1_200_000)
    count, output = inputs.run(inputs.articles(data, 4e5), rows, folder), f"{OUT}/a.{extension}"
    commands = {
        "Python": call("export", folder, output, merge),
        "CLI": [*IELM, "corpus", "export", folder, "-o", output, *["--merge"] * bool(merge)],
    }
    return Case(count, "triples", commands, "memory", size_of(folder / "shards"))


def build(kind, data, folder, scale):
    if kind == "Wikipedia":
        path = inputs.dump(data, 20e6 * scale, folder / "a.xml")
    elif kind == "Wikidata":
        path = inputs.wikidata(data, round(3000 * scale), folder / "a.json")
    else:
        name = "a.csv" if kind == "list" else "a.xml"
        path = inputs.entities(inputs.articles(data, 1e6), round(100_000 * scale), folder / name)
    commands = {
        "Python": call("build", path, OUT),
        "CLI": [*IELM, "kb", "build", path, "--out", OUT],
    }
    return Case(size_of(path) // 1000, "kB", commands, "memory", size_of(path))


def facts(data, folder, scale):
    path, kb = _corpus(data, folder, 4e6 * scale), _kb(data, folder.parent)
    options = ["--schema", "tac2013", "--kb", kb]
    return _extraction(
        path, ["facts", path, kb], ["kb", "facts"], options, "int8", limits.default_products
    )


def link(data, folder, scale):
    texts, kb, count = (
        inputs.articles(data, 3e6 * scale),
        _kb(data, folder.parent),
        round(2e4 * scale),
    )
    path, queries = (
        inputs.corpus(texts, folder / "a.sgm"),
        inputs.queries(texts, count, folder / "q"),
    )
    commands = {
        "Python": call("link", path, kb, queries),
        "CLI": [*IELM, "tac", "link", path, "--kb", kb, "--queries", queries, "-o", f"{OUT}/a"],
    }
    return Case(count, "queries", commands, "memory", size_of(folder))


def index(data, folder, scale):
    path, kb = _corpus(data, folder, 1e6 * scale, "tac"), _kb(data, folder.parent)
    commands = {
        "Python": call("index", path, kb, OUT),
        "CLI": [*IELM, "tac", "index", path, "--kb", kb, "--out", OUT],
    }
    sentences = inputs.sentences_in(path)
    return Case(len(sentences), "sentences", commands, "int8", limits.default_products(sentences))


def fill(data, folder, scale):
    texts, kb, count = (
        inputs.articles(data, 1e6 * scale),
        _kb(data, folder.parent),
        round(3e4 * scale),
    )
    queries, built = inputs.queries(texts, count, folder / "q"), folder / "index"
    ielm("tac", "index", inputs.corpus(texts, folder / "a.sgm"), "--kb", kb, "--out", built)
    commands = {
        "Python": call("fill", built, kb, queries),
        "CLI": [*IELM, "tac", "fill", built, "--kb", kb, "--queries", queries, "-o", f"{OUT}/a"],
    }
    return Case(count, "queries", commands, "memory", size_of(folder))


def discovery(data, folder, scale):
    path, kb = _corpus(data, folder, 500_000 * scale, "tac"), _kb(data, folder.parent)
    commands = {
        "Python": call("discover", path, kb),
        "CLI": [*IELM, "tac", "edl", path, "--kb", kb, "-o", f"{OUT}/a"],
    }
    sentences = inputs.sentences_in(path)
    return Case(len(sentences), "sentences", commands, "int8", limits.discovery_products(sentences))


def validation(data, folder, scale):
    count = round(400_000 * scale)
    _, path = inputs.answers("edl", [], count, folder)
    commands = {"Python": call("validate", path), "CLI": [*IELM, "tac", "validate", "edl", path]}
    return Case(count, "lines", commands, "memory", size_of(path))


def scorer(name, lines, data, folder, scale):
    sentences, count = inputs.sentences_in(_corpus(data, folder, 500_000)), round(lines * scale)
    gold, run = inputs.answers(name, sentences, count, folder)
    commands = {
        "Python": call("score", name, gold, run),
        "CLI": [*IELM, "score", name, "--gold", gold, "--predictions", run],
    }
    return Case(count, "lines", commands, "memory", size_of(Path(gold)) + size_of(Path(run)))


_EXPORTS = ["jsonl", "csv", "parquet", "parquet, merged"]
_SCORERS = {
    "carb": 3e4,
    "re-oie2016": 6e4,
    "link": 1e6,
    "slots-2009": 2e5,
    "slots-2013": 2e5,
    "edl": 6e4,
}
FEATURES = {
    "default": partial(default, "jsonl", 4e6),
    "with names": names,
    "to a graph": graph,
    "paper": paper,
    "kernel": kernel,
    **{f"read {kind}": partial(reader, kind) for kind in READERS},
    **{f"default from {k}": partial(default, k, 3e6) for k in READERS if k != "jsonl"},
    **{f"export {name}": partial(export, name) for name in _EXPORTS},
    **{f"kb build {k}": partial(build, k) for k in ("Wikipedia", "Wikidata", "list", "TAC")},
    "kb facts": facts,
    "tac link": link,
    "tac index": index,
    "tac fill": fill,
    "tac edl": discovery,
    "tac validate": validation,
    **{f"score {name}": partial(scorer, name, lines) for name, lines in _SCORERS.items()},
}
