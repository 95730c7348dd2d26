"""Facts in the shipped schemas."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from ielm_fast import Document, IelmError
from ielm_fast.io.formats import FORMATS
from ielm_fast.kb import FactExtractor
from ielm_fast.kb.schema import Schema
from ielm_fast.model import folder
from ielm_fast.tac.slots import SINGLE_VALUED


def shown(facts):
    return sorted(map(str, facts))


@pytest.mark.parametrize(
    ("schema", "predicate"),
    [
        ("tac2009", "per:place_of_birth"),
        ("tac2013", "per:country_of_birth"),
        ("wikidata", "P19"),
        ("knowledgenet", "PLACE_OF_BIRTH"),
    ],
)
@pytest.mark.parametrize("learned", [True, False])
def test_each_schema_has_its_own_names(schema, predicate, learned):
    found = FactExtractor(schema, learned=learned)("Mara Lind was born in Norway.")
    assert f"(Mara Lind; {predicate}; Norway)" in shown(found)
    assert "city" not in str(shown(found))


def test_the_tac_schemas_have_all_their_slots():
    assert len(Schema.load("tac2009").predicates) == 42
    assert len(names := Schema.load("tac2013").predicates) == 41
    assert len(SINGLE_VALUED[2013] & names.keys()) == 18


@pytest.fixture(scope="module")
def tac():
    return FactExtractor("tac2013")


@pytest.mark.parametrize(
    "text",
    [
        "Mara Lind was not born in Oslo.",
        "Was Mara Lind born in Oslo?",
        "If Mara Lind was born in Oslo, the claim fails.",
        "Reuters denied that Mara Lind was born in Oslo.",
        "Mara Lind never married Jon Holt.",
        "Mara Lind may marry Jon Holt.",
        "Mara Lind nearly married Jon Holt.",
        "Mara Lind plans to marry Jon Holt.",
        "Aker Holding will buy Dalby Mills in May.",
        "Aker Holding abandoned its acquisition of Dalby Mills.",
        "Swedish prosecutors said that Mr. Tarvin had left.",
    ],
)
def test_what_is_not_asserted_is_no_fact(tac, text):
    assert tac(text) == []


def test_a_reported_fact_keeps_its_source(tac):
    found = tac("Reuters said that Mara Lind married Jon Holt.")
    assert {(fact.predicate, fact.attribution) for fact in found} == {("per:spouse", "Reuters")}


@pytest.fixture(scope="module")
def tac2009():
    return FactExtractor("tac2009")


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Ada Renn, 45, leads the inquiry.", "Ada Renn; per:age; 45"),
        ("Police held 31-year-old Tom Vale.", "Tom Vale; per:age; 31"),
        ("Ada Renn is a midwife.", "Ada Renn; per:title; midwife"),
        ("Prime Minister Ada Renn spoke.", "Ada Renn; per:title; Prime Minister"),
        ("Tom Vale died of pneumonia.", "Tom Vale; per:cause_of_death; pneumonia"),
        ("Tom Vale was charged with fraud.", "Tom Vale; per:charges; fraud"),
        ("Tom Vale converted to Islam.", "Tom Vale; per:religion; Islam"),
        ("Tom Vale's sister, Ada Renn, sang.", "Tom Vale; per:siblings; Ada Renn"),
        ("Tom Vale is a nephew of Ada Renn.", "Ada Renn; per:other_family; Tom Vale"),
        ("Thomas Vale, also known as Tom Fox, sang.", "Thomas Vale; per:alternate_names; Tom Fox"),
        ("Tom Vale (1902–1975) was a poet.", "Tom Vale; per:date_of_death; 1975"),
        ("The Water Board (WB) met.", "Water Board; org:alternate_names; WB"),
        ("Aker Bank was dissolved in 1994.", "Aker Bank; org:dissolved; 1994"),
        ("Aker Bank has 300 employees.", "Aker Bank; org:number_of_employees/members; 300"),
        ("Ada Renn holds a stake in Aker Bank.", "Aker Bank; org:shareholders; Ada Renn"),
        ("Norway is a member of NATO.", "NATO; org:members; Norway"),
        ("Aker Bank joined the Banking Union.", "Aker Bank; org:member_of; Banking Union"),
        ("Aker Bank's website is www.aker.com.", "Aker Bank; org:website; www.aker.com"),
        ("Oslo-based Aker Bank grew.", "Aker Bank; org:headquarters; Oslo"),
        (
            "Aker College is a Catholic school.",
            "Aker College; org:political/religious_affiliation; Catholic",
        ),
        ("Lima is the capital of Peru.", "Peru; gpe:capital; Lima"),
        ("The currency of Peru is the sol.", "Peru; gpe:currency; sol"),
        ("Lima has a population of 9 million.", "Lima; gpe:population; 9 million"),
        ("The city of Lima was founded in 1535.", "Lima; gpe:established; 1535"),
        ("Burma was renamed Myanmar.", "Burma; gpe:alternate_names; Myanmar"),
        ("The mayor of Lima, Ada Renn, spoke.", "Lima; gpe:top_employees; Ada Renn"),
        ("The Green League is a party in Finland.", "Finland; gpe:political_parties; Green League"),
        ("The Riksdag is the parliament of Sweden.", "Sweden; gpe:subsidiary_orgs; Riksdag"),
    ],
)
def test_the_rarer_slots(tac2009, text, fact):
    assert f"({fact})" in shown(tac2009(text))


def test_the_learned_step_does_not_overrule_a_phrase(tac):
    found = tac("Ada Renn is the sister of Tom Renn.")
    assert {fact.predicate for fact in found} == {"per:siblings"}


def test_a_fact_has_types_a_value_a_time_and_a_label():
    text = "Ada Renn was born in Lima on 4 May 1961. Lima has a population of 9.5 million."
    found = {f.predicate: f for f in FactExtractor("wikidata")(Document(text, "a", pages=(0, 41)))}
    place, date, size = (found[code] for code in ("P19", "P569", "P1082"))
    assert (place.predicate_label, place.subject_type, place.object_type, place.time) == (
        "place of birth", "PER", "LOC", "1961-05-04",
    )  # fmt: skip
    assert (date.object_type, date.object_value, date.time) == ("DATE", "1961-05-04", None)
    assert (size.object_value, size.page) == ("9500000", 2)


def test_facts_cross_sentences_and_stand_once_in_each(tac):
    text = "Aker Bank grew fast. The bank is based in Oslo, where it employs 300 people."
    (seat,) = (fact for fact in tac(text) if fact.predicate == "org:city_of_headquarters")
    assert (seat.subject, seat.subject_resolved, seat.object) == ("The bank", "Aker Bank", "Oslo")
    assert [text[slice(*span)] for span in seat.object_mentions] == ["Oslo", "where"]


def test_an_escaped_name_stays_whole(tac, ielm):
    text = "Ada Renn worked for Johnson &amp; Johnson."
    (fact,) = tac(text)
    assert (fact.object, text[slice(*fact.object_spans[0])]) == ("Johnson & Johnson", text[20:-1])
    page = f'<DOC id="D1" type="story">\n<TEXT>\n<P>\n{text}\n</P>\n</TEXT>\n</DOC>\n'
    Path("a.xml").write_text(page, newline="")
    Path("q.xml").write_text(
        '<kbpslotfill><query id="Q1"><name>Ada Renn</name><docid>D1</docid>'
        "<enttype>PER</enttype></query></kbpslotfill>"
    )
    ielm("tac", "index", "a.xml", "--year", 2013, "--out", "index")
    start = page.index("Johnson")
    answers = ielm("tac", "fill", "index", "--queries", "q.xml").stdout
    assert f"\tD1\tJohnson & Johnson\t{start}-{start + 20}\t" in answers


@pytest.mark.parametrize("name", FORMATS)
def test_every_writer_takes_facts(ielm, name):
    Path("a.txt").write_text("Ada Renn was born in Lima on 4 May 1961.")
    command = ["kb", "facts", "a.txt", "--schema", "wikidata", "--format", name, "-o", "out"]
    if FORMATS[name].triples_only:
        assert "triples" in ielm(*command, status=1).stderr
        return
    ielm(*command)
    files = [path for path in (Path("out"), *Path("out").glob("*")) if path.is_file()]
    assert any(b"P19" in path.read_bytes() for path in files) or name == "parquet"


def test_any_run_of_words_gives_facts_that_lie_in_the_text():
    words = """Ada Renn Aker Bank Oslo-based Lima 1921–1999 4 May ( ) , , and or of in by is
        was born who which 's the a son CEO film 45-year-old www.aker.com
        not " . directed founded""".split()
    draw = random.Random(0)
    texts = [" ".join(draw.choices(words, k=draw.choice([2, 9, 30, 300]))) for _ in range(150)]
    found = list(FactExtractor("wikidata", threshold=0).pipe(texts))
    assert any(found)
    for text, facts in zip(texts, found, strict=True):
        for fact in facts:
            assert text[slice(*fact.subject_spans[0])] == fact.subject
            assert text[slice(*fact.object_spans[0])] == fact.object


