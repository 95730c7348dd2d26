"""Facts that rest on more than one phrase: on other facts, on nouns, or on the document's topic."""

from itertools import pairwise
from pathlib import Path

import networkx as nx
import pytest

from ielm_fast import Document, IelmError
from ielm_fast.kb import FactExtractor

FIRMS = {
    "owns": {"phrases": ["owns"], "follows_from": ["owns + owns"]},
    "owner": {"subject": ["ORG"], "object": ["PER"], "phrases": ["is held by"],
              "follows_from": ["-owns"]},
}  # fmt: skip


@pytest.fixture(scope="module")
def firms():
    return FactExtractor(FIRMS)


@pytest.fixture(scope="module")
def wikidata():
    return FactExtractor("wikidata")


def shown(facts):
    return set(map(str, facts))


@pytest.mark.parametrize("order", [1, -1])
def test_a_conclusion_cites_its_premises(firms, order):
    said = ["Ada Renn owns Aker Bank.", "It rained.", "Aker Bank owns Dalby Mills."][::order]
    text = " ".join(said)
    found = {str(fact): fact for fact in firms(text)}
    stated = ["(Ada Renn; owns; Aker Bank)", "(Aker Bank; owns; Dalby Mills)"][::order]
    own = found["(Ada Renn; owns; Dalby Mills)"]
    assert (own.premises, own.premise_sentences, own.sentence_index) == (stated, [0, 2], 2)
    assert own.confidence == round(found[stated[0]].confidence * found[stated[1]].confidence, 4)
    assert text[slice(*own.subject_spans[0])] == "Ada Renn"
    # Only a person is an owner.
    assert {name for name in found if "; owner;" in name} == {
        "(Aker Bank; owner; Ada Renn)", "(Dalby Mills; owner; Ada Renn)",
    }  # fmt: skip


def test_nothing_follows_from_a_denial_or_from_another_document(firms):
    assert len(firms("Aker Bank does not own Holt Foods. Holt Foods owns Dalby Mills.")) == 1
    texts = ["Aker Bank owns Holt Foods.", "Holt Foods owns Dalby Mills."]
    assert [len(facts) for facts in firms.pipe(texts)] == [1, 1]


def test_a_conclusion_is_on_the_word_of_its_premises(firms):
    *_, last = firms("Reuters said that Aker Bank owns Holt Foods. Holt Foods owns Dalby Mills.")
    assert (str(last), last.attribution) == ("(Aker Bank; owns; Dalby Mills)", "Reuters")


def test_conclusions_do_not_depend_on_the_batches():
    text = "Aker Bank owns Holt Foods. " + "It rained. " * 30 + "Holt Foods owns Dalby Mills."
    one, two = (FactExtractor(FIRMS, threads=threads)(text) for threads in (1, 2))
    assert one == two
    assert len(one) == 3


def test_a_long_chain_gives_few_conclusions(firms):
    names = [f"{a}{b}rex Bank" for a in "BDFGHKLM" for b in "aeiou"]
    text = " ".join(f"{a} owns {b}." for a, b in pairwise(names))
    assert len(names) < len(firms(text)) < 5 * len(names)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"follows_from": ["b"]}, "'b', which is no predicate"),
        ({"follows_from": ["a + a + a"]}, "more than two"),
        ({"object_nouns": ["rock band"]}, "one word"),
    ],
)
def test_a_bad_declaration_is_named(given, message):
    with pytest.raises(IelmError, match=message):
        FactExtractor({"a": given})


def test_labels_follow_from_one_another():
    found = FactExtractor(["composer", "notable work"])("The opera Vinter has music by Ada Renn.")
    assert shown(found) == {"(Vinter; composer; Ada Renn)", "(Ada Renn; notable work; Vinter)"}


def test_a_conclusion_joins_the_graphs_own_nodes(ielm):
    Path("a.txt").write_text("Tarvik is a village in Nordland. Nordland is a county in Norway.")
    ielm("kb", "facts", "a.txt", "--schema", "wikidata", "-o", "a.graphml")
    labels = nx.get_node_attributes(nx.read_graphml("a.graphml"), "label")
    assert sorted(labels.values()) == ["Nordland", "Norway", "Tarvik"]


