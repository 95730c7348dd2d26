"""From text to a graph, with the shipped model."""

import json
import shutil
from pathlib import Path

import networkx
import pytest

from ielm_fast import Document, Graph

ROOT = Path(__file__).parent.parent
STEVENSONS = ROOT / "examples/stevensons.jsonl"
# Each text, with edges that it must give.
EDGES = {
    "Dravo is a subsidiary of Helm Industries.": ["Dravo; is subsidiary of; Helm Industries"],
    "Helm Industries chairman Otto Rask met Dravo founder Edda Lenk.": [
        "Otto Rask; met; Edda Lenk",
        "Otto Rask; is chairman of; Helm Industries",
        "Edda Lenk; is founder of; Dravo",
    ],
    "Edda Lenk sold Dravo to Helm Industries for $4 million in 2019.": [
        "Edda Lenk; sold; Dravo",
        "Edda Lenk; sold something to; Helm Industries",
        "Edda Lenk; sold something for; $4 million",
    ],
    "Una Bode (3 April 1901 – 1977) was a Norwegian sculptor.": [
        "Una Bode; was born on; 1901-04-03",
        "Una Bode; died in; 1977",
        "Una Bode; was; Norwegian sculptor",
    ],
    "Ian Tull (1820–1899) was a judge.": ["Ian Tull; was born in; 1820", "Ian Tull; died in; 1899"],
    "Salt Harbour is a 1998 film directed by Nils Okafor. The film stars Mia Dahl.": [
        "Salt Harbour; was directed by; Nils Okafor",
        "Salt Harbour; stars; Mia Dahl",
    ],
    "Mia Dahl was born in Oslo, the daughter of Jon Dahl.": ["Mia Dahl; is daughter of; Jon Dahl"],
    "Nils Okafor released three singles: Ghosts, Runaway and Tomorrow.": [
        "Nils Okafor; released; Runaway"
    ],
    "Per Vik founded Norda Systems in 1961. Its products include Windows.": [
        "Norda Systems; was founded in; 1961",
        "Norda Systems; products include; Windows",
    ],
    "Ada Holm is known for her marriage to Per Vik.": [
        "Ada Holm; is known for marriage to; Per Vik"
    ],
    "The largest town in Kent is Maidstone.": ["Kent; largest town is; Maidstone"],
    "Vik is a village in Norway, some 65 km north-east of Hamar.": ["Vik; is north-east of; Hamar"],
    "Per Vik has played for Premier League club Everton.": ["Per Vik; has played for; Everton"],
    "Ada Holm was born to Edward and Mary Holm.": ["Ada Holm; was born to; Mary Holm"],
    "Kai Wendt served as mayor from 1990.": ["Kai Wendt; served as mayor from; 1990"],
    "Una Lie came to power in 1933.": ["Una Lie; came to power in; 1933"],
    'Mia Lund acted in "The Salt Road" (1995).': ["The Salt Road; came out in; 1995"],
    "Ulf Moen leads the Boston-based Norda Systems.": ["Norda Systems; is based in; Boston"],
    "Lom is bordered on the south by Peru and on the north by Chile.": [
        "Lom; is bordered by; Chile"
    ],
    "Museums in Oslo include Vik House.": ["Oslo; museums include; Vik House"],
    "The villages of Holm and Vikburg lie in Kent.": ["Vikburg; lie in; Kent"],
    "Turin (Italian: Torino) is a city.": ["Turin; is also called; Torino"],
    "Jon Dahl lives in the east of Kent, England.": ["Jon Dahl; lives in; England"],
    "Tromvik is a town in Norway. The mayor is Kai Wendt. It lies 12 km east of Bergen.": [
        "Tromvik; mayor is; Kai Wendt",
        "Tromvik; lies 12 km east of; Bergen",
    ],
}
# Each text, with the end of an edge that it must not give.
NO_EDGES = {
    "Bergen is home to many painters.": "is; home",
    "Hawaii is the only state that grows coffee.": "only state",
    "Ivo Lund studied Greek and Roman coins.": "; Greek",
    "The island lies between Norway and Iceland.": "lies between; Iceland",
    "Eva Berg was jailed for her belief in Islam.": "jailed in; Islam",
    "Ulf Dahl was ranked number one in Sweden.": "; number",
    "The firm sells boats in Chile, Peru, Bolivia, Ecuador, and elsewhere.": "is in; Peru",
    "As a result, Eva Lund sold the farm.": "as; result",
    "Ulf Berg made it to the final.": "made; it",
    "Ivo Berg visited the towns of Hamar and Bergen.": "towns of; Hamar",
    "Lima is the capital city of Peru.": "Peru; is; capital city",
    "Countries that ban the drug include France.": "include; France",
}
APART = ["The Senate passed a law.", "Anna Moen has a son.", "He owns a boat."]
OTHERS = [
    "Kari Holm's father founded Norvik.",
    "Otto Rask visited Oslo, and Edda Lenk visited Bergen.",
    "Edda Lenk did not buy Fjell Bank. Otto Rask plans to buy Fjell Bank.",
    "Wasps often attack bees.",
    "Most bees make honey.",
    *APART,
    *APART,
]


