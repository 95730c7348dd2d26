"""The default preset with the shipped weights."""

import itertools
import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast import Document, Extractor, IelmError, Settings, extract, to_arrow
from ielm_fast.datasets.factuality import factuality
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.registry import evaluate
from ielm_fast.model import backends, folder


def slots(triples):
    return {(t.subject, t.relation, t.object) for t in triples}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dylan was born in Minnesota.", [("Dylan", "was born in", "Minnesota")]),
        ("DYLAN WAS BORN IN MINNESOTA", [("DYLAN", "WAS BORN IN", "MINNESOTA")]),
        ("The mill grinds\nwinter wheat 😀", [("The mill", "grinds", "winter wheat")]),
        ("Mara and Jon met in Oslo.", [("Mara and Jon", "met in", "Oslo")]),
        ("Mara visited Trinidad and Tobago.", [("Mara", "visited", "Trinidad and Tobago")]),
        (
            "Mara and Jon painted doors and windows.",
            itertools.product(["Mara", "Jon"], ["painted"], ["doors", "windows"]),
        ),
        (
            "Mara Lind, a chemist, founded Korva.",
            [("Mara Lind", "is", "a chemist"), ("Mara Lind", "founded", "Korva")],
        ),
        (
            "Korva, which makes paint, employs chemists.",
            [("Korva", "makes", "paint"), ("Korva", "employs", "chemists")],
        ),
        (
            "President Bush signed the bill.",
            [("Bush", "is", "President"), ("President Bush", "signed", "the bill")],
        ),
        (
            "The Nordic Paint Council (NPC) report blamed Korva.",
            [
                ("The Nordic Paint Council (NPC) report", "blamed", "Korva"),
                ("Nordic Paint Council", "is abbreviated", "NPC"),
            ],
        ),
        (
            "After joining Korva, Mara moved to Oslo.",
            [("Mara", "joining", "Korva"), ("Mara", "moved to", "Oslo")],
        ),
        (
            "Mara and Jon have sold the mill.",
            [("Mara", "has sold", "the mill"), ("Jon", "has sold", "the mill")],
        ),
        ("Korva Paints, Ltd. employs chemists.", [("Korva Paints, Ltd.", "employs", "chemists")]),
        (
            "Mara was unfairly blamed for the fire.",
            [("Mara", "was unfairly blamed for", "the fire")],
        ),
        (
            "The door is too narrow to admit a cart.",
            [("The door", "is", "too narrow to admit a cart")],
        ),
        (
            "The school admits boys and girls.",
            [("The school", "admits", "boys"), ("The school", "admits", "girls")],
        ),
        ("Mara runs a children's clinic.", [("Mara", "runs", "a children's clinic")]),
        ("Mara and Jon are old rivals.", [("Mara and Jon", "are", "old rivals")]),
        (
            "Mara and Jon live in Oslo and Turku, respectively.",
            [("Mara", "live in", "Oslo"), ("Jon", "live in", "Turku")],
        ),
        (
            "Mara Lind (4 April 1911 – 20 July 1980) was a chemist.",
            [
                ("Mara Lind", "was born on", "4 April 1911"),
                ("Mara Lind", "died on", "20 July 1980"),
                ("Mara Lind", "was", "a chemist"),
            ],
        ),
        (
            "Mara joined the Nordic Paint Council (NPC).",
            [
                ("Mara", "joined", "the Nordic Paint Council"),
                ("Nordic Paint Council", "is abbreviated", "NPC"),
            ],
        ),
        (
            "Council cuts fares, adds routes",
            [("Council", "cuts", "fares"), ("Council", "adds", "routes")],
        ),
    ],
)
def test_kinds_of_sentence(text, expected):
    assert slots(extract(text)) == set(expected)


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("Korva never bought the mill.", "negated", True),
        ("It is false that Korva bought the mill.", "negated", True),
        ("It is not true that Korva bought the mill.", "negated", True),
        ("The report that Korva bought the mill is untrue.", "negated", True),
        ("It is not false that Korva bought the mill.", "caveats", ["possible"]),
        ("Nobody denies that Korva bought the mill.", "caveats", ["possible"]),
        ("It is not false that Korva never bought the mill.", "negated", True),
        ("It is true that Korva bought the mill.", "caveats", []),
        ("Korva may have bought the mill.", "modality", "possible"),
        ("Unless Korva bought the mill, the town loses jobs.", "modality", "conditional"),
        ("Has Korva bought the mill?", "modality", "question"),
        ("The mayor said that Korva bought the mill.", "attribution", "The mayor"),
        ("According to Reuters, Korva bought the mill.", "attribution", "Reuters"),
        ("Korva bought the mill.", "caveats", []),
        ("Korva managed to buy the mill.", "caveats", []),
        ("Korva will buy the mill.", "caveats", ["planned"]),
        ("Korva hopes to buy the mill.", "caveats", ["planned"]),
        ("Korva must not sell the mill.", "caveats", ["negated", "required"]),
        ("Korva might have to sell the mill.", "caveats", ["possible"]),
        ("Korva neglected to insure the mill.", "caveats", ["negated"]),
        ("Korva nearly lost the mill.", "caveats", ["negated"]),
        ("At no stage did Korva own the mill.", "caveats", ["negated"]),
        ("Korva would have kept the mill.", "caveats", ["conditional"]),
        ("Subject to an audit, Korva will buy the mill.", "caveats", ["conditional"]),
        ("There is no sign that Korva polluted the river.", "caveats", ["possible"]),
        ("Korva pays its staff according to their skills.", "caveats", []),
    ],
)
def test_a_claim_keeps_its_stance(text, field, value):
    (triple,) = [t for t in extract(text) if t.subject == "Korva"]
    assert getattr(triple, field) == value


