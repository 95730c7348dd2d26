"""Which names of different documents are one node."""

import random

import pytest

from graph_rows import concept, document, graph, name, topic
from ielm_fast.graph.rows import Link

ORG, LOC = "ORG", "LOC"
# In each line, the names of one inner list are one node, and no two lists are.
CASES = {
    "middle names, initials and titles": [
        [name("Edda Lenk"), name("Edda Marie Lenk"), name("Edda M. Lenk"), name("Dr. Edda Lenk")]
    ],
    "two middle names, and a name that fits both": [
        [name("Per A. Moen")], [name("Per B. Moen")], [name("Per Moen")]
    ],
    "a grandson with a middle name": [
        [topic("Tor Hauge"), name("Tor Hauge")],
        [topic("Tor Emil Hauge", sense="Emil"), name("Tor Emil Hauge")],
    ],
    "father and son": [[name("Otto Rask")], [name("Otto Rask Jr.")]],
    "years of birth": [[name("Ian Tull", born="1820")] * 2, [name("Ian Tull", born="1950")]],
    "one year of birth": [[name("Una Bode", born="1901"), name("Una Bode")]],
    "legal forms": [[name("Dravo Ltd", ORG, firm=True), name("Dravo", ORG), name("Dravo")]],
    "a person and a country": [[name("Chad")], [name("Chad", LOC)] * 2],
    "a type that one document mistook": [[name("Vik Aune")] * 2 + [name("Vik Aune", ORG)]],
    "a founder and her firm": [[name("Ann Sole", firm=True)], [name("Ann Sole", ORG, firm=True)]],
    "towns": [
        [name("Dover", LOC, within="Ohio"), name("Dover", LOC, within="United States")],
        [name("Dover", LOC, within="Kent")],
    ],
    "a British town and its namesake": [
        [name("Birmingham", LOC, within="England")], [name("Birmingham", LOC, within="Alabama")]
    ],
    "titles with brackets": [[topic("Tide", "WORK", "film")], [topic("Tide", "WORK", "song")]],
    "an acronym": [[name("Rail Safety Board", ORG, aliases=["RSB"]), name("RSB", ORG)]],
    "an acronym of two things": [
        [name("Fine Art League", ORG, aliases=["FAL"])],
        [name("Free Air Line", ORG, aliases=["FAL"])],
        [name("FAL", ORG)],
    ],
    "initials": [[name("New Zealand", LOC), name("N.Z.", LOC)]],
    "a country's official name": [[name("Kingdom of Norway", LOC), name("Norway", LOC)]],
    "initials by chance": [[name("Union Township", LOC)], [name("UT", LOC)]],
    "a surname": [[name("Kai Wendt")], [name("Wendt")], [name("Wendt")]],
    "the surname of someone well known": [[name("Rolf Quarn")] * 3 + [name("Quarn")]],
    "a given name": [[name("Mary")], [name("Mary")]],
    "a name of one word": [[topic("Xenarchus"), name("Xenarchus")]],
}  # fmt: skip
DOCUMENTS = [
    document(f"{case}/{group}/{number}", (entity, "has", concept("boats")))
    for case, groups in CASES.items()
    for group, entities in enumerate(groups)
    for number, entity in enumerate(entities)
]


