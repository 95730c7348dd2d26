"""LitBank's mentions and coreference, in GUM's form."""

from pathlib import Path

from ielm_fast.datasets import expecting, locate
from ielm_fast.datasets.gum import Coreferent, GoldMention
from ielm_fast.datasets.relations import joined
from ielm_fast.io.textfiles import json_records

_KINDS = {"PER": "person", "ORG": "organization", "VEH": "object"}
_FORMS = {"PROP": "name", "NOM": "nominal", "PRON": "pronoun"}


def litbank(data: Path, split: str) -> list[Coreferent]:
    """It marks no heads, so a mention's `head` is its whole span."""
    documents = []
    origin = "https://github.com/dbamman/litbank (coref/tsv, as JSONL)"
    with expecting(locate(data, "litbank", f"{split}.jsonl", origin)) as path:
        for record in json_records(path):
            text, spans = joined([sentence.split(" ") for sentence in record["sentences"]])
            documents.append(Coreferent(text + "\n"))
            for line, first, last_line, last, kind, form, cluster in record["mentions"]:
                span = (spans[line][first][0], spans[last_line][last][1])
                documents[-1].mentions.append(
                    GoldMention(
                        span, span, cluster or str(span), _KINDS.get(kind, "place"), _FORMS[form]
                    )
                )
    return documents
