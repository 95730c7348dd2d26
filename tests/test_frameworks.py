"""The LangChain and LlamaIndex parts, in the real frameworks and with no network."""

import asyncio
import csv
import os
import pickle
import socket
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

os.environ |= {"LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}

from langchain_core.documents import Document
from langchain_neo4j import Neo4jGraph
from llama_index.core import Document as LlamaDocument
from llama_index.core import MockEmbedding, PropertyGraphIndex, StorageContext
from llama_index.core.indices.property_graph import ImplicitPathExtractor, VectorContextRetriever
from llama_index.core.llms import MockLLM
from llama_index.core.schema import TextNode

from ielm_fast import Extractor, Graph
from ielm_fast.errors import MissingExtraError
from ielm_fast.integrations.langchain import GraphTransformer
from ielm_fast.integrations.llama_index import GraphExtractor
from ielm_fast.kb import FactExtractor

BORN = "Ilse Varnek was born in Oslo."
DEALS = (
    "Korvex Industries did not buy Brantel Shipping. Korvex Industries may sell Orlo Foods. "
    "Ilse Varnek said that Korvex Industries owns Tessel Mining."
)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    tried = []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise OSError("no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert tried == []


def edges(graph):
    return [(edge.source.id, edge.type, edge.target.id) for edge in graph.relationships]


def test_langchain_gets_types_and_sources(extractor):
    documents = [
        Document(BORN, id="a", metadata={"source": Path("lives.pdf"), "page": 0}),
        Document(""),
        Document(f"Rain fell. {BORN}"),
        Document(BORN, id="copy"),
    ]
    transformer = GraphTransformer(extractor)
    graphs = first, empty, later, copy = transformer.convert_to_graph_documents(iter(documents))
    assert [graph.source for graph in graphs] == documents
    assert {node.id: node.type for node in first.nodes} == {"Ilse Varnek": "PER", "Oslo": "LOC"}
    assert edges(first) == edges(later) == edges(copy) == [("Ilse Varnek", "WAS_BORN_IN", "Oslo")]
    assert empty.nodes == empty.relationships == transformer.convert_to_graph_documents([]) == []
    cited = {"source": "lives.pdf", "page": 0, "doc_id": "a", "sentence": BORN}
    assert cited.items() <= first.relationships[0].properties.items()
    assert later.relationships[0].properties["sentence_start"] == 11
    assert copy.relationships[0].properties["doc_id"] == "copy"
    assert asyncio.run(transformer.aconvert_to_graph_documents(documents)) == graphs


def test_neo4j_is_sent_no_plain_edge_for_a_denial_or_a_hedge(extractor, tmp_path):
    class Recording(Neo4jGraph):
        def __init__(self):
            self.rows, self._driver = [], Mock()

        def query(self, query, params):
            self.rows += params["data"]

    graphs = GraphTransformer(extractor).convert_to_graph_documents([Document(DEALS)])
    (store := Recording()).add_graph_documents(graphs, include_source=True)
    types = {row["target"]: row["type"] for row in store.rows if "target" in row}
    assert types["Brantel Shipping"].startswith("NEGATED__")
    assert (types["Orlo Foods"], types["Tessel Mining"]) == ("POSSIBLE__MAY_SELL", "REPORTED__OWNS")
    for value in (value for row in store.rows for value in row["properties"].values()):
        for item in value if isinstance(value, list) else [value]:
            assert isinstance(item, str | int | float)  # which is all that Neo4j stores
    Graph.from_texts([DEALS], extractor=extractor).write(tmp_path / "a.neo4j")
    with (tmp_path / "a.neo4j/relationships.csv").open() as file:
        assert {row[":TYPE"] for row in csv.DictReader(file)} == {e[1] for e in edges(graphs[0])}


def test_the_filters_and_a_schema(extractor):
    def found(*arguments, **options):
        transformer = GraphTransformer(*arguments, **options)
        [graph] = transformer.convert_to_graph_documents([Document(f"{BORN} {DEALS}")])
        assert {node.id for node in graph.nodes} == {end for e in edges(graph) for end in e[::2]}
        return graph

    born = [("Ilse Varnek", "WAS_BORN_IN", "Oslo")]
    assert edges(found(extractor, types=["PER", "LOC"])) == born
    assert edges(found(extractor, types=["PER", "ORG", "LOC"], asserted_only=True)) == born
    [fact] = found(FactExtractor("wikidata"), asserted_only=True).relationships
    assert (fact.type, fact.properties["predicate"]) == ("PLACE_OF_BIRTH", "P19")


def test_what_only_shares_a_name_stays_apart(extractor):
    def subjects(*texts):
        graphs = GraphTransformer(extractor).convert_to_graph_documents(list(map(Document, texts)))
        return [edges(graph)[0][0] for graph in graphs]

    one, other = subjects("He visited Oslo.", "He visited Lima.")
    assert one != other
    assert subjects("He visited Lima.") == [other]
    older, younger = subjects("Jon Lind was born in 1901.", "Jon Lind was born in 1975.")
    assert older != younger
    assert older.startswith("Jon Lind") and younger.startswith("Jon Lind")


@pytest.mark.parametrize("use_async", [False, True])
def test_a_llama_index_is_built_asked_and_saved(extractor, use_async, tmp_path):
    documents = [
        LlamaDocument(text=f"{BORN} {DEALS}", id_="a", metadata={"file_name": "Ada owns boats."}),
        LlamaDocument(text="Hello.", id_="b"),
    ]
    embedding = MockEmbedding(embed_dim=2)
    index = PropertyGraphIndex.from_documents(
        documents,
        kg_extractors=[ImplicitPathExtractor(), GraphExtractor(extractor=extractor)],
        llm=MockLLM(),
        embed_model=embedding,
        use_async=use_async,
    )
    retriever = VectorContextRetriever(
        index.property_graph_store,
        vector_store=index.vector_store,
        embed_model=embedding,
        similarity_top_k=20,
        include_text=False,
    )
    lines = {found.text for found in retriever.retrieve("Korvex")}
    assert lines >= {
        "Ilse Varnek -> was born in -> Oslo",
        "Korvex Industries -> did not buy [negated] -> Brantel Shipping",
        "Korvex Industries -> may sell [possible] -> Orlo Foods",
        "Korvex Industries -> owns [according to Ilse Varnek] -> Tessel Mining",
    }
    assert not any("boats" in line for line in lines)  # metadata is not text
    index.storage_context.persist(tmp_path)
    store = StorageContext.from_defaults(persist_dir=str(tmp_path)).property_graph_store
    [(person, relation, place)] = store.get_triplets(entity_names=["Oslo"])
    assert (person.label, place.label) == ("PER", "LOC")
    cited = {"doc_id": "a", "source": "Ada owns boats.", "sentence": BORN}
    assert cited.items() <= relation.properties.items()
    [chunk] = store.get_llama_nodes([relation.properties["triplet_source_id"]])
    assert chunk.text.startswith(BORN)
    assert "SOURCE" in {relation.label for relation in store.graph.relations.values()}


def test_the_llama_extractor_keeps_its_settings():
    own = GraphExtractor(extractor=Extractor(threshold=0.4), asserted_only=True)
    copy = pickle.loads(pickle.dumps(own))
    assert copy.to_json() == own.to_json() != GraphExtractor(asserted_only=True).to_json()
    [node] = copy([TextNode(text="Ada does not own boats.")])
    assert node.metadata == {"nodes": [], "relations": []}
    with pytest.raises(ValueError, match="threshold"):
        GraphExtractor(threshold=0.4)


@pytest.mark.parametrize(
    ("module", "library"), [("langchain", "langchain_neo4j"), ("llama_index", "llama_index")]
)
def test_a_missing_framework_names_its_extra(module, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, name := f"ielm_fast.integrations.{module}")
    with pytest.raises(MissingExtraError, match=module.replace("_", "-")):
        __import__(name)
