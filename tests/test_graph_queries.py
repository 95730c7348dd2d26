"""`show`, `path` and `search`, on a graph made without a model."""

import pytest

from graph_rows import concept, document, graph, name, topic, value
from ielm_fast.errors import IelmError, UnknownNameError

FILM, MAKER = topic("Salt Harbour", "WORK"), name("Nils Okafor", aliases=["Okafor"])
TOWN, STUDIO = name("Tromvik", "LOC"), name("Helm Studios", "ORG")
DOCUMENTS = [
    document("film", (FILM, "was directed by", MAKER), (FILM, "is", concept("drama"))),
    document(
        "maker",
        (topic("Nils Okafor"), "grew up in", TOWN),
        (topic("Nils Okafor"), "founded", STUDIO, {"negated": True}),
    ),
    document("town", (topic("Tromvik", "LOC"), "got its charter in", value("1848"))),
    document("play", (name("Long Night", "WORK"), "is", concept("drama"))),
    document("person", (name("Florence", firm=True), "is", concept("nurse"))),
    document("city", (name("Florence", "LOC", firm=True), "is", concept("city"))),
    *(
        document(
            f"other {n}",
            (name(f"Ola Berg{'e' * n}"), "is a director who grew up in", concept("poverty")),
        )
        for n in range(15)
    ),
]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return graph(tmp_path_factory.mktemp("graph"), DOCUMENTS)


def test_show_gives_an_entity_with_its_cited_facts(made):
    found = made.show("okafor")
    assert (str(found.node), found.node.documents, found.edge_count) == ("Nils Okafor (PER)", 2, 3)
    assert [(str(edge), edge.doc_id) for edge in found.edges] == [
        ("(Salt Harbour; was directed by; Nils Okafor)", "film"),
        ("(Nils Okafor; grew up in; Tromvik)", "maker"),
        ("(Nils Okafor; founded; Helm Studios) [negated]", "maker"),
    ]
    assert found.edges[1].sentence == "Nils Okafor grew up in Tromvik."
    assert len(made.show(found.node.id, limit=1).edges) == 1


@pytest.mark.parametrize(
    ("given", "nearest"),
    [
        ("Tromvick", ["Tromvik"]),
        ("Helm", ["Helm Studios"]),
        ("Florence", ["Florence"] * 2),
        ("", []),
    ],
)
def test_an_unknown_or_shared_name_gets_candidates(made, given, nearest):
    with pytest.raises(UnknownNameError) as raised:
        made.show(given)
    assert [node.label for node in raised.value.candidates] == nearest


def test_a_path_follows_plain_facts_either_way(made):
    (chain,) = made.path("Tromvik", "Salt Harbour")
    assert [edge.relation for edge in chain] == ["grew up in", "was directed by"]
    assert made.path("Tromvik", "Salt Harbour", hops=1) == []
    assert made.path("Salt Harbour", "Helm Studios") == []
    assert made.path("Salt Harbour", "Helm Studios", hedged=True)[0][-1].status == "negated"
    assert [edge.object for edge in made.path("Long Night", "Salt Harbour")[0]] == ["drama"] * 2


def test_search_finds_the_passages_that_the_question_does_not_name(made):
    found = made.search(
        "When did the place where the director of Salt Harbour grew up get a charter?"
    )
    assert [(own.doc_id, own.via) for own in found[:3]] == [
        ("film", None), ("maker", "Nils Okafor"), ("town", "Tromvik"),
    ]  # fmt: skip
    assert found[2].sentences == ["Tromvik got its charter in 1848."]
    assert len(found) == 10
    assert made.search("zebras?") == made.search("") == []


def test_an_empty_graph_answers_nothing(tmp_path):
    empty = graph(tmp_path, [])
    assert empty.search("Who?") == []
    assert len(empty.to_networkx()) == 0
    with pytest.raises(UnknownNameError):
        empty.show("Ada")


def test_limits_are_checked(made):
    for ask in (lambda: made.search("a " * 201), lambda: made.path("Tromvik", "Okafor", hops=0)):
        with pytest.raises(IelmError, match=r"200 words|from 1 to 100"):
            ask()
