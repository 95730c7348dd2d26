"""Each document's part of a graph, for frameworks that know a node by its name alone."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ielm_fast.errors import SettingsError
from ielm_fast.knowledge_graph import Folder, Graph
from ielm_fast.records import Document, caveats_of
from ielm_fast.runtime.pipeline import Pipeline

_OF_NODES = ("aliases", "kb_id", "value", "unit")
_OF_EDGES = (
    *("status", "negated", "modality", "attribution", "time"),
    *("confidence", "sentence", "sentence_start"),
)
# The metadata in which the frameworks' loaders put a document's file and page.
_PLACES = {"source": ("source", "file_path", "file_name"), "page": ("page_label", "page")}


class Text(NamedTuple):
    text: str
    id: str | None
    metadata: Mapping[str, Any]


class Entity(NamedTuple):
    name: str  # no other entity's
    type: str
    properties: dict[str, Any]


class Claim(NamedTuple):
    subject: Entity
    relation: str
    object: Entity
    status: str
    caveats: list[str]
    properties: dict[str, Any]


@dataclass
class Subgraph:
    entities: dict[str, Entity] = field(default_factory=dict)  # by name
    claims: list[Claim] = field(default_factory=list)


def subgraphs(
    texts: Sequence[Text],
    extractor: Pipeline[Any, Any],
    kb: Folder | None,
    types: Collection[str] | None,
    asserted_only: bool,
) -> list[Subgraph]:
    """One for each text. Names are resolved across all of them."""
    if isinstance(types, str):
        raise SettingsError(f"types is a list, such as [{types!r}]")
    documents = [_document(text) for text in texts]
    edges: dict[str, list[dict[str, Any]]] = {document.id: [] for document in documents}
    if not documents:
        return []
    distinct = {document.id: document for document in documents}.values()
    node_table, edge_table = Graph.from_texts(distinct, kb=kb, extractor=extractor).to_arrow()
    entities = _entities(node_table.to_pylist())
    for edge in edge_table.to_pylist():
        ends = {entities[edge["subject"]].type, entities[edge["object"]].type}
        plain = edge["status"] == "asserted"
        if (plain or not asserted_only) and (types is None or ends.issubset(types)):
            edges[edge["doc_id"]].append(edge)
    found = [Subgraph() for _ in texts]
    for graph, text, document in zip(found, texts, documents, strict=True):
        for edge in edges[document.id]:
            graph.claims.append(claim := _claim(edge, entities, text))
            graph.entities |= {end.name: end for end in (claim.subject, claim.object)}
    return found


def _document(text: Text) -> Document:
    """Its id is a digest, so that it gives the same nodes in any batch."""
    title = text.metadata.get("title")
    title = title if isinstance(title, str) and title else None
    digest = hashlib.blake2b(ascii((title, text.text)).encode(), digest_size=16).hexdigest()
    return Document(text.text, digest, title=title)


def _entities(nodes: list[dict[str, Any]]) -> dict[str, Entity]:
    """A store merges nodes of one name, so namesakes and an unresolved "he" get a mark."""
    entities, owners = {}, dict[str, str]()
    for node in sorted(nodes, key=lambda n: (n["kind"] != "name", -n["mentions"], n["id"])):
        name = node["label"]
        thing = "value" if node["kind"] == "value" else node["id"]  # equal dates are one
        if node["kind"] == "local" or owners.setdefault(name, thing) != thing:
            name += f" #{node['id'][:10]}"
        entities[node["id"]] = Entity(name, node["type"], _given(node, _OF_NODES))
    return entities


def _claim(edge: dict[str, Any], entities: Mapping[str, Entity], text: Text) -> Claim:
    more = {
        "qualifiers": [qualifier["text"] for qualifier in edge["qualifiers"] or ()],
        "predicate": edge["relation"] if "predicate_label" in edge else None,
        "doc_id": text.id,
    }
    for name, keys in _PLACES.items():
        known = _given(text.metadata, keys).values()
        more[name] = next((v if isinstance(v, int) else str(v) for v in known), None)
    return Claim(
        entities[edge["subject"]],
        edge.get("predicate_label") or edge["relation"],
        entities[edge["object"]],
        edge["status"],
        caveats_of(edge["negated"], edge["modality"], edge["attribution"]),
        _given(edge, _OF_EDGES) | _given(more, more),
    )


def _given(row: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Without nulls, which graph stores refuse."""
    return {name: row[name] for name in names if row.get(name) not in (None, [])}
