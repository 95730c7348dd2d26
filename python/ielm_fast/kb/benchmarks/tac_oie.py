"""TAC KBP-OIE: the documents and answers of 2013's slot filling, from a licensee's files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.corpus.reading.reader import read
from ielm_fast.datasets.queries import read_queries
from ielm_fast.entities.mentions import PRONOUNS
from ielm_fast.errors import InputError
from ielm_fast.files import replacing, text_lines
from ielm_fast.kb.benchmarks import folder as files
from ielm_fast.kb.facts import FactExtractor
from ielm_fast.kb.store import key_of
from ielm_fast.rows import json_lines
from ielm_fast.scoring import slots
from ielm_fast.text.sentences import encodable

NAME = "tac-kbp-oie"
KEY, QUERIES = "key.tsv", "queries.xml"


def build(inputs: Sequence[str], queries: Path, key: Path, out: Path) -> dict[str, Any]:
    """Keeps the documents that were assessed, as prose with the offsets of their source."""
    names, judged = {query.id: query.name for query in read_queries(queries)}, slots.read_key(key)
    missing = {item.answer.document for item in judged}
    assessed = len(missing)
    files.begin(out)
    with replacing(out / files.DOCUMENTS) as file:
        for document in read(*inputs, input_format="tac"):
            if document.id in missing:
                missing.remove(document.id)
                file.write(json_lines([{"id": document.id, "text": encodable(document.text)}]))
        if len(missing) == assessed:
            raise InputError("the sources hold none of the documents that the key names")
    for given, name in ((queries, QUERIES), (key, KEY)):
        with replacing(out / name) as file:
            file.write("".join(text_lines(given)).encode())
    right = [item.answer for item in judged if item.judgment in ("C", "R")]
    statistics = {
        "triples": len(right),
        "arguments": len({a.filler for a in right} | {names.get(a.query) for a in right}),
        "predicates": len({answer.slot for answer in right}),
        "documents": assessed - len(missing),
        "missing_documents": len(missing),
    }
    return files.finish(out, NAME, statistics)


def score(
    data: Path, schema: str, settings: Settings, learned: bool, least: int = 0
) -> dict[str, Any]:
    """The official measure, where an answer must match in document, filler and filler offsets."""
    files.card(data, NAME)
    asked: dict[str, list[str]] = {}
    for item in read_queries(data / QUERIES):
        asked.setdefault(key_of(item.name), []).append(item.id)
    extractor = FactExtractor(
        schema, learned=learned, **vars(replace(settings, resolve_pronouns=True))
    )
    facts, uses = [], Counter[str | None]()
    for piece in extractor.stream(files.documents(data)):
        uses.update(fact.phrase for fact in piece.rows)
        facts += [f for f in piece.rows if key_of(f.subject_resolved or f.subject) in asked]
    best: dict[tuple[str, ...], slots.Answer] = {}
    for fact in sorted(facts, key=lambda fact: -fact.confidence):
        if (fact.phrase and uses[fact.phrase] < least) or fact.object.lower() in PRONOUNS:
            continue
        (start, end), filler = fact.object_spans[0], " ".join(fact.object.split())
        value = (
            "" if fact.predicate in slots.SINGLE_VALUED else key_of(fact.object_resolved or filler)
        )
        for query in asked[key_of(fact.subject_resolved or fact.subject)]:
            answer = slots.Answer(
                query, fact.predicate, fact.doc_id, filler, (f"{start}-{end - 1}",)
            )
            best.setdefault((query, fact.predicate, value), answer)
    result = slots.score(slots.read_key(data / KEY), best.values(), offsets=1)
    return {**result, "predictions": len(best), "signature": extractor.signature}
