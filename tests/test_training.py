from itertools import islice, repeat
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ielm_fast import Extractor
from ielm_fast.model import folder
from ielm_fast.model.labels import NAMES, THINGS, Cell
from ielm_fast.training import drawing, gold, labelling, loop, noise, parsing, pretrained, student
from ielm_fast.training.examples import UNKNOWN
from ielm_fast.training.teacher.reading import Reading
from ielm_fast.training.teacher.repairs import repaired
from ielm_fast.training.variants import Variants
from tiny_benchmarks import SHIPS_GOLD, SHIPS_TEXT

PIPELINE = "en_core_web_sm"


def readings(*sentences):
    return [Reading(repaired(doc)) for doc in parsing.parse(sentences, PIPELINE)]


class Unrated:
    def label(self, found):
        return [one.example((frame, 0) for frame in one.frames) for one in found]


def taught(*sentences):
    return Unrated().label(readings(*sentences))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "The firm refused to sell the mill in 1990.",
            ["(The firm; refused to sell; the mill; in 1990) [negated]"],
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
        (
            "She wants to paint the door and to mend the roof.",
            [
                "(She; wants to paint; the door) [planned]",
                "(She; wants to mend; the roof) [planned]",
            ],
        ),
        ("The crew managed to fix the pump.", ["(The crew; managed to fix; the pump)"]),
        (
            "Guests must not feed the deer.",
            ["(Guests; must not feed; the deer) [negated, required]"],
        ),
        ("The club took part in the race.", ["(The club; took part in; the race)"]),
        ("It is easy to see the tower.", []),
        (
            "The World Health Organization (WHO) collapsed.",
            ["(World Health Organization; is abbreviated; WHO)"],
        ),
    ],
)
def test_the_teachers_readings(sentence, expected):
    assert [str(triple) for triple in taught(sentence)[0].triples()] == expected


def test_noise_keeps_labels_with_their_words():
    pool = taught("The well-known firm sold old mills.", "John Smith owns boats.", "Hello there.")
    random = Random(0)
    noisy = noise.Noise(pool, random)
    for _ in range(2000):
        example = noisy(random.choice(pool))
        assert example.rows.shape == (len(example.anchors), len(example.text))
        heads = (np.arange(len(example.text)) + example.words["head"])[
            example.words["dep"] != UNKNOWN
        ]
        assert all(0 <= head < len(example.text) for head in heads)
        for anchor, row in zip(example.anchors, example.rows, strict=True):
            assert (example.text[anchor].lower(), row[anchor] & Cell.LABEL) in {
                ("sold", 2),
                ("owns", 2),
            }


def test_variants_keep_the_construction_and_change_the_words():
    real = readings("The farmer bought a tractor.") * 300
    written = readings("The bank failed to sell a house.")
    found = Unrated().label(list(Variants(one.sentence for one in real).of(real, written)))
    shown = {str(triple) for example in found for triple in example.triples()}
    assert "(Farmer; buys; tractor)" in shown
    failures = {triple for triple in shown if "failed" in triple}
    assert all(triple.endswith("[negated]") for triple in failures)
    assert any("farmer" in triple or "tractor" in triple for triple in failures)


def test_peoples_labels_join_the_teachers():
    text = "The widow of John Smith sold her farm in 1990."
    said = gold.Gold(
        text,
        ratings=[((24, 28), -3)],
        things=[((0, 23), "PER")],
        antecedents=[((29, 32), [(0, 23)])],
        weights={"sold in": 1},
        facts={((13, 23), (41, 45), "sold in"): 1},
    )
    public = gold.PublicData({"gum": [said]}, ["sold in"])
    (example,) = labelling.label([], [], {"gum": readings(text)}, public, Unrated())["gum"]
    words = dict(zip(example.text, example.words, strict=True))
    assert (THINGS[words["widow"]["kind"]], NAMES[words["1990"]["name"]]) == ("PER", "DATE")
    assert (words["her"]["antecedent"], words["sold"]["modality"]) == (-5, UNKNOWN)
    assert example.pairs.mentions.tolist() == [[3, 4], [6, 6], [9, 9]]
    assert example.pairs.known.tolist() == [[0, 2, 0, 1]]


def test_public_sets_are_thinned_to_the_recipe(data):
    assert {25 < len(own) <= 50 for own in gold.public_data(data, 50).sets.values()} == {True}


def test_drawing_leaves_out_gold_sentences_and_repeats():
    texts = ["Ada owns boats. Bob owns carts. Hi."] * 5
    assert drawing.draw(texts, {"Adaownsboats"}, 10, 0) == ["Bob owns carts."]


def test_drawing_adds_rare_constructions():
    texts = [f"Ship {n} carries grain." for n in range(500)] + ["The ship failed to sail."]
    assert len(drawing.draw(texts, (), 5, 0)) == 5
    assert drawing.draw(texts, (), 5, 3)[5:] == ["The ship failed to sail."]


def test_a_model_of_format_1_can_be_trained_on():
    network = pretrained.resumed(Path(__file__).parent / "stored/0.2.0/model", ["P19"])
    old = pretrained.dequantised(
        Path(__file__).parent / "stored/0.2.0/model" / folder.WEIGHTS, network.size
    )
    assert network.scores.weight[:23].equal(old.scores.weight)
    assert network.pairs["bias"].shape == (1,)


@pytest.mark.parametrize(
    "start", [["--start", "default", "--rate", 1e-4], ["--layers", 1, "--width", 64]]
)
def test_training_resumes_and_gives_a_model(ielm, monkeypatch, start):
    Path("text.txt").write_text(SHIPS_TEXT)
    Path("gold.tsv").write_text(SHIPS_GOLD)
    arguments = ["train", "text.txt", "--gold", "gold.tsv", "--out", "model", "--steps", 4]
    arguments += ["--pipeline", PIPELINE, "--threads", 1, *start]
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


def test_a_resumed_run_lowers_its_rate_like_an_unbroken_one(tmp_path, monkeypatch):
    class Sloped(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.network = torch.nn.ModuleDict({"layers": torch.nn.Linear(2, 2)})
            torch.nn.init.zeros_(self.network["layers"].bias)

        def forward(self, batch):
            return {"loss": self.network["layers"](torch.ones(2)).sum()}

    def trained(name, *stops):
        batch, words = SimpleNamespace(pieces=torch.zeros(1, 1)), SimpleNamespace(unknown=0)
        for stop in stops:
            model, schedule = Sloped(), loop.Schedule(6, warm_up=1)
            list(
                islice(
                    loop.fit(model, lambda _: repeat(batch), words, schedule, tmp_path / name), stop
                )
            )
        return model.network["layers"].bias.tolist()

    monkeypatch.setattr(loop, "_CHECKPOINT_STEPS", 2)
    assert trained("broken", 2, 4) == pytest.approx(trained("whole", 6))
