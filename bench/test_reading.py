"""Sentences read in a second of one core's time, with no extraction."""

import bz2
import gzip
import json
import time

import pytest

import inputs
from ielm_fast import read


@pytest.mark.parametrize("kind", ["wikitext", "wikitext in bzip2", "saved web pages", "PDF"])
def test_reader(kind, data, tmp_path, timed, state):
    if kind == "wikitext":
        (tmp_path / "a.xml").write_bytes(bz2.decompress((data / inputs.DUMP).read_bytes()))
    elif kind == "saved web pages":
        with gzip.open(data / "web_pages/pages.jsonl.gz") as file:
            for page in map(json.loads, file):
                (tmp_path / f"{page['id']}.html").write_text(page["html"], "utf-8")
    path = {
        "wikitext in bzip2": data / inputs.DUMP,
        "PDF": data / "office_files/a1977-backus-p21.pdf",
    }.get(kind, tmp_path)
    sentences, spent = len(inputs.sentences_in(path)), []

    def read_all():
        start = time.process_time()
        documents = sum(1 for _ in read(path))
        spent.append(time.process_time() - start)
        return documents

    documents, _ = timed(read_all, rounds=5)
    rates = sentences / min(spent), documents / min(spent)
    state(f"read {kind}", "{:,.0f} sentences/s, {:,.0f} documents/s".format(*rates))
