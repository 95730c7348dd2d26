"""A LangChain graph transformer that needs no language model."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ielm_fast.errors import require_extra
from ielm_fast.extractor import Extractor
from ielm_fast.integrations.property_graph import Claim, Subgraph, Text, subgraphs
from ielm_fast.knowledge_graph import Folder
from ielm_fast.runtime.pipeline import Pipeline

require_extra("langchain", "GraphTransformer", "langchain_neo4j")

from langchain_core.documents import Document  # noqa: E402
from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship  # noqa: E402


@dataclass
class GraphTransformer:
    """Stands in for `LLMGraphTransformer`. With a `FactExtractor`, it gives a schema's relations.

    `types` keeps only the edges between entities of these types, and `asserted_only` only the
    plain facts.
    """

    extractor: Pipeline[Any, Any] = field(default_factory=Extractor)
    _: KW_ONLY
    kb: Folder | None = None
    types: Collection[str] | None = None
    asserted_only: bool = False

    def convert_to_graph_documents(
        self, documents: Sequence[Document], config: Any = None
    ) -> list[GraphDocument]:
        """One for each document. There is no model call for `config` to apply to."""
        documents = list(documents)
        texts = [
            Text(document.page_content, document.id, document.metadata) for document in documents
        ]
        graphs = subgraphs(texts, self.extractor, self.kb, self.types, self.asserted_only)
        return list(map(_graph_document, graphs, documents))

    async def aconvert_to_graph_documents(
        self, documents: Sequence[Document], config: Any = None
    ) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)


def _graph_document(graph: Subgraph, source: Document) -> GraphDocument:
    nodes = {
        name: Node(id=name, type=type, properties=properties)
        for name, type, properties in graph.entities.values()
    }
    relationships = [
        Relationship(
            source=nodes[claim.subject.name],
            target=nodes[claim.object.name],
            type=_type(claim),
            properties=claim.properties,
        )
        for claim in graph.claims
    ]
    return GraphDocument(nodes=list(nodes.values()), relationships=relationships, source=source)


def _type(claim: Claim) -> str:
    """As in the neo4j format. A store merges the relationships of one type between two nodes."""
    words = "_".join(re.findall(r"[^\W_]+", claim.relation)) or "is"
    return (words if claim.status == "asserted" else f"{claim.status}__{words}").upper()
