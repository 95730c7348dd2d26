"""KnowledgeNet, Re-DocRED and FewRel, in one form."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from ielm_fast.datasets import expecting, locate
from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import json_file, json_records
from ielm_fast.records import Span


class GoldFact(NamedTuple):
    """Each argument lists all its mentions."""

    predicate: str
    subject: tuple[Span, ...]
    object: tuple[Span, ...]
    evidence: tuple[int, ...] = ()  # the lines that state it, where known


@dataclass
class Passage:
    """Text with a sentence on each line, labelled in full for `predicates`, or for all if None."""

    id: str
    text: str
    facts: list[GoldFact]
    predicates: frozenset[str] | None = None
    mentions: list[Span] = field(default_factory=list)  # all names, where the data has them


def held_out(passage: Passage) -> bool:
    """The eighth of a dev split that is kept out of training, to fit the confidence on."""
    return zlib.crc32(passage.id.encode()) % 8 == 0


def knowledgenet(data: Path, split: str) -> list[Passage]:
    """Fold 4 is the test split; the others are dev."""
    origin = "https://github.com/diffbot/knowledge-net (train.json)"
    try:
        records = json_records(
            path := locate(data, "knowledgenet", "train_sentences.jsonl", origin)
        )
    except InputError:
        records = _sentences_of(path := locate(data, "knowledgenet", "train.json", origin))

    def spans(argument: Any) -> tuple[Span, ...]:
        return ((argument["start"], argument["end"]),)

    with expecting(path):
        return [
            Passage(
                record["documentId"],
                record["text"].replace("\n", " "),
                list(
                    dict.fromkeys(
                        GoldFact(f["property"], spans(f["subject"]), spans(f["object"]))
                        for f in record["facts"]
                    )
                ),
                frozenset(record["annotatedProperties"]),
            )
            for record in records
            if (record["fold"] == 4) == (split == "test")
        ]


def _sentences_of(path: Path) -> Iterator[Any]:
    """The original has documents, with a passage for each sentence and property."""
    for document in json_records(path):
        sentences: dict[int, Any] = {}
        for passage in document["passages"]:
            start = passage["passageStart"]
            blank = {"text": passage["passageText"], "facts": [], "annotatedProperties": []}
            record = sentences.setdefault(start, document | blank)
            names = {
                p["propertyId"]: p["propertyName"]
                for p in passage["exhaustivelyAnnotatedProperties"]
            }
            record["annotatedProperties"] += names.values()
            record["facts"] += [
                {"property": names[fact["propertyId"]]}
                | {
                    slot: {"start": fact[f"{slot}Start"] - start, "end": fact[f"{slot}End"] - start}
                    for slot in ("subject", "object")
                }
                for fact in passage["facts"]
            ]
        yield from sentences.values()


def redocred(data: Path, split: str) -> list[Passage]:
    path = locate(
        data, "redocred", f"{split}_revised.json", "https://github.com/tonytan48/Re-DocRED"
    )
    with expecting(path):
        return list(map(_docred_passage, json_file(path)))


def _docred_passage(document: Any) -> Passage:
    text, spans = joined(document["sents"])
    entities = [
        tuple(
            (spans[m["sent_id"]][m["pos"][0]][0], spans[m["sent_id"]][m["pos"][1] - 1][1])
            for m in entity
        )
        for entity in document["vertexSet"]
    ]
    facts = [
        GoldFact(f["r"], entities[f["h"]], entities[f["t"]], tuple(f["evidence"]))
        for f in document["labels"]
    ]
    return Passage(document["title"], text, facts, None, sorted({s for e in entities for s in e}))


def fewrel(data: Path, split: str) -> list[Passage]:
    """Only one pair of each sentence is labelled. There is no dev split."""
    if split != "test":
        raise InputError(f"fewrel has no {split} split")
    passages, origin = [], "https://github.com/thunlp/FewRel"
    with expecting(locate(data, "fewrel", "val_wiki.json", origin)) as path:
        for predicate, items in json_file(path).items():
            for number, item in enumerate(items):
                text, (spans,) = joined([item["tokens"]])
                subject, object_ = (
                    tuple((spans[m[0]][0], spans[m[-1]][1]) for m in item[slot][2]) for slot in "ht"
                )
                fact = GoldFact(predicate, subject, object_)
                passages.append(Passage(f"{predicate}/{number}", text, [fact]))
    return passages


def joined(sentences: Sequence[Sequence[str]]) -> tuple[str, list[list[Span]]]:
    lines = [[word.replace("\n", " ") for word in words] for words in sentences]
    starts = accumulate((len(word) + 1 for words in lines for word in words), initial=0)
    spans = [
        [(start, start + len(word)) for word, start in zip(words, starts, strict=False)]
        for words in lines
    ]
    return "\n".join(map(" ".join, lines)), spans
