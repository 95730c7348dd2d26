"""An extractor for LlamaIndex's `PropertyGraphIndex` that needs no language model."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ielm_fast.errors import require_extra
from ielm_fast.extractor import Extractor
from ielm_fast.integrations.property_graph import Subgraph, Text, subgraphs
from ielm_fast.runtime.pipeline import Pipeline

require_extra("llama-index", "GraphExtractor", "llama_index")

from llama_index.core.graph_stores import types as stores  # noqa: E402
from llama_index.core.schema import BaseNode, MetadataMode, TransformComponent  # noqa: E402
from pydantic import ConfigDict, Field, InstanceOf, field_serializer  # noqa: E402

_NODES, _RELATIONS = stores.KG_NODES_KEY, stores.KG_RELATIONS_KEY


class GraphExtractor(TransformComponent):
    """Goes in `kg_extractors`. With a `FactExtractor`, it gives a schema's relations.

    `types` keeps only the edges between entities of these types, and `asserted_only` only the
    plain facts.
    """

    model_config = ConfigDict(extra="forbid")

    extractor: InstanceOf[Pipeline] = Field(default_factory=Extractor)  # type: ignore[type-arg]
    kb: Path | None = None
    types: list[str] | None = None
    asserted_only: bool = False

    @classmethod
    def class_name(cls) -> str:
        return "IelmGraphExtractor"

    @field_serializer("extractor")
    def _signature(self, extractor: Any) -> dict[str, Any]:
        """An ingestion pipeline's cache then tells one model, schema or setting from another."""
        return extractor.signature

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        texts = [
            Text(node.get_content(MetadataMode.NONE), node.ref_doc_id or node.id_, node.metadata)
            for node in nodes
        ]
        graphs = subgraphs(texts, self.extractor, self.kb, self.types, self.asserted_only)
        for node, graph in zip(nodes, graphs, strict=True):
            _add(graph, node.metadata)
        return nodes

    async def acall(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        return await asyncio.to_thread(self, nodes)


def _add(graph: Subgraph, metadata: dict[str, Any]) -> None:
    """After what earlier extractors found. All get the chunk's metadata, for filters to match."""
    shared = {key: value for key, value in metadata.items() if key not in (_NODES, _RELATIONS)}
    entities = {
        name: stores.EntityNode(name=name, label=type, properties=shared | _flat(properties))
        for name, type, properties in graph.entities.values()
    }
    # A retriever shows a language model the label alone, so the caveats must be in it.
    relations = [
        stores.Relation(
            label=claim.relation + f" [{', '.join(claim.caveats)}]" * bool(claim.caveats),
            source_id=entities[claim.subject.name].id,
            target_id=entities[claim.object.name].id,
            properties=shared | _flat(claim.properties),
        )
        for claim in graph.claims
    ]
    metadata[_NODES] = [*metadata.get(_NODES, ()), *entities.values()]
    metadata[_RELATIONS] = [*metadata.get(_RELATIONS, ()), *relations]


def _flat(properties: dict[str, Any]) -> dict[str, Any]:
    """Many vector stores take no list."""
    return {key: "; ".join(v) if isinstance(v, list) else v for key, v in properties.items()}
