"""Links a name in a document, through its fullest form there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ielm_fast.datasets.queries import Query
from ielm_fast.entities.names import acronym
from ielm_fast.kb.linker import Linker
from ielm_fast.records import Document

_CAPITALISED = r"[A-ZÀ-Þ](?:\.|[\w'’-]*+)"
_RUN = re.compile(
    rf"(?<!\w){_CAPITALISED}(?:\s(?:(?:of|for|and|the|de|del|van|von|&)\s){{0,2}}{_CAPITALISED})+"
)
_OPENER = re.compile(
    r"^(?:(?:The|A|An|In|On|At|But|And|When|After|Mr|Mrs|Ms|Dr|Sir|President|Senator|Professor|Judge)\s)+"
)
_COMPANY = re.compile(r",? (?:Inc|Corp|Corporation|Co|Ltd|LLC|plc|Group)\.?$")


@lru_cache(maxsize=8)
def _long_names(text: str) -> list[list[str]]:
    """The words of each run of capitalised words. One document's queries share them."""
    runs = (" ".join(run.split()) for run in _RUN.findall(text))
    return [_OPENER.sub("", run).removesuffix("'s").split() for run in runs]


def fuller_names(name: str, text: str) -> Iterator[str]:
    """What an acronym stands for in the text, or the names there that end in this word."""
    letters = name.replace(".", "")
    if not (letters.isupper() or " " not in name):
        return
    for words in _long_names(text):
        if letters.isupper():
            for first in range(len(words) - 1):
                if words[first][0] == letters[0] and acronym(" ".join(words[first:])) == letters:
                    yield " ".join(words[first:])
        elif len(words) > 1 and words[-1] == name and all(word[0].isupper() for word in words[-2:]):
            yield from dict.fromkeys([" ".join(words), " ".join(words[-2:])])


def plain(mention: str) -> str:
    """LDC's rule for a mention's string: single spaces, none for a line break after a hyphen."""
    return " ".join(re.sub(r"-\r?\n", "-", mention).split())


def column(name: str) -> str:
    """An id as a run file can hold it."""
    return "_".join(name.split())


def variants(name: str) -> list[str]:
    return list(
        dict.fromkeys([name, name.replace(".", ""), _COMPANY.sub("", name), name.replace("·", " ")])
    )


def link_name(
    linker: Linker, name: str, text: str, at: int | None = None, kind: str | None = None
) -> str | None:
    """An acronym that the text spells out means that, whether or not the knowledge base has it."""
    at = max(text.find(name), 0) if at is None else at
    fuller = list(dict.fromkeys(fuller_names(name, text)))
    known = [form for form in fuller if linker.candidates(form)]
    if fuller and not known and name.isupper():
        return None
    for form in [*known, *variants(name)]:
        if linker.candidates(form):
            found = linker.link(form, text, at, kind)
            entity = linker.kb.entity(found) if found else None
            # "Lind" in a text about Jon Lind is not the Mara Lind that the knowledge base has.
            namesake = fuller and not known and entity and entity.kind == "PER"
            return None if namesake else found
    return None


def link_queries(
    queries: Sequence[Query], documents: Iterable[Document], linker: Linker
) -> tuple[dict[str, str], list[Query]]:
    """Each query's node or NIL, and those whose document is missing. None depends on another."""
    waiting: dict[str, list[Query]] = {}
    for query in queries:
        waiting.setdefault(query.document, []).append(query)
    answers = dict.fromkeys((query.id for query in queries), "NIL")
    for document in documents:
        for query in waiting.pop(document.id, ()):
            answers[query.id] = link_name(linker, query.name, document.text) or "NIL"
        if not waiting:
            break
    return answers, [query for lost in waiting.values() for query in lost]