@pytest.fixture(scope="module")
def tables(extractor):
    texts = [*EDGES, *NO_EDGES, *OTHERS]
    documents = [
        Document(text, str(n), title="Tromvik" if text.startswith("Tromvik") else None)
        for n, text in enumerate(texts)
    ]
    nodes, edges = (
        t.to_pylist() for t in Graph.from_texts(documents, extractor=extractor).to_arrow()
    )
    nodes = {node["id"]: node for node in nodes}
    for edge in edges:
        ends = [nodes[edge[slot]]["label"] for slot in ("subject", "object")]
        edge |= {"text": texts[int(edge["doc_id"])], "said": f"; {edge['relation']}; ".join(ends)}
    return nodes, edges


def edges_of(tables, start):
    return [edge for edge in tables[1] if edge["text"].startswith(start)]


@pytest.mark.parametrize("text", EDGES)
def test_a_sentence_gives_its_edges(tables, text):
    assert {edge["said"] for edge in edges_of(tables, text)} >= set(EDGES[text])


def test_no_edge_joins_names_that_only_share_a_sentence(tables):
    assert [edge["said"] for edge in edges_of(tables, "Otto Rask visited")] == [
        "Otto Rask; visited; Oslo",
        "Edda Lenk; visited; Bergen",
    ]
    assert {edge["said"] for edge in edges_of(tables, "Kari Holm")} == {
        "Kari Holm; has; Kari Holm's father",
        "Kari Holm's father; founded; Norvik",
    }


@pytest.mark.parametrize("text", NO_EDGES)
def test_a_part_of_a_claim_is_no_edge(tables, text):
    said = [edge["said"] for edge in edges_of(tables, text)]
    assert not [edge for edge in said if edge.endswith(NO_EDGES[text])], said


def test_an_edge_keeps_its_stance_time_and_place_in_the_text(tables):
    assert [edge["status"] for edge in edges_of(tables, "Edda Lenk did")] == ["negated", "planned"]
    sale = {edge["relation"]: edge for edge in edges_of(tables, "Edda Lenk sold")}
    assert (sale["sold"]["time"], sale["sold"]["object_spans"]) == ("2019", [[15, 20]])
    price = tables[0][sale["sold something for"]["object"]]
    assert (price["type"], price["value"], price["unit"]) == ("MONEY", 4e6, "$")


def test_a_kind_is_shared_and_a_particular_thing_is_its_documents_own(tables):
    assert edges_of(tables, "Wasps")[0]["object"] == edges_of(tables, "Most bees")[0]["subject"]
    for text, slot in zip(APART, ("subject", "object", "subject"), strict=True):
        assert len({edge[slot] for edge in edges_of(tables, text)}) == 2


def test_a_plural_that_a_name_narrows_is_its_documents_own(extractor):
    texts = [f"Researchers from {place} found a comet." for place in ("Norway", "Chile")]
    documents = [Document(text, str(n)) for n, text in enumerate(texts)]
    nodes, edges = (
        t.to_pylist() for t in Graph.from_texts(documents, extractor=extractor).to_arrow()
    )
    assert len({edge["subject"] for edge in edges if edge["relation"] == "are from"}) == 2
    assert len({node["id"] for node in nodes}) == len(nodes)


def test_a_topic_is_one_node_under_the_other_name_that_its_article_gives(extractor):
    text = (
        "Tarvik State University, commonly known as Norda College, is a university in Norway. "
        "Norda College has a farm. Norda College employs Ada Holm. Per Vik left Norda College."
    )
    document = Document(text, "a", title="Tarvik State University")
    node = Graph.from_texts([document], extractor=extractor).show("Norda College").node
    assert node.label == "Tarvik State University"


def test_odd_text_ends(extractor):
    texts = ["", "(((( of of ' 's 1820–1899 )", ", ".join(f"Dover {n} of Kent" for n in range(300))]
    graph = Graph.from_texts([Document(t, "a", title=t[:9]) for t in texts], extractor=extractor)
    assert graph.search("Dover")