def subjects(made):
    return {edge["doc_id"]: edge["subject"] for edge in made.to_arrow()[1].to_pylist()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return graph(tmp_path_factory.mktemp("graph"), DOCUMENTS)


@pytest.fixture(scope="module")
def nodes(whole):
    return subjects(whole)


@pytest.mark.parametrize("case", CASES)
def test_names_join_and_namesakes_stay_apart(nodes, case):
    groups = [
        {nodes[f"{case}/{group}/{number}"] for number in range(len(entities))}
        for group, entities in enumerate(CASES[case])
    ]
    assert [len(group) for group in groups] == [1] * len(groups)
    assert len(set.union(*groups)) == len(groups)


def test_a_node_has_its_fullest_label_and_the_rest_as_aliases(whole, nodes):
    found = {node["id"]: node for node in whole.to_arrow()[0].to_pylist()}
    assert found.keys() > set(nodes.values())
    lenk = found[nodes["middle names, initials and titles/0/0"]]
    assert (lenk["label"], lenk["type"], lenk["mentions"]) == ("Edda Marie Lenk", "PER", 4)
    assert lenk["aliases"] == ["Dr. Edda Lenk", "Edda Lenk", "Edda M. Lenk"]
    assert found[nodes["legal forms/0/2"]]["type"] == ORG


def test_any_sharding_gives_the_same_graph(whole, tmp_path):
    shuffled = random.Random(0).sample(DOCUMENTS, len(DOCUMENTS))
    assert graph(tmp_path, *(shuffled[n::5] for n in range(5))).to_arrow() == whole.to_arrow()


def test_more_documents_leave_the_ids_as_they_were(nodes, tmp_path):
    more = [name("Una Clara Bode"), name("Vik Aune"), name("Dravo", LOC), name("Zed Orr")]
    added = [document(f"more {n}", (one, "has", concept("oars"))) for n, one in enumerate(more)]
    assert subjects(graph(tmp_path, added, DOCUMENTS)).items() > nodes.items()


def test_a_document_given_twice_gives_its_nodes_once(tmp_path):
    own = document("a", ({"label": "he", "type": "PER", "kind": "local"}, "has", concept("oars")))
    nodes, edges = graph(tmp_path, [own], [own]).to_arrow()
    assert (nodes["label"].to_pylist(), len(edges)) == (["he", "oars"], 2)


def long(id, entity, *neighbours):
    others = [name(f"Ann {id}{letter}ez") for letter in "bcdfghjklmn"]
    return document(id, *((entity, "met", other) for other in [*neighbours, *others]))


def test_a_town_in_a_text_about_a_state_is_that_states(tmp_path):
    cairo, state = name("Cairo", LOC), [name("Nebraska", LOC)] * 2
    documents = [
        long("A", cairo, *state),
        long("B", cairo, *state),
        long("C", cairo),
        long("D", cairo),
    ]
    found = subjects(graph(tmp_path, documents))
    assert found["A"] == found["B"] != found["C"] == found["D"]


@pytest.mark.parametrize(
    ("shared", "count"),
    [
        ([name("High Street", ORG)] * 3, 2),
        ([name("Henry IV")] * 3, 2),
        ([name("Ian Smith")] * 3, 2),
        ([name("Ian Quarnby")] * 3, 1),
        ([name("Tromvik", LOC)] * 3, 1),
        ([name("Amsterdam", LOC)] * 3, 1),
        ([name("South America", LOC)] * 3, 1),
        ([name("Wakefield", LOC, within=own) for own in ("Yorkshire", "Yorkshire", "Ohio")], 2),
        ([topic("High Court", ORG), name("High Court", ORG), name("High Court", ORG)], 1),
    ],
)
def test_a_doubtful_name_needs_a_neighbour_in_common(tmp_path, shared, count):
    friends = {"A": "Kai Wendt", "B": "Kai Wendt", "C": "Una Bode"}
    documents = [long(id, own, name(friends[id])) for id, own in zip(friends, shared, strict=True)]
    brief = document("brief", (shared[1], "has", concept("oars")))
    made = graph(tmp_path, [*documents, brief])
    found = subjects(made)
    assert found["A"] == found["B"] == found["brief"]
    assert len(set(found.values())) == count
    assert made.show(found["C"]).node.documents == (4 if count == 1 else 1)


def test_a_peoples_word_makes_a_name_its_own_and_a_vague_neighbour_does_not(tmp_path):
    union, street = name("European Union", ORG), name("High Street", ORG)
    vague = name("City Council", ORG)
    documents = [long("A", union, name("European", "NORP")), long("B", union)]
    found = subjects(
        graph(tmp_path, [*documents, long("C", street, vague), long("D", street, vague)])
    )
    assert found["A"] == found["B"]
    assert found["C"] != found["D"]


def test_a_committee_is_its_documents_own_however_short_that_is(tmp_path):
    own = [document(id, (name("Finance Committee", ORG), "has", concept("oars"))) for id in "AB"]
    assert len(set(subjects(graph(tmp_path, own)).values())) == 2


def test_a_few_capitals_keep_their_commonest_spelling(tmp_path):
    labels = ["US", "US", "Us"]
    own = [document(str(n), (name(t, LOC), "has", concept("oars"))) for n, t in enumerate(labels)]
    assert graph(tmp_path, own).show("US").node.label == "US"


def test_a_knowledge_base_is_not_asked_for_a_part_of_a_name_nor_believed_against_a_region(tmp_path):
    known = {"Lincoln": "Lincoln, Nebraska", "Syracuse": "Syracuse, Italy", "Kent": "Kent, Ohio"}

    def link(names, type, text, at):
        return next((Link(own, known[own], None) for own in names if own in known), None)

    school = name("Lincoln High School", ORG, aliases=["Lincoln"])
    towns = [name("Syracuse", LOC, within="New York"), name("Kent", LOC, within="United States")]
    made = graph(tmp_path, [document("a", *((school, "plays", town) for town in towns))], link=link)
    assert made.to_arrow()[0]["kb_id"].drop_null().to_pylist() == ["Kent"]


def test_a_knowledge_base_decides(tmp_path):
    def link(names, type, text, at):
        if names[0] == "Ivo Brandt":
            return Link("painter" if "paints" in text else "judge", names[0], None)
        return Link("painter", "Ivo Brandt", "PER") if names[0] == "Il Rosso" else None

    facts = [("Ivo Brandt", "paints"), ("Il Rosso", "sells"), ("Ivo Brandt", "fines")]
    documents = [document(verb, (name(who), verb, name("Hamar", LOC))) for who, verb in facts]
    made = graph(tmp_path, documents, link=link)
    found = subjects(made)
    assert found["paints"] == found["sells"] != found["fines"]
    painter = made.show("Il Rosso")
    assert (painter.node.label, painter.node.kb_id, len(painter.edges)) == (
        "Ivo Brandt",
        "painter",
        2,
    )
