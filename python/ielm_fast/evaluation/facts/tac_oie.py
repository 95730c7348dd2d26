"""TAC KBP-OIE: the documents and answers of 2013's slot filling, from a licensee's files."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.entities.names import key_of
from ielm_fast.entities.pronouns import is_pronoun
from ielm_fast.errors import InputError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.facts import folder as files
from ielm_fast.evaluation.facts.timed import TimedFactExtractor
from ielm_fast.io.readers.reader import read
from ielm_fast.io.rows import json_lines
from ielm_fast.runtime.files import replacing, text_lines
from ielm_fast.scoring import slots
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.tac.queries import read_queries
from ielm_fast.tac.slots import SINGLE_VALUED
from ielm_fast.tac.strings import normalised, readable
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


def _normalised(judged: slots.Judged) -> slots.Judged:
    answer = judged.answer
    filler = normalised(answer.slot, answer.filler) or answer.filler
    return judged._replace(answer=answer._replace(filler=filler))


def _subject(fact: Any) -> str:
    return key_of(readable(fact.subject_resolved or fact.subject))


class TacKbpOie:
    """The official measure, where an answer must match in document, filler and filler offsets.

    The dev split is a fifth of the queries, as in the paper's study, and the test split all.
    """

    def __init__(self, name: str, config: EvalConfig) -> None:
        data = config.folder(name)
        files.card(data, name)

        def wanted(query: str) -> bool:
            return config.split == "test" or zlib.crc32(query.encode()) % 5 == 0

        asked: dict[str, list[str]] = {}
        for item in read_queries(data / QUERIES):
            if wanted(item.id):
                asked.setdefault(key_of(item.name), []).append(item.id)
        keys: dict[str, list[slots.Judged]] = {query: [] for own in asked.values() for query in own}
        for judged in slots.read_key(data / KEY):
            if wanted(judged.answer.query):
                keys.setdefault(judged.answer.query, []).append(_normalised(judged))
        if not keys:
            raise InputError(f"{data} has too few queries for a dev split")
        self.name, self._data, self._asked, self._keys = name, data, asked, keys

    def score(self, config: EvalConfig, settings: Settings) -> Outcome:
        data, asked, keys = self._data, self._asked, self._keys
        assessed = {judged.answer.document for key in keys.values() for judged in key}
        extractor = TimedFactExtractor(config, "tac2013", replace(settings, resolve_pronouns=True))
        pieces = extractor.stream(d for d in files.documents(data) if d.id in assessed)
        facts = [f for p in pieces for f in p.rows if _subject(f) in asked]
        best: dict[str, dict[tuple[str, str], slots.Answer]] = {query: {} for query in keys}
        rare = extractor.rare
        for fact in sorted(facts, key=lambda fact: -fact.confidence):
            (start, end), filler = fact.object_spans[0], normalised(fact.predicate, fact.object)
            if fact.phrase in rare or is_pronoun(fact.object) or not filler:
                continue
            single = fact.predicate in SINGLE_VALUED[2013]
            value = "" if single else key_of(fact.object_resolved or filler)
            for query in asked[_subject(fact)]:
                answer = slots.Answer(
                    query, fact.predicate, fact.doc_id, filler, (f"{start}-{end - 1}",)
                )
                best[query].setdefault((fact.predicate, value), answer)
        return extractor.outcome([slots.count(keys[q], best[q].values(), offsets=1) for q in keys])
