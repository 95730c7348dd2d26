"""Lets a knowledge base decide which of a graph's names are one entity."""

import os
from collections.abc import Sequence

from ielm_fast.entities.names import parse, spellings
from ielm_fast.graph.rows import Link, Linking
from ielm_fast.kb.linker import Linker, Method
from ielm_fast.kb.store import Candidate, KnowledgeBase


def linking(folder: str | os.PathLike[str], method: Method = "context") -> Linking:
    linker = Linker(KnowledgeBase(folder), method)

    def link(names: Sequence[str], type: str, text: str, at: int) -> Link | None:
        for form in (form for name in names for form in spellings(name)):
            if candidates := linker.candidates(form):
                found = linker.link(form, text, at, type)
                if found is None and len(candidates) == 1:
                    found = _listed(linker.kb, candidates[0], form, type)
                entity = linker.kb.entity(found) if found else None
                return Link(entity.id, entity.title, entity.kind) if entity else None
        return None

    return link


def _listed(kb: KnowledgeBase, candidate: Candidate, name: str, type: str) -> str | None:
    """A list has no links to weigh. An alias that it gives to one entity means that entity."""
    entity = kb.entity(candidate.id)
    if entity is None or entity.links or parse(name, type).lone:
        return None
    return None if entity.kind and (entity.kind == "PER") != (type == "PER") else entity.id
