"""Links a name in a document, through its fullest form there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ielm_fast.entities.names import parse, spellings
from ielm_fast.kb.linker import Linker
from ielm_fast.records import Document
from ielm_fast.tac.queries import Query
from ielm_fast.tac.strings import places, unescaped

_CAPITALISED = r"[A-ZÀ-Þ](?:\.|[\w'’-]*+)"
_RUN = re.compile(
    rf"(?<!\w){_CAPITALISED}(?:\s(?:(?:of|for|and|the|de|del|van|von|&)\s){{0,2}}{_CAPITALISED})+"
)
_OPENER = re.compile(r"^(?:(?:The|A|An|In|On|At|But|And|When|After)\s)+")
_MOST_WORDS = 12  # of a name


@lru_cache(maxsize=8)
def _long_names(source: str) -> list[list[str]]:
    """The words of each run of capitalised words. One document's queries share them."""
    runs = dict.fromkeys(" ".join(run.split()) for run in _RUN.findall(unescaped(source)[0]))
    return [re.sub("['’]s$", "", _OPENER.sub("", run)).split()[-_MOST_WORDS:] for run in runs]


def fuller_names(name: str, text: str) -> Iterator[str]:
    """What an acronym stands for in the text, or the names there that end in this word."""
    short = parse(name, "ORG")
    if not short.letters and " " in name:
        return
    for words in _long_names(text):
        if short.letters:
            firsts = (n for n, word in enumerate(words[:-1]) if word[0] == name[0])
            endings = (" ".join(words[first:]) for first in firsts)
            yield from (e for e in endings if short.letters in parse(e, "ORG").acronyms)
        elif words[-1] == name and len(words) > 1 and words[-2][0].isupper():
            untitled = words[-len(parse(" ".join(words), "PER").words) :]
            if len(untitled) > 1:
                yield from dict.fromkeys([" ".join(untitled), " ".join(words[-2:])])


def place_of(query: Query, text: str) -> int | None:
    """Where a query's name stands in its document: nearest to its offset, if it has one."""
    starts = (start for start, _ in places(query.name, text))
    return min(starts, key=lambda start: abs(start - query.start), default=None)


def link_query(linker: Linker, query: Query, text: str) -> str | None:
    """An acronym that the text spells out means that, whether or not the knowledge base has it."""
    name, at = query.name, place_of(query, text) or 0
    fuller = list(dict.fromkeys(fuller_names(name, text)))
    known = [form for form in fuller if linker.candidates(form)]
    if fuller and not known and name.isupper():
        return None
    for form in [*known, *spellings(name)]:
        if linker.candidates(form):
            found = linker.link(form, text, at)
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
            answers[query.id] = link_query(linker, query, document.text) or "NIL"
        if not waiting:
            break
    return answers, [query for lost in waiting.values() for query in lost]