def test_a_run_hangs_together_and_equals_extract(ielm):
    ielm("corpus", "run", STEVENSONS, "--out", "run", "--workers", 1, "--keep-field", "title")
    ielm("corpus", "export", "run", "-o", "run.graphml")
    ielm("extract", STEVENSONS, "-o", "extract.graphml", "--keep-field", "title")
    assert Path("run.graphml").read_bytes() == Path("extract.graphml").read_bytes()
    graph = networkx.read_graphml("run.graphml")
    assert networkx.is_weakly_connected(graph)
    assert len({title for _, _, title in graph.edges(data="title")}) == 5

    (shown,) = ielm("graph", "show", "run", "NLB").rows
    assert shown["node"]["label"] == "Northern Lighthouse Board"
    chain = ielm("graph", "path", "run", "Treasure Island", "Bell Rock Lighthouse").rows[0]["edges"]
    assert len(chain) == 4
    found = ielm("graph", "search", "run", "Where did the man who wrote Treasure Island die?").rows
    assert [row["doc_id"] for row in found[:2]] == ["5", "4"]
    assert "the nearest are: Glasgow" in ielm("graph", "show", "run", "Glasgo", status=1).stderr


def test_the_index_follows_the_run_and_a_list_decides_names(ielm):
    Path("list.csv").write_text("id,name,aliases\np1,Samuel Clemens,Mark Twain\n")
    ielm("kb", "build", "list.csv", "--out", "kb")
    texts = {"a.txt": "Mark Twain lived in Hartford.", "b.txt": "Samuel Clemens died in 1910."}
    for count, (name, text) in enumerate(texts.items(), 1):
        Path(name).write_text(text)
        ielm("corpus", "run", name, "--out", "run", "--kb", "kb", "--workers", 1)
        (shown,) = ielm("graph", "show", "run", "Mark Twain").rows
        assert (shown["node"]["kb_id"], shown["edge_count"]) == ("p1", count)
    assert len(list(Path("run/graph").glob("index-*"))) == 1
    assert "no graph format" in ielm("extract", "a.txt", "--kb", "kb", status=1).stderr


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 2}', "has format 2"), ('"kb"', "is damaged")]
)
def test_an_unknown_record_of_the_knowledge_base_is_refused(ielm, content, cause):
    shutil.copytree(ROOT / "tests/stored/0.3.0/run", "run")
    Path("run/graph/kb.json").write_text(content)
    assert cause in ielm("graph", "show", "run", "Mara Lind", status=1).stderr


def test_a_copy_at_a_moved_files_old_name_has_its_own_nodes(ielm):
    Path("in").mkdir()
    for step in range(3):
        if step == 1:
            Path("in/a.txt").rename("in/b.txt")
        else:
            Path("in/a.txt").write_text("He sold a boat to Edda Lenk.")
        ielm("corpus", "run", "in", "--out", "run", "--workers", 1)
    nodes, edges = Graph.from_run("run").to_arrow()
    assert len(set(edges["doc_id"].to_pylist())) == 2
    assert sorted(nodes["label"].to_pylist()) == ["Edda Lenk", "boat", "boat", "he", "he"]


@pytest.mark.parametrize("run", ["0.1.0/run", "0.2.0/kept-run", "0.2.0/facts-run"])
def test_an_old_run_gets_its_graph_from_its_sentences(ielm, run):
    shutil.copytree(ROOT / "tests/stored" / run, "run")
    ielm("corpus", "export", "run", "-o", "rows.jsonl")
    ielm("corpus", "export", "run", "-o", "a.graphml")
    graph = networkx.read_graphml("a.graphml")
    place = ("doc_id", "sentence_index", "sentence")
    rows = map(json.loads, Path("rows.jsonl").read_text().splitlines())
    cited = {tuple(edge[name] for name in place) for _, _, edge in graph.edges(data=True)}
    assert cited == {tuple(row[name] for name in place) for row in rows}
    assert "PER" in dict(graph.nodes(data="type")).values()


@pytest.mark.usefixtures("one_pipeline")
def test_paper_triples_are_edges_between_entities():
    text = "Edda Lenk founded Dravo. Lenk lives in Oslo."
    graph = Graph.from_texts([text], preset="paper", model="baseline:distance")
    found = graph.show("Lenk")
    assert (str(found.node), found.node.mentions) == ("Edda Lenk (PER)", 2)
    assert "(Edda Lenk; founded; Dravo)" in map(str, found.edges)


def test_people_whom_one_document_tells_apart_stay_apart(prose, extractor):
    graph = Graph.from_texts([prose], extractor=extractor)
    assert graph.show("Robert Stevenson").node.id != graph.show("Robert Louis Stevenson").node.id
