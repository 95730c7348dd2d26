"""The paper preset against its reference."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

import tiny_models
from ielm_fast import Extractor, IelmError, Settings, reference
from ielm_fast.kb import FactExtractor
from ielm_fast.paper import backends
from ielm_fast.paper.huggingface import LanguageModel
from ielm_fast.runtime.batching import Batching

pytestmark = pytest.mark.usefixtures("one_pipeline")


def assert_same(found, expected):
    assert expected
    assert [t.confidence for t in found] == pytest.approx(
        [t.confidence for t in expected], abs=1e-4
    )
    assert [vars(t) | {"confidence": 0} for t in found] == [
        vars(t) | {"confidence": 0} for t in expected
    ]


@pytest.mark.parametrize(
    ("name", "backend"),
    [
        ("bert", "fused"),
        ("roberta", "fused"),
        ("distilbert", "fused"),
        ("gpt2", "fused"),
        ("llama", "early stop"),
        ("deberta", "early stop"),
        ("odd gpt2", "early stop"),
    ],
)
def test_each_architecture_equals_the_reference(model, prose, name, backend):
    native = Extractor("paper", model=model(name))
    assert native.engine.source.backend.name == backend
    assert_same(native(prose), reference.Extractor(model=model(name))(prose))


@pytest.mark.parametrize("name", ["bert", "llama"])
@pytest.mark.parametrize(
    "settings",
    [
        {"layer": "mean", "heads": "max", "max_triples": 0, "per_subword": True},
        {"whole_beam": False, "one_per_pair": True, "max_triples": 2},
        {"layer": 0, "contiguous": False, "through_chunks": True, "beam": 2, "max_subwords": 48},
    ],
)
def test_settings_reach_both_engines(model, prose, name, settings):
    found = Extractor("paper", model=model(name), **settings)(prose)
    assert_same(found, reference.Extractor(model=model(name), **settings)(prose))


def test_bert_base_finds_the_papers_example():
    paper = Extractor("paper")
    text = "Dylan was born in Minnesota."
    assert paper.engine.source.backend.name == "fused"
    assert_same(paper(text), reference.Extractor()(text))
    assert "was born in" in [t.relation for t in paper(text)]
    assert [{t.subject, t.object} for t in paper(text)] == [{"Dylan", "Minnesota"}] * 3


@pytest.mark.parametrize("name", ["bert", "gpt2"])
@pytest.mark.parametrize("max_subwords", [256, 48])
def test_a_sentence_gives_its_best_three_triples_in_order(model, prose, name, max_subwords):
    """Also where it is read in several windows."""
    settings = {"model": model(name), "max_subwords": max_subwords}
    every = Extractor("paper", max_triples=0, **settings)(prose)
    sentences = [list(own) for _, own in groupby(every, lambda triple: triple.sentence_index)]
    for own in sentences:
        assert own == sorted(own, key=lambda triple: -triple.confidence)
    assert max(map(len, sentences)) > 3
    assert Extractor("paper", **settings)(prose) == [t for own in sentences for t in own[:3]]


def test_facts_take_no_cap_unless_asked():
    def facts(**more):
        settings = {"preset": "paper", "model": "baseline:distance", "learned": False, **more}
        text = "The crew had been sent out from the mill, the boats had been brought back to "
        text += "the dock, and Mara Lind was born in Oslo."
        return list(map(str, FactExtractor("knowledgenet", **settings)(text)))

    assert "(Mara Lind; PLACE_OF_BIRTH; Oslo)" in facts()
    assert facts(max_triples=3) == []


def test_the_changelogs_options_give_one_triple_for_each_pair(ielm):
    Path("a.txt").write_text("The old crew loaded the crates into the ship at the dock.")
    options = ["--max-triples", 0, "--no-whole-beam", "--one-per-pair", "--per-subword"]
    given = ["extract", "a.txt", "--preset", "paper", "--model", "baseline:distance"]
    pairs = [frozenset((row["subject"], row["object"])) for row in ielm(*given, *options).rows]
    assert len(pairs) == len(set(pairs)) == 6
    assert len(ielm(*given, "--no-one-per-pair", "--no-per-subword").rows) == 3


def test_eager_is_used_where_stopping_early_differs(model, monkeypatch):
    monkeypatch.setattr(backends.early_stop, "attention", lambda s, batch: s.attention(batch).mT)
    assert Extractor("paper", model=model("llama")).engine.source.backend.name == "eager"


def test_int8_does_not_depend_on_neighbours(model, prose):
    int8 = Extractor("paper", model=model("bert"), precision="int8")
    assert next(int8.pipe(["Ada owns boats.", "Bob sold carts.", prose])) == int8("Ada owns boats.")


def test_the_gpu_backend_runs_on_the_cpu(model, prose):
    """Half precision and padded batches."""
    paper = Extractor("paper", model=model("bert"), max_triples=0)
    exact = set(map(str, paper(prose)))
    half = backends.half_precision(LanguageModel(paper.settings))
    paper.engine.source = replace(paper.engine.source, backend=half)
    assert paper.engine.source.backend.name == "early stop float16"
    assert len(exact & set(map(str, paper(prose)))) > 0.9 * len(exact)


def test_batches_shrink_when_memory_runs_out():
    def job(first, last):
        if last - first > 3:
            raise MemoryError
        return list(range(first, last))

    batches = list(Batching(1000, 1.0, (MemoryError,)).run([10] * 20, job))
    assert [item for batch in batches for item in batch] == list(range(20))


def test_odd_text_keeps_exact_offsets(model):
    text = (
        "  Zoë 😀 doesn’t own\r\nthe \u200b bakery. \ud800 [SEP] "
        + "x" * 900
        + " is a word. Ada owns boats."
    )
    paper = Extractor("paper", model=model("bert"), threshold=0, max_triples=0)
    triples = paper(text)
    assert "(Ada; owns; boats)" in map(str, triples)
    for triple in triples:
        assert (
            " ".join(text[a:b] for a, b in triple.relation_spans).replace("\ud800", "\ufffd")
            == triple.relation
        )
        assert triple.negated is triple.modality is None
    assert paper("") == paper(" \n") == []


def test_windows_neither_drop_nor_double(model):
    text = "; ".join(f"the crew loaded crate {n}" for n in range(40))
    triples = Extractor(
        "paper", model=model("bert"), max_subwords=96, threshold=0, whole_beam=False, max_triples=0
    )(text)
    pairs = [(t.subject_spans[0], t.object_spans[0]) for t in triples]
    assert len(pairs) == len(set(pairs))
    assert {t.subject_spans[0][0] for t in triples} >= {
        i for i in range(len(text)) if text.startswith("the crew", i)
    }


def test_missing_weights_are_refused(tmp_path):
    path = tiny_models.save_model("bert", tmp_path) + "/model.safetensors"
    save_file({k: v for k, v in load_file(path).items() if "layer.1.output" not in k}, path)
    with pytest.raises(IelmError, match="lacks 4 of its weights"):
        LanguageModel(Settings("paper", str(tmp_path)))


def test_what_is_missing_is_named(model, tmp_path):
    with pytest.raises(IelmError, match="python -m spacy download xx_none"):
        Extractor("paper", pipeline="xx_none")
    with pytest.raises(IelmError, match="hf download"):
        Extractor("paper", model=tmp_path)
    with pytest.raises(IelmError, match="has 3 layers"):
        Extractor("paper", model=model("bert"), layer=3)
    with pytest.raises(IelmError, match="int8 is for"):
        Extractor("paper", model=model("llama"), precision="int8")


def test_the_baselines_need_no_model():
    text = "The old crew loaded the crates into the ship."
    nearest, *_ = Extractor("paper", model="baseline:distance")(text)
    assert (str(nearest), nearest.confidence) == ("(The old crew; loaded; the crates)", 1 / 3)
    uniform = Extractor("paper", model="baseline:uniform")(text)
    assert [t.confidence for t in uniform] == pytest.approx([2 / 6 / 3] * 3)
    with pytest.raises(IelmError, match="native engine of the paper preset"):
        Extractor(model="baseline:uniform")
