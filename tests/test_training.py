from pathlib import Path
from random import Random

import pytest

from ielm_fast import Extractor
from ielm_fast.model.labels import Cell
from ielm_fast.training import examples, loop, noise, parsing, steps, student, synthetic
from ielm_fast.training.teacher.candidates import Candidates
from tiny_benchmarks import SHIPS_GOLD, SHIPS_TEXT

PIPELINE = "en_core_web_sm"


def taught(*sentences):
    found = map(Candidates, parsing.parse(sentences, PIPELINE))
    return [one.example([(readings[0], 0) for readings in one.readings]) for one in found]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "The firm refused to sell the mill in 1990.",
            ["(The firm; refused to sell; the mill; in 1990)"],
        ),
        ("The house is close to the river.", ["(The house; is close to; the river)"]),
        (
            "Mary's dog chased cats and birds.",
            ["(Mary; has; dog)", "(Mary 's dog; chased; cats)", "(Mary 's dog; chased; birds)"],
        ),
        ("The road runs between Paris and Lyon.", ["(The road; runs between; Paris and Lyon)"]),
        (
            "The bridge, which spans the river, needs repairs.",
            ["(The bridge; spans; the river)", "(The bridge; needs; repairs)"],
        ),
        (
            "The mayor denied that the city owns the land.",
            [
                "(The mayor; denied; the city owns the land)",
                "(the city; owns; the land) [negated, according to The mayor]",
            ],
        ),
    ],
)
def test_the_teachers_plainest_readings(sentence, expected):
    assert [str(triple) for triple in taught(sentence)[0].triples()] == expected


def test_noise_keeps_labels_with_their_words(tmp_path):
    pool = taught("The well-known firm sold old mills.", "Ada owns boats.", "Hello there.")
    examples.save(pool, tmp_path / "pool.npz")
    pool, random = examples.load(tmp_path / "pool.npz"), Random(0)
    for _ in range(2000):
        example = noise.noisy(random.choice(pool), pool, random)
        assert example.rows.shape == (len(example.anchors), len(example.text))
        assert example.syntax[:, 0].max() < len(example.text)
        for anchor, row in zip(example.anchors, example.rows, strict=True):
            assert (example.text[anchor].lower(), row[anchor] & Cell.LABEL) in {
                ("sold", 2),
                ("owns", 2),
            }


def test_invented_sentences_use_the_corpuss_own_parts():
    docs = parsing.parse(["John Smith bought a boat in France."], PIPELINE)
    invented = synthetic.invent(docs, 300)
    assert "If John Smith bought a boat in France, John Smith bought a boat in France." in invented
    assert synthetic.invent([], 10) == []


def test_drawing_leaves_out_gold_sentences_and_repeats():
    texts = ["Ada owns boats. Bob owns carts. Hi."] * 5
    assert steps.draw(texts, {"Adaownsboats"}, 10) == ["Bob owns carts."]


@pytest.mark.parametrize(
    "start", [["--start", "default", "--rate", 1e-4], ["--layers", 1, "--width", 64]]
)
def test_training_resumes_and_gives_a_model(ielm, monkeypatch, start):
    Path("text.txt").write_text(SHIPS_TEXT)
    Path("gold.tsv").write_text(SHIPS_GOLD)
    arguments = ["train", "text.txt", "--gold", "gold.tsv", "--out", "model", "--steps", 4]
    arguments += ["--pipeline", PIPELINE, "--invented", 0, "--threads", 1, *start]
    seen, losses = [], student.Student.forward

    def interrupted(self, batch):
        seen.append(batch)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return losses(self, batch)

    monkeypatch.setattr(loop, "_CHECKPOINT_STEPS", 2)
    monkeypatch.setattr(student.Student, "forward", interrupted)
    ielm(*arguments, status=130)
    assert "another steps" in ielm(*arguments, "--steps", 5, status=1).stderr
    ielm(*arguments)
    assert len(seen) == 5
    trained = Extractor(model="model", threshold=0)
    assert trained.signature["revision"] != Extractor().signature["revision"]
    if "--start" in start:
        assert list(map(str, trained("Ada owns boats."))) == ["(Ada; owns; boats)"]
