"""Each graph format is read back by a reader that shares no code with its writer."""

import csv

import ladybug
import networkx
import pyarrow.parquet as pq
import pytest
import rdflib

from graph_rows import concept, document, name, store, value
from ielm_fast import Triple, to_arrow
from ielm_fast.graph import views
from ielm_fast.graph.rows import Stored
from ielm_fast.io.export import Reduction

ODD = "=1+1 \"<&'>\\\n;é😀"
ADA, BOB, MILL = name("Ada Roe", aliases=["Roe"]), name("Bob Vane"), name("Osk Mill", "ORG")
DOCUMENTS = [
    document(
        "a",
        (ADA, "owns", MILL, {"confidence": 0.5}),
        (ADA, "was born on", value("1950-05-02", aliases=["2 May 1950"]), {"time": "1950-05-02"}),
        (MILL, "earned", value("$4 million", "MONEY", value=4e6, unit="$")),
        (name(ODD, "MISC"), ODD, concept("boats"), {"confidence": 0.1}),
    ),
    document(
        "b",
        (ADA, "owns", MILL),
        (BOB, "owns", MILL, {"negated": True}),
        (BOB, "owns", MILL, {"modality": "planned"}),
        (BOB, "owns", MILL, {"attribution": "Eve"}),
    ),
]


@pytest.fixture
def export(tmp_path):
    stored = store(tmp_path / "it's [odd]=1", DOCUMENTS[:1], DOCUMENTS[1:])

    def export(format, stored=stored, **asked):
        path = tmp_path / f"out.{format}"
        export.removed = views.export(stored, path, format, Reduction(**asked))
        return path

    return export


def test_graphml(export):
    graph = networkx.read_graphml(export("graphml"))
    nodes = {node["label"]: node for node in graph.nodes.values()}
    assert nodes.keys() == {
        "Ada Roe",
        "Bob Vane",
        "Osk Mill",
        "1950-05-02",
        "$4 million",
        ODD,
        "boats",
    }
    assert (nodes["Ada Roe"]["type"], nodes["Ada Roe"]["aliases"]) == ("PER", '["Roe"]')
    assert (nodes["$4 million"]["value"], nodes["$4 million"]["unit"]) == (4e6, "$")
    denied = [edge for _, _, edge in graph.edges(data=True) if edge["status"] != "asserted"]
    assert [(edge["label"], edge["status"], edge["doc_id"]) for edge in denied] == [
        ("owns [negated]", "negated", "b"),
        ("owns [planned]", "planned", "b"),
        ("owns [according to Eve]", "reported", "b"),
    ]


def test_sparql_finds_only_plain_facts_and_compares_values(export):
    graph = rdflib.Graph().parse(str(export("nt")), format="nt")

    def labels(pattern):
        query = f"SELECT ?label WHERE {{ ?it rdfs:label ?label . {pattern} }}"
        return [str(row[0]) for row in graph.query(query)]

    assert labels("?it <urn:ielm:relation:owns> [ a <urn:ielm:type:ORG> ]") == ["Ada Roe"]
    born = "?it <urn:ielm:relation:was%20born%20on> ?day"
    assert labels(f"{born} FILTER (?day < '1951-01-01'^^xsd:date)") == ["Ada Roe"]
    assert labels("?it rdf:value ?n FILTER (?n > 1000000)") == ["$4 million"]
    assert labels("[] rdf:subject ?it ; <urn:ielm:status> 'negated'") == ["Bob Vane"]
    assert labels("?it a <urn:ielm:type:MISC>") == [ODD]


