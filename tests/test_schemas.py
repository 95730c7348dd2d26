"""Schemas of one's own: by phrases, labels, descriptions and examples."""

import pickle
import re

import pytest

from ielm_fast import IelmError
from ielm_fast.kb import FactExtractor, words
from ielm_fast.kb.phrases import Phrases


def shown(facts):
    return sorted(map(str, facts))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.toml", '[predicates.SUPPLIES]\nphrases = ["supplies"]\ninverse = ["is supplied by"]'),
        ("own.json", '{"SUPPLIES": ["supplies", "delivered"]}'),
    ],
)
def test_a_schema_of_ones_own(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    found = FactExtractor(tmp_path / name)(
        "Korva has regularly supplied the red paint. Korva sells brushes."
    )
    assert shown(found) == ["(Korva; SUPPLIES; red paint)"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A = [", "own.toml"),
        ("[A]\nphrase = []", "'phrase'"),
        ('[A]\nsubject = "CAT"', "CAT"),
        ("format = 2", "format 2"),
        ('[A]\nlearned = "P0"', "P0"),
        ('[A]\nexamples = "[Ada] sings."', "one {object}"),
        ('[A]\nexamples = "[Ada] sings, and then the rain falls on {Lima}."', "no phrase"),
    ],
)
def test_a_bad_schema_is_named(tmp_path, content, cause):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(IelmError, match=re.escape(cause)):
        FactExtractor(tmp_path / "own.toml")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("was also born in", "bear in"),
        ("is the former president of", "president of"),
        ("is", "be"),
    ],
)
def test_normalising(phrase, expected):
    assert Phrases(words.vocabulary()).normalise(phrase) == expected


@pytest.fixture(scope="module")
def buying():
    return pickle.loads(pickle.dumps(FactExtractor({"BUYS": ["purchased"]})))


@pytest.mark.parametrize(
    "text",
    [
        "Aker Bank purchased Dalby Mills.",
        "Dalby Mills was purchased by Aker Bank in 1990.",
        "Aker Bank grew after its purchase of Dalby Mills.",
        "The purchase of Dalby Mills by Aker Bank surprised us.",
        "Aker Bank, the purchaser of Dalby Mills, grew.",
        "Dalby Mills, which Aker Bank purchased, grew.",
        "Aker Bank purchased Dalby Mills instead of Holt Foods.",
        "Aker Bank purchased Dalby Mills, not Holt Foods.",
    ],
)
def test_a_verb_is_found_in_either_voice_and_as_a_noun(buying, text):
    assert shown(buying(text)) == ["(Aker Bank; BUYS; Dalby Mills)"]


@pytest.mark.parametrize(
    ("label", "text", "subject", "object_"),
    [
        ("director", "Red Harbour is a film directed by Ada Renn.", "Red Harbour", "Ada Renn"),
        ("auditor", "Aker Bank is audited by Holt Partners.", "Aker Bank", "Holt Partners"),
        ("auditor", "Aker Bank's auditor, Tom Vale, resigned.", "Aker Bank", "Tom Vale"),
        ("hasSupplier", "Dalby Mills supplies Aker Bank.", "Aker Bank", "Dalby Mills"),
        ("DATE_OF_ARREST", "Tom Vale was arrested on 4 May 1990.", "Tom Vale", "4 May 1990"),
        ("burial place", "Tom Vale is buried in Lima.", "Tom Vale", "Lima"),
        ("sport", "Lima United is a football club.", "Lima United", "football"),
        ("phosphorylates", "The protein is phosphorylated by a kinase.", "kinase", "protein"),
        ("merged with", "Aker Bank merged with Dalby Mills.", "Aker Bank", "Dalby Mills"),
        ("P26", "Ada Renn married Tom Vale.", "Ada Renn", "Tom Vale"),
    ],
)
def test_a_label_is_enough(label, text, subject, object_):
    assert f"({subject}; {label}; {object_})" in shown(FactExtractor({label: []})(text))


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("the company that insures a firm", "(Dalby Mills; X; Aker Bank)"),
        ("the firm that the company insures", "(Aker Bank; X; Dalby Mills)"),
        ("a company insures another company", "(Aker Bank; X; Dalby Mills)"),
        ("the insurer of a firm", "(Dalby Mills; X; Aker Bank)"),
    ],
)
def test_a_description_gives_the_direction(description, expected):
    found = FactExtractor({"X": {"description": description}})(
        "Dalby Mills is insured by Aker Bank."
    )
    assert shown(found) == [expected]


def test_examples_add_wordings_and_kinds_narrow_them():
    schema = {"X": {"examples": ["{Ada Renn} bankrolled [Aker Bank]."], "subject": "ORG"}}
    text = "Dalby Mills was bankrolled by Tom Vale. Tom Vale bankrolled the trip."
    assert shown(FactExtractor(schema)(text)) == ["(Dalby Mills; X; Tom Vale)"]


def test_a_noun_that_changes_a_title_stops_it():
    found = FactExtractor({"X": ["is the mayor of"]})("Ada Renn is the deputy mayor of Lima.")
    assert found == []


@pytest.mark.parametrize(
    ("label", "text", "pairs"),
    [
        ("birthYear", "Ada Renn was born in 1961.", [("Ada Renn", "1961")]),
        ("HEADQUARTERS", "Oslo-based Aker Bank grew.", [("Aker Bank", "Oslo")]),
        ("hasParent", "Ada Renn is the daughter of Tom Renn.", [("Ada Renn", "Tom Renn")]),
        ("isDivisionOf", "Aker Bank is a unit of Holt Group.", [("Aker Bank", "Holt Group")]),
        ("purchased", "Aker Bank bought Holt Group.", [("Aker Bank", "Holt Group")]),
        ("set up", "Aker Bank was set up by Ada Renn.", [("Ada Renn", "Aker Bank")]),
        ("genre", "Vinter is a 1995 war film.", [("Vinter", "war")]),
        ("genre", "Vinter is her debut novel.", []),
        ("industry", "Aker Bank is an insurance company.", [("Aker Bank", "insurance")]),
        ("lives in", "The otter lives in Peru.", [("otter", "Peru")]),
        ("located on island", "Tarvik is located on Holt Island.", [("Tarvik", "Holt Island")]),
        ("located in time zone", "Tarvik is located in Norway.", []),
        ("age of consent", "Ada Renn, 45, spoke.", []),
        ("member of political party", "Ada Renn is a member of the Royal Society.", []),
    ],
)
def test_other_ontologies_labels(label, text, pairs):
    assert [(fact.subject, fact.object) for fact in FactExtractor([label])(text)] == pairs


def test_a_phrase_may_be_a_verb_with_its_particle():
    (fact,) = FactExtractor({"F": ["was set up by"]})("Aker Bank was set up by Ada Renn in 1921.")
    assert (fact.subject, fact.object) == ("Aker Bank", "Ada Renn")