@pytest.mark.parametrize(
    ("text", "fact", "denial"),
    [
        ("Korva sued Jon, not Eve.", "(Korva; sued; Jon)", "(Korva; not sued; Eve)"),
        ("Jon, not Eve, paid the fine.", "(Jon; paid; the fine)", "(Eve; not paid; the fine)"),
        ("It is a barn, not a mill.", "(It; is; a barn)", "(It; is not; a mill)"),
        (
            "He rests on Mondays, not on Fridays.",
            "(He; rests on; Mondays)",
            "(He; not rests on; Fridays)",
        ),
        ("She sent it to Bob, not Eve.", "(She; sent; it; to Bob)", "(She; not sent; it; to Eve)"),
    ],
)
def test_a_contrast_gives_a_fact_and_a_denial(text, fact, denial):
    assert list(map(str, extract(text))) == [fact, f"{denial} [negated]"]


def test_what_is_only_asked_for_is_no_fact():
    found = extract("The kit must include a manual that explains the valve.")
    assert [t.caveats for t in found if t.relation == "explains"] == [["possible"]]


def test_list_items_and_owned_things_are_trusted():
    assert len({triple.confidence for triple in extract("Mara visited Oslo, Riga and Bern.")}) == 1
    assert ("Mara", "has", "brother") in slots(extract("Mara's brother left.", threshold=0.6))


def test_qualifiers_and_binary_triples():
    (triple,) = extract("Mara opened a bakery in Lisbon in 1998.")
    assert triple.qualifiers[-1].role == "time"
    assert slots(extract("Ada sent letters to Bob in May", binary=True)) == {
        ("Ada", "sent", "letters"), ("Ada", "sent letters to", "Bob"), ("Ada",
        "sent letters in", "May"),
    }  # fmt: skip


@given(
    st.lists(
        st.sampled_from(["Ada owns", "a boat", "é😀", "\ud800", ". ", "\r\n", " ", "(", "n't"])
    )
)
def test_spans_slice_back_to_their_text(extractor, parts):
    text = " ".join(parts)
    plain = text.replace("\ud800", "\ufffd")
    for triple in extractor(text):
        assert plain[triple.sentence_start :].startswith(triple.sentence)
        assert " ".join(plain[a:b] for a, b in triple.subject_spans) == triple.subject
        assert " ".join(plain[a:b] for a, b in triple.object_spans) == triple.object
        assert 0 < triple.confidence <= 1


def test_results_do_not_depend_on_neighbours_or_threads(extractor, prose):
    texts = [Document(prose[a:b], "d") for a, b in extractor.split(prose)] * 30
    alone = [extractor(text) for text in texts]
    assert list(Extractor(threads=3).pipe(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor, texts)) == alone


def test_pipe_is_lazy_and_ordered(extractor):
    endless = (f"Ship {n} carries grain." if n % 2 else "" for n in itertools.count())
    first = list(itertools.islice(extractor.pipe(endless), 4))
    assert [[t.doc_id for t in triples] for triples in first] == [[], ["1"], [], ["3"]]


def test_a_long_document_spans_rounds(extractor):
    triples = extractor("Ada owns boats. " * 5000)
    assert [t.sentence_index for t in triples] == list(range(5000))


def test_the_ends_of_a_long_sentence_are_kept(extractor):
    items = ", ".join(f"{n} oak chairs" for n in range(2, 300))
    found = extractor(f"The hall holds {items}, and a caretaker locks the door.")
    held = {("The hall", "holds", f"{n} oak chairs") for n in range(2, 300)}
    assert slots(found) >= held | {("a caretaker", "locks", "the door")}


