import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from ielm_fast.scoring import clusters, edl, slots, tac2009
from ielm_fast.scoring.tac2009 import Judged, Response
from ielm_fast.tac.annotations import Annotation


def assert_like_neleval(result, expected):
    for name, values in expected.items():
        wanted = [values[key] for key in ("precision", "recall", "fscore")]
        assert list(result[name].values()) == pytest.approx(wanted, abs=0.001), name


def test_edl_equals_neleval(ielm, data):
    cases = data / "scorer_cases/edl_synthetic"
    (result,) = ielm(
        "score",
        "edl",
        "--gold",
        cases / "gold.tab",
        "--predictions",
        cases / "system.tab",
        "--json",
    ).rows
    assert_like_neleval(result, json.loads((cases / "expected.json").read_text()))


def test_nelevals_own_case(data):
    cases = data / "scorer_cases/neleval"
    gold, system = (
        [
            Annotation(d, int(a), int(b), entity, kind)
            for d, a, b, entity, _, kind in map(str.split, lines)
        ]
        for lines in (
            (cases / f"tac_{name}.combined.tsv").read_text().splitlines()
            for name in ("gold", "system")
        )
    )
    assert_like_neleval(
        edl.score(gold, system), json.loads((cases / "tac_system.expected.json").read_text())
    )


def test_the_reference_coreference_cases(data):
    measures = {
        "muc": clusters.muc,
        "bcub": clusters.b_cubed,
        "ceafm": clusters.mention_ceaf,
        "ceafe": clusters.entity_ceaf,
    }
    for line in (data / "scorer_cases/coref_reference_cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        both = [
            {tuple(m): n for n, cluster in enumerate(case[side]) for m in cluster}
            for side in ("key", "response")
        ]
        for name, expected in case["expected"].items():
            assert measures[name](*both) == pytest.approx(expected, abs=0.001), case["id"]


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=40))
def test_ceaf_finds_the_best_pairing(mentions):
    shared = np.zeros((8, 8))
    np.add.at(shared, tuple(np.transpose(mentions)), 1)
    best = shared[linear_sum_assignment(shared, maximize=True)].sum()
    gold, system = (dict(enumerate(side)) for side in zip(*mentions, strict=True))
    assert clusters.mention_ceaf(gold, system)["recall"] == pytest.approx(best / len(mentions))


def test_ceaf_pairs_clusters_one_to_one():
    gold, system = dict(enumerate("aaabbc")), dict(enumerate("xxxxxy"))
    assert clusters.mention_ceaf(gold, system)["f1"] == pytest.approx(4 / 6)


def test_the_worked_example_of_2009():
    gold = dict(enumerate(["E101", "E101", "E5871", "E101", "NIL"]))
    run = dict(enumerate(["E101", "NIL", "E5871", "E101", "NIL"]))
    assert tac2009.link_accuracy(gold, run) == pytest.approx({"micro": 0.8, "macro": 8 / 9})


def test_classes_that_collide_without_offsets_become_one():
    def answer(filler, offsets):
        return slots.Answer("Q", "per:title", "d", filler, (offsets,))

    classes = [("chair", 1), ("chair", 2), ("head", 2), ("head", 3), ("boss", 3)]
    key = [slots.Judged(answer(name, str(n)), "C", own) for n, (name, own) in enumerate(classes)]
    result = slots.score(key, [answer("chair", ""), answer("boss", "")], offsets=0)
    assert (result["precision"], result["recall"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (slots.read_key, "", "no assessed answer"),
        (tac2009.read_key, "\n", "no assessed answer"),
        (slots.read_run, "Q\tper:title\tr\td\tchief\tchemist\t0-1\t0-1\t0-1\t0.5", "with offsets"),
    ],
)
def test_a_file_that_would_score_wrongly_is_refused(read, content, cause, tmp_path):
    (tmp_path / "a").write_text(content)
    with pytest.raises(ValueError, match=cause):
        read(tmp_path / "a")


def test_sf_value_and_linkage():
    ann, bo = (
        Response("Q", "per:children", "d", node, name)
        for node, name in (("E1", "Ann"), ("E2", "Bo"))
    )
    age = Response("Q", "per:age", "d", "NIL", "40")
    key = [Judged(ann, "C", "1"), Judged(bo, "C", "2"), Judged(age, "C", "3")]
    run = [
        ann,
        bo._replace(link="E9"),
        ann._replace(value="Cy"),
        Response(*age[:2]),
        Response("Q", "per:religion"),
    ]
    listed = 5 * (2 / 3) / (4 + 2 / 3)
    result = tac2009.slot_scores(key, run)
    assert (result["sf_value"], result["sf_linkage"]) == pytest.approx(
        ((0.5 + listed) / 2, (0.5 + listed) / 4)
    )
