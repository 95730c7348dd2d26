"""Comparisons, the parameter study and the picture."""

import json
from pathlib import Path

import pytest

import tiny_benchmarks
from ielm_fast import Settings
from ielm_fast.datasets import relations
from ielm_fast.evaluation import markdown, published, registry
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.io.extractions import read_predictions
from ielm_fast.paper import attention_source, huggingface
from ielm_fast.scoring.report import SCORERS, find_gold
from ielm_fast.scoring.tuples import by_sentence

pytestmark = pytest.mark.usefixtures("one_pipeline")


@pytest.fixture(autouse=True)
def sets(tmp_path, monkeypatch):
    monkeypatch.setenv("IELM_DATA", str(tiny_benchmarks.save(tmp_path / "data")))
    return tmp_path / "data"


def test_models_and_files_on_several_data_sets(ielm, model, monkeypatch):
    loaded, load = [], attention_source.load
    monkeypatch.setattr(attention_source, "load", lambda *s: loaded.append(1) or load(*s))
    Path("openie4.tsv").write_text("The mill stands near the river in the north .\t1\tis\tit\tso\n")
    names, bert = ["carb", "re-oie2016", "knowledgenet"], model("bert")
    systems = ["--model", "default", "--model", bert, "--predictions", "openie4.tsv"]
    done = ielm("benchmark", *names, *systems, "--beam", 3, "--out", "out")
    report = json.loads(Path("out/report.json").read_text())
    results = {(result["system"], result["data_set"]): result for result in report["results"]}
    assert list(results) == [
        *((system, name) for system in ("default", bert) for name in names),
        *(("openie4", name) for name in names[:2]),
    ]
    assert len(loaded) == 1
    assert results[bert, "carb"]["signature"]["beam"] == 3
    assert all({"version", "revision"} <= result["signature"].keys() for result in results.values())
    assert results["default", "knowledgenet"]["f1"] == 1
    assert results["openie4", "carb"]["published"] == {"f1": 0.488, "auc": 0.272}
    assert len(report["tests"]) == 3 + 3 + 1
    assert done.stdout == Path("out/report.md").read_text("utf-8")
    assert "| openie4 | – | 0.0 (48.8) |" in done.stdout
    assert "(it; is; so)" in Path("out/errors.md").read_text("utf-8")
    assert Path("out/curves.png").read_bytes().startswith(b"\x89PNG")

    (again,) = ielm("benchmark", *names, "--predictions", "out/predictions/default", "--json").rows
    assert [r["auc"] for r in again["results"]] == [results["default", n]["auc"] for n in names[:2]]


def test_every_benchmark_has_its_code():
    for benchmark in registry.BENCHMARKS.values():
        assert hasattr(benchmark.resolve(), "score") == (benchmark.kind != "component")
    assert registry.names("triples") == list(SCORERS)


@pytest.mark.parametrize("name", registry.names("triples"))
@pytest.mark.parametrize("system", ["default", "bert", "baseline:distance"])
def test_a_benchmark_equals_extracting_and_scoring(ielm, model, sets, name, system):
    """At a threshold that leaves some sentences no triple, which Re-OIE2016 scores apart."""
    gold = find_gold(name, sets, "test")
    tuples = json.loads(gold.read_text()) if gold.suffix == ".json" else None
    if tuples:
        gold.write_text(json.dumps({sentence: own * 2 for sentence, own in tuples.items()}))
    sentences = dict.fromkeys(one.sentence for one in SCORERS[name].read_gold(gold))
    Path("in.txt").write_text("\n".join(sentences))
    chosen = model(system) if system == "bert" else system
    settings = [] if system == "default" else ["--preset", "paper", "--model", chosen]

    def by_hand(threshold):
        given = ["--threshold", threshold]
        ielm("extract", "in.txt", "--lines", "--pretokenized", *settings, *given, "-o", "out.tsv")
        return ielm("score", name, "--gold", gold, "--predictions", "out.tsv", *given, "--json")

    (whole,) = by_hand(0).rows
    triples = by_sentence(read_predictions(Path("out.tsv"))).values()
    threshold = max(own[0].confidence for own in triples) * (1 - 1e-4)
    (cut,) = by_hand(threshold).rows
    options = ["--threshold", threshold, "--json", "--resamples", 100]
    (found,) = ielm("benchmark", name, *settings, *options).rows
    assert 0 < cut["predictions"] < whole["predictions"]
    assert cut.items() <= found.items()
    assert found["whole_curve"].items() <= whole.items()


def test_a_benchmark_of_facts_scores_the_facts_that_a_user_gets(ielm, sets):
    passages = relations.knowledgenet(sets, "test")
    Path("in.txt").write_text("\n".join(passage.text for passage in passages))
    facts = ielm("kb", "facts", "in.txt", "--schema", "knowledgenet", "--lines").rows
    (found,) = ielm("benchmark", "knowledgenet", "--json", "--resamples", 100).rows
    assert found["predictions"] == sum(f["predicate"] == "PLACE_OF_BIRTH" for f in facts) > 0


