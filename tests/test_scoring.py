import json
from pathlib import Path

import pytest

from ielm_fast.scoring import carb, report
from ielm_fast.scoring.tuples import Extraction, read_predictions

GOLD = "Ada owns red boats .\towns\tAda\tred boats\nAda owns red boats .\towns\tAda\tboats\tC: x\n"


@pytest.mark.parametrize("system", ["openie4", "openie5", "clausie", "props"])
@pytest.mark.parametrize("name", ["carb", "re-oie2016"])
def test_the_official_scorers_figures(data, system, name):
    outputs = data / "carb/system_outputs"
    gold = report.BENCHMARKS[name].read_gold(report.find_gold(name, data, "test"))
    result = report.score(name, gold, read_predictions(outputs / f"{system}.tsv.gz"))
    for measure, value in json.loads((outputs / "expected.json").read_text())[system][name].items():
        assert result[measure] == pytest.approx(value, abs=0.001)


@pytest.mark.parametrize(
    ("relation", "arguments", "expected"),
    [
        ("said", ("Ada", "it rains"), (1, 1)),
        ("said", ("it rains", "Ada"), (1, 1)),
        ("said", ("Ada", "it", "rains hard"), (0.8, 1)),
        ("said", ("Ada",), (0, 0)),
        ("Said", ("Ada", "it rains"), (0, 0)),
    ],
)
def test_carb_matches(relation, arguments, expected):
    gold = Extraction("", "said", ("Ada", "it rains"))
    assert carb.match(gold, Extraction("", relation, arguments)) == expected


def test_scores_at_the_best_and_the_given_threshold(ielm):
    Path("gold").write_text("\ufeff" + GOLD, newline="\r\n")
    Path("ours").write_text(
        "Ada owns red boats.\t0.9\towns\tAda\tred boats\n\n"
        "Ada owns red boats.\t0.2\tis\tAda\tred\nOther.\t0.5\tis\tx\ty\n"
    )
    arguments = ("score", "carb", "--gold", "gold", "--predictions", "ours", "--threshold", 0.1)
    (result,) = ielm(*arguments, "--json").rows
    assert (result["f1"], result["auc"], result["ignored"]) == (1, 1, 1)
    assert result["at_threshold"]["precision"] == result["one_to_one"]["recall"] == 0.5
    assert "1 ignored" in ielm(*arguments).stdout


@pytest.mark.parametrize(
    ("predictions", "message"),
    [("Other.\t0.5\tis\tx\ty\n", "the gold lacks"), (GOLD, "line 1"), ("A\tnan\tb\tc", "line 1")],
)
def test_files_that_do_not_fit_are_refused(ielm, predictions, message):
    Path("gold").write_text(GOLD)
    Path("ours").write_text(predictions)
    assert (
        message in ielm("score", "carb", "--gold", "gold", "--predictions", "ours", status=1).stderr
    )


def test_benchmark(ielm):
    assert "github.com/dair-iitd/CaRB" in ielm("benchmark", "carb", "--data", ".", status=1).stderr
    Path("test.tsv").write_text(GOLD)
    (result,) = ielm("benchmark", "carb", "--data", ".", "--json").rows
    assert (result["f1"], result["signature"]["preset"]) == (1, "default")
