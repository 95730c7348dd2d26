import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast.io.extractions import Extraction, read_predictions
from ielm_fast.scoring import carb, mistakes, report, resampling
from ielm_fast.scoring.curve import Tally
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.scoring.tuples import by_sentence

GOLD = "Ada owns red boats .\towns\tAda\tred boats\nAda owns red boats .\towns\tAda\tboats\tC: x\n"


@pytest.mark.parametrize("system", ["openie4", "openie5", "clausie", "props"])
@pytest.mark.parametrize("name", ["carb", "re-oie2016"])
def test_the_official_scorers_figures(data, system, name):
    outputs = data / "carb/system_outputs"
    gold = report.SCORERS[name].read_gold(report.find_gold(name, data, "test"))
    result = report.score(name, gold, read_predictions(outputs / f"{system}.tsv.gz")).scores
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


def test_a_table_saved_with_every_text_in_quotes(tmp_path):
    quoted = '"Ada sang ""Hi"" ."\t0.5\t"sang"\t"Ada"\t"""Hi"""\t""\n'
    (tmp_path / "a.tsv").write_text(quoted + 'Ada sang "Hi" .\t0.5\tsang\tAda\t"Hi"\n')
    wanted = Extraction('Ada sang "Hi" .', "sang", ("Ada", '"Hi"'), 0.5)
    assert read_predictions(tmp_path / "a.tsv") == [wanted, wanted]


def test_benchmark(ielm):
    assert "github.com/dair-iitd/CaRB" in ielm("benchmark", "carb", "--data", ".", status=1).stderr
    Path("test.tsv").write_text(GOLD)
    (result,) = ielm("benchmark", "carb", "--data", ".", "--json").rows
    assert (result["f1"], result["signature"]["preset"]) == (1, "default")


phrases = st.lists(st.sampled_from(["a", "b", "be", "said"]), min_size=1, max_size=3).map(" ".join)
extractions = st.builds(
    Extraction, st.sampled_from("xy"), phrases, st.tuples(phrases, phrases), st.integers(1, 4)
)


@given(st.lists(extractions, min_size=1, max_size=5), st.lists(extractions, max_size=12))
def test_carbs_running_sums_equal_scoring_each_threshold_afresh(gold, predictions):
    wanted, given = by_sentence(gold), by_sentence(predictions)
    curves = {name: tally.curve() for name, tally in carb.tallies(wanted, given).items()}
    for threshold in range(1, 5):
        tables = [
            [
                [carb.match(g, p) for g in own]
                for p in given.get(key, [])
                if p.confidence >= threshold
            ]
            for key, own in wanted.items()
        ]
        precision, recall = map(sum, zip(*map(carb.sums, tables), strict=True))
        paired = [carb.assign([[m[1] for m in row] for row in table]) for table in tables]
        assert curves["official"].at(threshold)[:2] == pytest.approx(
            (precision / max(sum(map(len, tables)), 1), recall / len(gold))
        )
        assert curves["one_to_one"].at(threshold).recall == pytest.approx(
            sum(sum(one.values()) for one in paired) / len(gold)
        )


def f1_of(right):
    outcome = Outcome({}, Tally.of_counts((int(one), 1, int(one), 1) for one in right))
    return resampling.estimates(outcome, 2000)["f1"]


def test_an_interval_is_that_of_a_share():
    estimate, error = f1_of(n % 4 == 0 for n in range(400)), (0.25 * 0.75 / 400) ** 0.5
    assert estimate.value == 0.25
    assert estimate.interval == pytest.approx([0.25 - 1.96 * error, 0.25 + 1.96 * error], abs=0.005)


def test_pairing_sees_a_gap_that_the_intervals_hide():
    first = f1_of(n < 200 for n in range(400))
    better, shifted = f1_of(n < 210 for n in range(400)), f1_of(n >= 190 for n in range(400))
    assert better.interval[0] < first.value
    assert resampling.paired_test(better, first)["p"] < 0.01
    assert resampling.paired_test(shifted, first)["p"] > 0.5
    assert resampling.paired_test(first, first) == {"difference": 0, "interval": [0, 0], "p": 1}


@pytest.mark.parametrize(
    ("slots", "kind"),
    [
        (("Ada", "owns", "the boats"), None),
        (("boats", "owns", "Ada"), mistakes.ARGUMENTS),
        (("Ada", "sinks", "boats"), mistakes.PHRASE),
        (("Oslo", "and in", "May"), mistakes.PHRASE),
        (("Oslo", "lies in", "Norway"), mistakes.UNCOVERED),
    ],
)
def test_the_kinds_of_wrong_triples(slots, kind):
    gold = {"s": [Extraction("s", "owns", ("Ada", "red boats"))]}
    found = mistakes.of_tuples(gold, {"s": [Extraction("s", slots[1], slots[::2])]}, 0)
    assert [mistake.kind for mistake in found] == [kind] * bool(kind)


def test_the_kinds_of_wrong_facts():
    def said(relation, subject, object_):
        spans = {
            "subject_spans": [(subject, subject + 1)],
            "object_spans": [(object_, object_ + 1)],
        }
        return SimpleNamespace(
            sentence="", predicate=relation, relation=relation, confidence=1, **spans
        )

    gold = [("P", ((n, n + 1),), ((n + 1, n + 2),)) for n in (0, 2, 4, 6)]
    facts = [said("P", 0, 1), said("P", 0, 9), said("Q", 2, 3), said("Q", 8, 9)]
    triples = [said("married", 0, 1), said("wed", 2, 3), said("wed", 5, 4), said("and", 6, 7)]
    found = mistakes.of_facts("abcdefghij", gold, facts, triples)
    assert [(mistake.kind, mistake.gold) for mistake in found] == [
        (mistakes.ARGUMENTS, "(a; P; b)"),
        (mistakes.MAPPING, "(c; P; d)"),
        (mistakes.UNCOVERED, None),
        (mistakes.MAPPING, "(e; P; f)"),
        (mistakes.PHRASE, "(g; P; h)"),
    ]