def test_a_model_that_does_not_load_costs_the_others_nothing(ielm, tmp_path):
    systems = ["--model", tmp_path, "--model", "default"]
    done = ielm("benchmark", "carb", "re-oie2016", *systems, status=3)
    assert done.stderr.count("cannot load the model") == 1
    assert "## Not run" in done.stdout
    assert "| default | 11M |" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["carb", "pronouns"], "takes no part in a comparison"),
        (["carb", "fewrel"], "val_wiki.json is not in"),
        (["carb", "--predictions", "none.tsv"], "no such file"),
        (["carb", "--predictions", "x=data", "--predictions", "x=."], "2 systems are called x"),
        (["knowledgenet", "--predictions", "data"], "nothing to score"),
        (["carb", "--resamples", 5], "resamples must be"),
        (["carb", "--model", "default", "--beam", 2], "paper preset only"),
        (["paper"], "--out DIR"),
    ],
)
def test_mistakes_are_named(ielm, arguments, message):
    (line,) = ielm("benchmark", *arguments, status=1).stderr.splitlines()
    assert message in line


def test_earlier_predictions_are_not_overwritten_while_they_are_an_input(ielm):
    ielm("benchmark", "carb", "--out", "out")
    systems = ["--model", "default", "--predictions", "old=out/predictions/default"]
    assert "overwritten" in ielm("benchmark", "carb", *systems, "--out", "out", status=1).stderr


@pytest.mark.parametrize(("name", "kind"), [("carb", "bert"), ("knowledgenet", "gpt2")])
def test_the_study_runs_the_model_once_and_equals_fresh_runs(ielm, model, sets, name, kind):
    (report,) = ielm("study", name, "--model", model(kind), "--json", "--resamples", 100).rows
    assert report["windows_run"] == len(tiny_benchmarks.FACTS)
    panels = [point["panel"] for point in report["points"]]
    assert (panels.count("layers"), panels.count("no model")) == (6, 2)
    changes = [
        {"beam": 1},
        {"beam": 6},
        {"max_triples": 1},
        {"layer": "mean"},
        {"heads": "max"},
        {"model": "baseline:distance"},
    ]
    changes += [{"layer": 1, "both_directions": False}]
    for change in changes:
        (point,) = [point for point in report["points"] if point["change"] == change]
        settings = Settings("paper", **{"model": model(kind), **change})
        fresh = registry.evaluate(name, EvalConfig(sets, "dev"), settings).scores
        assert point["f1"] == pytest.approx(fresh.get("at_threshold", fresh)["f1"])
        assert point.get("auc") == pytest.approx(fresh.get("whole_curve", {}).get("auc"))
    rare = next(p for p in report["points"] if p["change"] == {"min_relation_count": 20})
    assert rare["f1"] == 0


def test_the_paper_in_one_command(ielm, model, monkeypatch):
    loaded, load = [], huggingface._load
    monkeypatch.setattr(huggingface, "_load", lambda name: loaded.append(name) or load(name))
    done = ielm("benchmark", "paper", "--model", model("bert"), "--out", "out", "--resamples", 100)
    assert "wikidata-oie is left out" in done.stderr
    assert len(loaded) == 1
    assert sorted(path.name for path in Path("out").iterdir()) == [
        *("attention.png", "curves.png", "errors.md", "predictions", "report.json", "report.md"),
        *("study.json", "study.md", "study.png"),
    ]


def test_each_of_the_papers_models_has_its_figures():
    found = [published.figures(name, "re-oie2016") for name in published.MODELS]
    assert [figures["f1"] for figures in found] == [0.294, 0.341, 0.303, 0.32, 0.33, 0.35]
    assert found[0]["sentences_per_second"] == 16.2
    assert published.figures("distilgpt2", "carb") == published.figures("gpt2", "fewrel") == {}


def test_the_picture(ielm):
    def draw(sentence, *more, status=0):
        return ielm("draw", sentence, "--model", "baseline:distance", *more, status=status).stderr

    sentence = "The firm paid $5 and $\\x to <b>the crew</b>."
    assert "(The firm; paid" in draw(sentence, "-o", "a.svg")
    assert "<b>" not in Path("a.svg").read_text("utf-8")
    assert "(boats; owns; Ada)" in draw("Ada owns boats.", "-o", "a.png", "--subject", "boats")
    assert "are ['Ada', 'boats']" in draw(
        "Ada owns boats.", "-o", "b.png", "--object", "x", status=1
    )
    assert "no path" in draw("", "-o", "b.png", status=1)
    assert "up to 60" in draw("Ada owns boats, " * 30, "-o", "b.png", status=1)
    assert "ends in one of" in draw("Ada owns boats.", "-o", "b.gif", status=1)


def test_text_stays_text_in_markdown():
    import pyromark

    cause = "<img src=x> | **a** [b](c) `d` _e_ per_subword\n# f"
    report = dict.fromkeys(["version", "split", "resamples"], 1) | {"results": [], "tests": []}
    page = markdown.tables(
        report | {"failures": [{"system": "s", "data_set": "d", "cause": cause}]}
    )
    html = pyromark.html(page, options=pyromark.Options.ENABLE_TABLES)
    assert "<td>&lt;img src=x&gt; | **a** [b](c) `d` _e_ per_subword # f</td>" in html