def cypher(folder):
    """Loads the files as neo4j-admin would: by their headers, a label or a type for each row."""
    kinds = {"string": "STRING", "long": "INT64", "double": "DOUBLE", "boolean": "BOOLEAN"}
    casts = {"long": int, "double": float, "boolean": "true".__eq__, "string": str}
    connection = ladybug.Connection(ladybug.Database(":memory:", buffer_pool_size=1 << 28))

    def read(file):
        with (folder / file).open(newline="", encoding="utf-8") as lines:
            rows = list(csv.DictReader(lines))
        typed = [header.split(":") for header in rows[0] if header.split(":")[1] in kinds]
        columns = ", ".join(f"`{name}` {kinds[kind]}" for name, kind in typed)
        for row in rows:
            given = {n: casts[kind](cell) for n, kind in typed if (cell := row[f"{n}:{kind}"])}
            yield row, columns, ", ".join(f"`{n}`: ${n}" for n in given), given

    labels = {}
    for row, columns, values, given in read("nodes.csv"):
        labels[row["id:ID"]] = label = row[":LABEL"].removeprefix("Entity;")
        connection.execute(
            f"CREATE NODE TABLE IF NOT EXISTS {label}(id STRING PRIMARY KEY, {columns})"
        )
        connection.execute(f"CREATE (:{label} {{id: $id, {values}}})", given | {"id": row["id:ID"]})
    for row, columns, values, given in read("relationships.csv"):
        start, end, type = row[":START_ID"], row[":END_ID"], f"`{row[':TYPE']}`"
        ends = f"FROM {labels[start]} TO {labels[end]}"
        connection.execute(f"CREATE REL TABLE IF NOT EXISTS {type}({ends}, {columns})")
        match = f"MATCH (a:{labels[start]} {{id: '{start}'}}), (b:{labels[end]} {{id: '{end}'}})"
        connection.execute(f"{match} CREATE (a)-[:{type} {{{values}}}]->(b)", given)
    return lambda query: connection.execute(query).get_all()


def test_cypher_finds_only_plain_facts(export):
    ask = cypher(export("neo4j", merge=True))
    owners = "MATCH (a:PER)-[r:{}]->(:ORG) RETURN a.name, r.count, r.confidence"
    assert ask(owners.format("OWNS")) == [["Ada Roe", 2, 0.9]]
    for type in ("NEGATED__OWNS", "PLANNED__OWNS", "REPORTED__OWNS"):
        assert ask(owners.format(type)) == [["Bob Vane", 1, 0.9]]
    two_hops = "MATCH (d)<-[:WAS_BORN_ON]-()-[:OWNS]->()-[:EARNED]->(m) RETURN d.name, m.value"
    assert ask(two_hops) == [["1950-05-02", 4e6]]


def results(tmp_path, table):
    pq.write_table(table, tmp_path / "results.parquet")
    return Stored(
        store(tmp_path / "rows", DOCUMENTS).sentences, [str(tmp_path / "results.parquet")]
    )


def claim(subject, object_, spans):
    place = ("a", "texts", 0, "Ada Roe owns Osk Mill.", 0)
    return Triple(*place, subject, "owns", object_, spans[:1], [(8, 12)], spans[1:], [], 0.5)


def test_a_schema_fact_has_its_predicate_as_its_type(export, tmp_path):
    table = to_arrow([claim("Ada Roe", "Osk Mill", [(0, 7), (13, 21)])])
    table = table.drop_columns(["relation", "relation_spans", "negated", "modality", "qualifiers"])
    table = table.append_column("predicate", [["per:owner_of"]]).append_column(
        "object_id", [["Q7"]]
    )
    ask = cypher(export("neo4j", results(tmp_path, table)))
    found = ask("MATCH (a:PER)-[r:PER_OWNER_OF]->(b) RETURN a.name, b.kb_id, r.sentence")
    assert found == [["Ada Roe", "Q7", "Ada Roe owns Osk Mill."]]


def test_a_triple_ends_at_the_entity_under_its_span_or_else_at_its_own_words(export, tmp_path):
    triples = [
        claim("Roe", "Some Mill", [(4, 7), (13, 21)]),
        claim("a mill", "it", [(8, 9), (9, 10)]),
    ]
    graph = networkx.read_graphml(export("graphml", results(tmp_path, to_arrow(triples))))
    names = dict(graph.nodes(data="label"))
    assert {(names[a], names[b]) for a, b in graph.edges()} == {
        ("Ada Roe", "Osk Mill"),
        ("mill", "it"),
    }
    assert len(names) == 4


def test_filters_take_edges_and_the_nodes_that_had_no_other(export):
    graph = networkx.read_graphml(
        export("graphml", min_confidence=0.2, asserted_only=True, merge=True)
    )
    assert export.removed.by == {"confidence": 1, "not asserted": 3, "merging": 1}
    assert (len(graph.nodes), len(graph.edges)) == (4, 3)


@pytest.mark.parametrize("format", ["nt", "graphml", "neo4j"])
def test_nothing_left_is_still_a_file(export, format):
    assert export(format, min_confidence=1, merge=True).exists()
    assert export.removed.written == 0