def test_the_words_that_describe_someone_are_nodes_of_their_own(ielm):
    Path("a.txt").write_text("Tom Vale is a Danish painter. He lives in Denmark.")
    ielm("kb", "facts", "a.txt", "--schema", "wikidata", "-o", "a.graphml")
    graph = nx.read_graphml("a.graphml")
    ends = [(own["relation"], graph.nodes[end]["label"]) for _, end, own in graph.edges(data=True)]
    assert sorted(ends) == [("P106", "painter"), ("P27", "Denmark"), ("P551", "Denmark")]
    assert len(graph) == 3


@pytest.mark.parametrize(
    ("text", "fact", "not_fact"),
    [
        ("Ada Renn is a Danish painter.", "Ada Renn; P27; Denmark", "; Danish"),
        ("Tom Vale of Kenya won the race.", "Tom Vale; P27; Kenya", None),
        ("Lom is a village in Tarvik. Tarvik is a Norwegian town.", "Lom; P17; Norway", None),
        ("The film Vinter was written by Ada Renn.", "Vinter; P58; Ada Renn", "; P50;"),
        ("Vinter is a novel. It was written by Ada Renn.", "Vinter; P50; Ada Renn", "; P58;"),
        ("Ada Renn joined the Labour Party.", "Ada Renn; P102; Labour Party", "; P108;"),
        ("Lima is old. The University of Lima grew.", "University of Lima; P131; Lima", None),
        ("Tom Vale is a son of Mary Vale.", "Tom Vale; P25; Mary Vale", "; P22;"),
        ("King Olav of Norway spoke.", "Norway; P35; Olav", None),
        ("See our Annual Report.", None, "; P800;"),
        ("Others--Kentucky, Wisconsin, Utah--were slow.", None, "Wisconsin"),
        ("Ada Renn, Director of Public Relations, spoke.", "Ada Renn; P106; Director", "; P108;"),
        ("Ada Renn is the mayor of Dover, Ohio.", "Dover; P6; Ada Renn", "Ohio; P6;"),
        ("They studied the Cuban missile crisis (Vale, 1971).", None, "; P27;"),
        ("Mexico grew. Ships crossed the Gulf of Mexico.", None, "Gulf of Mexico;"),
        ("Tom Vale played for clubs such as Celtic and Ajax.", "Tom Vale; P54; Ajax", None),
        ("Shops opened in Iowa, Missouri, Illinois, and Ohio.", None, "; P131;"),
        ("Vale Glacier (also Sitanta) is long.", None, "; P131;"),
        ("Tom Vale (1902 in Oslo – 1975 in Lima) was a poet.", "Tom Vale; P20; Lima", "P19; Lima"),
        ("Tarvik is twinned with the French town of Gonesse.", None, "Gonesse; P131; Tarvik"),
        ("Its ports are Manaus, Santos, Recife.", None, "; P131;"),
        ("Ada Renn starred as Tom Vale.", "Tom Vale; P175; Ada Renn", None),
        ("Ada Renn thanked her running mate Tom Vale.", None, "; P106;"),
        (
            "Ada Renn and Tom Vale were born in Oslo and Lima, respectively.",
            "Tom Vale; P19; Lima",
            "Ada Renn; P19; Lima",
        ),
    ],
)
def test_what_a_text_states(wikidata, text, fact, not_fact):
    found = shown(wikidata(text))
    assert not fact or f"({fact})" in found
    assert not not_fact or not_fact not in str(found)


def test_the_title_is_the_topic_of_what_has_no_subject(wikidata):
    found = wikidata(Document("Born in Oslo in 1961. Works for Aker Bank.", "a", title="Ada Renn"))
    assert {"(Ada Renn; P19; Oslo)", "(Ada Renn; P108; Aker Bank)"} <= shown(found)
    text = "Tarvik is a town. The population is 900. Lom is a city. The population is 70,000."
    sizes = [f for f in wikidata(Document(text, "a", title="Tarvik")) if f.predicate == "P1082"]
    assert shown(sizes) == {"(Tarvik; P1082; 900)"}
    assert wikidata("Born in Oslo in 1961.") == []


def test_an_article_on_a_film_stays_on_it(wikidata):
    text = "Vinter is a film. Tom Vale loses his job. The cast includes Ada Renn and Ian Tull."
    found = shown(wikidata(Document(text, "a", title="Vinter (film)")))
    assert {"(Vinter; P161; Ada Renn)", "(Vinter; P161; Ian Tull)"} <= found


def test_a_title_is_split_into_words_even_if_the_text_comes_so():
    text = Document("Vinter is a drama . It stars Ada Renn .", "a", title="Vinter (film)")
    assert "(Vinter; P161; Ada Renn)" in shown(FactExtractor("wikidata", pretokenized=True)(text))
