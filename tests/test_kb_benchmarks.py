import json
from pathlib import Path

import pytest

from ielm_fast.datasets import relations
from ielm_fast.scoring import slots
from ielm_fast.scoring.slots import Answer, Judged

SOURCE = (
    '<DOC id="A_1" type="story">\r\n<HEADLINE>Paint & brushes</HEADLINE>\r\n<TEXT><P>\r\n'
    "Mara Lind was born in Oslo. She married <a>Jon Holt</a>.\r\n</P></TEXT>\r\n</DOC>"
)


def test_wikidata_oie(ielm, dumps, kb):
    built = ielm(
        "kb",
        "dataset",
        "wikidata-oie",
        dumps / "enwiki.xml.bz2",
        "--kb",
        kb,
        "--out",
        "set",
        "--hold-out",
        10**9,
    )
    gold = [json.loads(line) for line in Path("set/gold.jsonl").read_text().splitlines()]
    assert sorted(row["predicate"] for row in gold) == ["P112", "P19", "P6087", "P6087"]
    assert built.stdout.split()[:2] == ["triples", "4"]
    arguments = (
        "benchmark",
        "wikidata-oie",
        "--data",
        "set",
        "--kb",
        kb,
        "--json",
        "--mapping-only",
    )
    assert ielm(*arguments, "--min-relation-count", 0).rows[0]["recall"] == 0.5
    assert ielm(*arguments).rows[0]["predictions"] == 0


def test_tac_kbp_oie(ielm):
    def line(slot, filler, judgment):
        start = SOURCE.index(filler)
        offsets = f"{start}-{start + len(filler) - 1}"
        return "\t".join(
            [
                "1",
                f"SF1:{slot}",
                "A_1",
                filler,
                offsets,
                "0-1",
                "0-1",
                "C",
                "C",
                "C",
                judgment,
                "0\n",
            ]
        )

    Path("docs").write_text(f"<DOC><DOCID> B_1 </DOCID>x</DOC>\n{SOURCE}", newline="")
    Path("queries").write_text('<query id="SF1">\n<name>Mara Lind</name></query>')
    answers = [
        ("per:city_of_birth", "Oslo", "C"),
        ("per:spouse", "Jon Holt", "R"),
        ("per:title", "Paint", "C"),
        ("per:age", "brushes", "W"),
    ]
    Path("key").write_text("".join(line(*answer) for answer in answers))
    ielm(
        "kb",
        "dataset",
        "tac-kbp-oie",
        "docs",
        "--queries",
        "queries",
        "--key",
        "key",
        "--out",
        "set",
    )
    assert json.loads(Path("set/dataset.json").read_text())["documents"] == 1
    (result,) = ielm(
        "benchmark",
        "tac-kbp-oie",
        "--data",
        "set",
        "--json",
        "--mapping-only",
        "--min-relation-count",
        0,
    ).rows
    assert (result["precision"], result["recall"]) == (1, pytest.approx(2 / 3))


def test_the_official_slot_filling_measure():
    def answer(slot, filler):
        return Answer("Q", slot, "doc", filler)

    key = [
        Judged(answer("per:children", "Ann"), "C", 1),
        Judged(answer("per:children", "Annie"), "C", 1),
        Judged(answer("per:children", "Bo"), "R", 2),
        Judged(answer("per:children", "Cy"), "X", 0),
        Judged(answer("per:age", "40"), "C", 3),
        Judged(answer("per:age", "41"), "C", 4),
    ]
    result = slots.score(
        key, [answer("per:children", name) for name in ("Ann", "Annie", "Bo", "Cy", "Di")]
    )
    assert (result["precision"], result["recall"]) == (2 / 5, 2 / 3)


def test_aida(ielm, kb):
    url = "http://en.wikipedia.org/wiki"
    Path("AIDA-YAGO2-dataset.tsv").write_text(
        "-DOCSTART- (1 X)\nPerth\n\n-DOCSTART- (2testb X)\n"
        f"Mara\tB\tMara Lind\tx\t{url}/Mara_Lind\n"
        f"Lind\tI\tMara Lind\tx\t{url}/Mara_Lind\nleft\n"
        f"Oslo\tB\tOslo\tx\t{url}/Oslo\nZed\tB\tZed\t--NME--\n"
    )
    (result,) = ielm(
        "benchmark", "aida", "--data", ".", "--kb", kb, "--linker", "prior", "--json"
    ).rows
    assert (result["precision"], result["recall"], result["gold_in_kb"]) == (1, 0.5, 0.5)


def test_knowledgenets_own_format_gives_the_same_passages(data, tmp_path):
    (tmp_path / "train.json.gz").symlink_to(data / "knowledgenet/dev398_documents.jsonl.gz")
    converted = {(p.id, p.text): set(p.facts) for p in relations.knowledgenet(data, "dev")}
    original = [p for p in relations.knowledgenet(tmp_path, "dev") if p.facts]
    assert len(original) > 200
    assert [p.id for p in original if converted.get((p.id, p.text)) != set(p.facts)] == []


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("knowledgenet", {"f1": 0.72}),
        ("redocred", {"precision": 0.72, "f1": 0.38}),  # the model has seen most of these
        ("linking", {"ambiguous_accuracy_context": 0.7}),
    ],
)
def test_the_stand_ins_on_their_dev_splits(ielm, data, name, floors):
    (scores,) = ielm("benchmark", name, "--data", data, "--split", "dev", "--json").rows
    assert {key: scores[key] for key, least in floors.items() if scores[key] <= least} == {}