def test_a_clause_after_a_long_list_does_not_take_its_items(extractor):
    items = ", ".join(f"{n} iron pails" for n in range(2, 100))
    found = extractor(f"The barn holds {items}, and the old farmer feeds the hens.")
    assert [t.subject for t in found if t.relation == "feeds"] == ["the old farmer"]


def test_a_bad_text_does_not_cost_the_earlier_ones(extractor):
    results = extractor.pipe(["Ada owns boats.", 7])
    assert len(next(results)) == 1
    with pytest.raises(TypeError, match="text 1 must be a str"):
        next(results)


def test_a_sentence_with_a_nan_costs_only_itself():
    broken = Extractor()
    run = backends.in_onnx(folder.SHIPPED).run

    def poisoned(inputs):
        attention, scores = run(inputs)
        return attention, scores * np.float32(np.nan if inputs.shape[2] > 8 else 1)

    broken.engine.backend = backends.OnnxBackend(poisoned)
    with pytest.warns(UserWarning, match="NaN"):
        found = broken("Ada owns boats. Bob has sold all of his old boats to Ada. Eve owns carts.")
    assert ([t.subject for t in found], broken.counts.failed) == (["Ada", "Eve"], 1)


def test_other_languages_are_passed_over_and_counted():
    counting = Extractor()
    foreign = [
        "Der Hund läuft schnell nach Hause.",
        "Le chat mange la souris dans le jardin.",
        "Juan vive en Madrid con su familia.",
        "Москва является столицей России.",
        "这家工厂生产汽车。",
    ]
    assert not any(counting.pipe(foreign))
    assert counting("Ludwig van Beethoven composed Fidelio.")
    assert counting("Toyota (トヨタ自動車株式会社) makes cars.")
    assert (counting.counts.sentences, counting.counts.other_language) == (7, 5)


def test_an_extractor_travels_as_its_settings():
    copy = pickle.loads(pickle.dumps(Extractor(binary=True)))
    assert copy.settings == Settings(binary=True)


def test_arrow(extractor, prose):
    triples = extractor(prose)
    assert to_arrow(triples)["object"].to_pylist() == [t.object for t in triples]
    assert to_arrow([]).schema == to_arrow(triples).schema


def test_plain_extraction_imports_nothing_heavy():
    code = (
        "import sys; from ielm_fast.cli import main; main(['extract']); "
        "print({'torch', 'spacy', 'pyarrow', 'duckdb', 'ray', 'onnx', "
        "'ielm_fast.io.view'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=b"Ada owns boats.", capture_output=True
    )
    assert done.stdout.endswith(b"}\nset()\n")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "best"}, "preset must be"),
        ({"beam": 3}, "paper preset only"),
        ({"threshold": 2}, "from 0 to 1"),
        ({"bean": 3}, "no setting named bean"),
        ({"device": "tpu"}, "device must be"),
        ({"device": "cuda:63"}, "cuda:63 is not there"),
        ({"model": "gpt2"}, "choose the paper preset"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(IelmError, match=message):
        Extractor(**settings)


def test_a_model_of_an_unknown_format_is_refused(tmp_path):
    config = shutil.copytree(folder.SHIPPED, tmp_path / "model") / folder.CONFIG
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format": 99}))
    with pytest.raises(IelmError, match="format 99"):
        Extractor(model=config.parent)


def test_a_model_of_format_1_gives_the_triples_that_it_did():
    """A tiny model that 0.2.0 trained on these three sentences."""
    old = Extractor(model=Path(__file__).parent / "stored/0.2.0/model")
    text = "Ada Orlo owns boats. Korva may own carts. Korva owns boats and carts."
    assert list(map(str, old(text))) == [
        "(Ada Orlo; owns; boats)", "(Korva; may own; carts) [possible]",
        "(Korva; owns; boats)", "(Korva; owns; carts)",
    ]  # fmt: skip


def test_quality_on_carb(data):
    result = evaluate("carb", EvalConfig(data, "test"), Settings()).scores
    assert result["at_threshold"]["f1"] > 0.59
    assert result["one_to_one"]["at_threshold"]["f1"] > 0.5


def test_few_plain_facts_did_not_happen(data):
    """By people's ratings of the last event in each relation."""
    rated, ratings = factuality(data, "dev"), []
    found = Extractor(lines=True, pretokenized=True).pipe(text for text, _ in rated)
    for (_, events), triples in zip(rated, found, strict=True):
        for spans in (triple.relation_spans for triple in triples if not triple.caveats):
            ratings += [r for (at, _), r in sorted(events) if any(a <= at < b for a, b in spans)][
                -1:
            ]
    assert len(ratings) > 800
    assert np.mean(np.array(ratings) <= -1) < 0.07
