"""UDS It-Happened: people's ratings of whether events happened."""

from pathlib import Path
from typing import NamedTuple

from ielm_fast.datasets import expecting, locate
from ielm_fast.datasets.relations import joined
from ielm_fast.io.textfiles import json_records
from ielm_fast.records import Span


class Rated(NamedTuple):
    text: str
    events: list[tuple[Span, float]]  # from -3, did not happen, to 3


def factuality(data: Path, split: str) -> list[Rated]:
    origin = "https://github.com/njjiang/factuality_bert (glue_data/UDS_IH2)"
    sentences = []
    with expecting(locate(data, "uds_factuality", f"{split}.jsonl", origin)) as path:
        for record in json_records(path):
            text, (spans,) = joined([record["tokens"]])
            sentences.append(Rated(text, [(spans[i], rating) for i, rating in record["events"]]))
    return sentences