def test_a_model_folder_brings_its_own_weights(tmp_path):
    for path in folder.SHIPPED.glob("*.*"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    weights = json.loads((tmp_path / "facts.json").read_text())
    weights["phrase"] = {"phrase": np.log(3)}
    (tmp_path / "facts.json").write_text(json.dumps(weights))
    (fact,) = FactExtractor({"OWNS": ["owns"]}, model=str(tmp_path))("Ada Renn owns Aker Bank.")
    assert fact.confidence == 0.75
    for content, message in (({}, "is damaged"), (weights | {"format": 2}, "has format 2")):
        (tmp_path / "facts.json").write_text(json.dumps(content))
        with pytest.raises(IelmError, match=rf"facts\.json {message}"):
            FactExtractor("tac2013", model=str(tmp_path))


def test_the_confidence_is_fitted_to_its_evidence():
    from ielm_fast._core import FACT_EVIDENCE
    from ielm_fast.training.facts import Case, fit_confidence

    def case(right, **evidence):
        return Case([evidence.get(name.replace(" ", "_"), 0) for name in FACT_EVIDENCE], right, 1)

    cases = [case(n % 10 > 0, phrase=1) for n in range(900)]
    cases += [case(False, phrase=1, phrase_doubted=6)] * 900
    cases += [case(n % 2, learned=1)._replace(relation="P20") for n in range(900)]
    cases += [case(n % 4 > 0, learned=1)._replace(relation="P19") for n in range(900)]
    weights, learned = fit_confidence(cases).values()
    own, each = learned["redocred"].values()
    assert weights["phrase"] == pytest.approx(np.log(9), abs=0.1)
    assert [own["learned"] + each[name] for name in ("P19", "P20")] == pytest.approx(
        [np.log(3), 0], abs=0.1
    )
    assert weights["phrase"] + 6 * weights["phrase doubted"] > 0
    assert fit_confidence([])["phrase"]["phrase"] > 0
