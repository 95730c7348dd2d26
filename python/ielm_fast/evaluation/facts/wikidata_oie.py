"""Wikidata-OIE: Wikipedia's sentences, aligned with Wikidata's claims by distant supervision."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, permutations
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.errors import InputError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.evaluation.facts import folder as files
from ielm_fast.evaluation.facts.timed import TimedFactExtractor
from ielm_fast.io import sql
from ielm_fast.io.rows import json_lines
from ielm_fast.kb.facts import Fact
from ielm_fast.kb.linker import Linker, Spot
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.records import Document, Span
from ielm_fast.runtime.files import replacing
from ielm_fast.scoring import mistakes
from ielm_fast.scoring.outcome import Outcome
from ielm_fast.text.sentences import encodable, split_sentences

NAME = "wikidata-oie"
GOLD, HELD_OUT = "gold.jsonl", "held-out.jsonl"
# Properties about Wikimedia's own pages, and not about the world.
AUXILIARY = frozenset(
    """P301 P360 P460 P901 P910 P971 P1151 P1204 P1423 P1424 P1464 P1465 P1753 P1754 P1791 P1792
    P1889 P2354 P2959 P3876 P4224 P5008 P5125 P6104 P7084 P7867 P8989""".split()
)
_EXAMINED = 100  # documents whose errors are sorted, as in the paper
_GROUPS = 4096  # of documents, which a resample draws in place of millions of single ones
_COLUMNS = {
    **dict.fromkeys(["doc_id", "predicate", "subject_id", "object_id"], "VARCHAR"),
    **dict.fromkeys(["subject_span", "object_span"], "BIGINT[]"),
}


def build(
    documents: Iterable[Document], kb: KnowledgeBase, out: Path, hold_out: int = 3000
) -> dict[str, Any]:
    """One document in `hold_out` is set apart for learning the mapping: 2,000 of Wikipedia's."""
    linker, count = Linker(kb, "prior"), 0
    files.begin(out)
    with (
        replacing(out / files.DOCUMENTS) as texts,
        replacing(out / HELD_OUT) as held,
        replacing(out / GOLD) as gold,
    ):
        for document in documents:
            line = json_lines([{"id": document.id, "text": encodable(document.text)}])
            if zlib.crc32(document.id.encode()) % hold_out == 0:
                held.write(line)
            else:
                texts.write(line)
                gold.write(json_lines(_align(document, linker)))
                count += 1
    with sql.database() as (database, _):
        ((triples, arguments, predicates),) = database.execute(
            "SELECT count(*) // 2, count(DISTINCT id), count(DISTINCT predicate) FROM "
            f"(SELECT unnest([subject_id, object_id]) AS id, predicate FROM {_table(out / GOLD)})"
        ).fetchall()
    statistics = {
        "triples": triples,
        "arguments": arguments,
        "predicates": predicates,
        "documents": count,
    }
    return files.finish(out, NAME, statistics | {"kb": kb.meta["revision"]})


def _align(document: Document, linker: Linker) -> Iterator[dict[str, Any]]:
    for start, end in split_sentences(document.text):
        for subject, object_ in permutations(
            _spots(linker, encodable(document.text[start:end]), start), 2
        ):
            for predicate in linker.kb.properties(subject.id, object_.id):
                if predicate not in AUXILIARY and subject.id != object_.id:
                    yield _row(document.id, predicate, subject, object_)


class WikidataOie:
    def __init__(self, name: str, config: EvalConfig) -> None:
        self.name, self._data = name, config.folder(name)
        built_with = files.card(self._data, name)["kb"]
        if config.split != "test":
            raise InputError(f"{name} has no {config.split} split")
        self._linker = Linker(config.knowledge_base(name), "prior")
        if built_with != self._linker.kb.meta["revision"]:
            raise InputError(f"{self._data} was built with another knowledge base than {config.kb}")

    def score(self, config: EvalConfig, settings: Settings) -> Outcome:
        """The paper's exact match: the predicate, and both arguments' entities and spans.

        An argument is linked by the dictionary that built the gold.
        """
        data, linker = self._data, self._linker
        examined = {document.id: document for document in islice(files.documents(data), _EXAMINED)}
        extractor = TimedFactExtractor(
            config, "wikidata", replace(settings, resolve_pronouns=False), watched=examined
        )
        facts: dict[str, list[Fact]] = {name: [] for name in examined}
        with sql.database() as (database, scratch):
            with (scratch / "predicted").open("wb") as file:
                for chunk in extractor.stream(files.documents(data)):
                    for passage, found in chunk.by_passage():
                        facts.get(passage.document.id, []).extend(found)
                    file.write(json_lines(_linked(chunk.rows, linker)))
            rare = extractor.rare
            counted = database.execute(
                f"""WITH gold AS (SELECT DISTINCT * FROM {_table(data / GOLD)}),
                predicted AS (
                    SELECT DISTINCT * EXCLUDE phrase
                    FROM {_table(scratch / "predicted", phrase="VARCHAR")}
                    WHERE phrase IS NULL OR NOT list_contains(?::VARCHAR[], phrase))
                SELECT count(hit), count(given), count(hit), count(wanted)
                FROM range({_GROUPS}) LEFT JOIN (
                    SELECT doc_id, given, wanted, given + wanted AS hit
                    FROM (SELECT *, 1 AS given FROM predicted)
                    NATURAL FULL JOIN (SELECT *, 1 AS wanted FROM gold)
                ) ON range = md5_number(doc_id) % {_GROUPS}
                GROUP BY range ORDER BY range""",
                [sorted(rare)],
            ).fetchall()

        def wrong() -> Iterator[mistakes.Mistake]:
            for name, document in examined.items():
                gold = [
                    (row["predicate"], (row["subject_span"],), (row["object_span"],))
                    for row in _align(document, linker)
                ]
                kept = [fact for fact in facts[name] if fact.phrase not in rare]
                yield from mistakes.of_facts(document.text, gold, kept, extractor.triples[name])

        return extractor.outcome(counted, wrong)


def _linked(facts: Iterable[Fact], linker: Linker) -> Iterator[dict[str, Any]]:
    for place, own in groupby(facts, lambda fact: (fact.sentence, fact.sentence_start)):
        spots = _spots(linker, *place)
        for fact in own:
            subject, object_ = (
                _longest(spots, spans[0]) for spans in (fact.subject_spans, fact.object_spans)
            )
            if subject and object_:
                yield _row(fact.doc_id, fact.predicate, subject, object_) | {"phrase": fact.phrase}


def _spots(linker: Linker, sentence: str, offset: int) -> list[Spot]:
    return [Spot(offset + start, offset + end, id_) for start, end, id_ in linker.spot(sentence)]


def _longest(spots: Sequence[Spot], span: Span) -> Spot | None:
    inside = [spot for spot in spots if spot.start < span[1] and span[0] < spot.end]
    return max(inside, key=lambda spot: spot.end - spot.start, default=None)


def _row(document: str, predicate: str, subject: Spot, object_: Spot) -> dict[str, Any]:
    values = (document, predicate, subject.id, object_.id, subject[:2], object_[:2])
    return dict(zip(_COLUMNS, values, strict=True))


def _table(path: Path, **more: str) -> str:
    return (
        f"read_json({sql.literal(path)}, format = 'newline_delimited', columns = {_COLUMNS | more})"
    )
