"""Lets a knowledge base decide which of a graph's names are one entity."""

import os
from collections.abc import Sequence

from ielm_fast.entities.names import spellings
from ielm_fast.graph.rows import Link, Linking
from ielm_fast.kb.linker import Linker, Method
from ielm_fast.kb.store import KnowledgeBase


def linking(folder: str | os.PathLike[str], method: Method = "context") -> Linking:
    linker = Linker(KnowledgeBase(folder), method)

    def link(names: Sequence[str], type: str, text: str, at: int) -> Link | None:
        for form in (form for name in names for form in spellings(name)):
            if linker.candidates(form):
                found = linker.link(form, text, at, type)
                entity = linker.kb.entity(found) if found else None
                return entity and Link(entity.id, entity.title, entity.kind)
        return None

    return link
