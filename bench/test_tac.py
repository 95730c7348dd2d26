"""The TAC tasks at their real sizes, on generated collections."""

import gzip
import json
import random
from itertools import cycle, islice

import inputs
from ielm_fast import Document
from ielm_fast.kb import KnowledgeBase, Linker
from ielm_fast.scoring import clusters
from ielm_fast.tac.filling import SlotFiller
from ielm_fast.tac.index import Index
from ielm_fast.tac.linking import link_queries
from ielm_fast.tac.queries import Query, read_queries
from processes import ielm, seconds, write_jsonl

NODES, DOCUMENTS, COLLECTION = 820_000, 2000, 90_000


def test_edl(timed, state, data, tmp_path):
    """A third in each language, each document of 2 kB."""
    with (tmp_path / "documents").open("w", encoding="utf-8") as file:
        for language, mark in (("en", "ENG"), ("es", "SPA"), ("zh", "CMN")):
            with gzip.open(data / f"wiki_text/{language}.jsonl.gz") as source:
                text = " ".join(json.loads(line)["text"] for line in source).encode()
            pieces = [
                text[at : at + 2000].decode(errors="ignore")
                for at in range(0, len(text) - 2000, 2000)
            ]
            for number, piece in enumerate(islice(cycle(pieces), DOCUMENTS // 3 + 1)):
                file.write(f'<DOC id="{mark}_NW_{number}"><TEXT>{piece}</TEXT></DOC>\n')
    ielm("kb", "build", data / "wikidata/sample_wikidata_items.json.bz2", "--out", tmp_path / "kb")
    peak, taken = timed(
        lambda: ielm(
            "tac", "edl", tmp_path / "documents", "--kb", tmp_path / "kb", "-o", tmp_path / "run"
        )
    )
    ielm("tac", "validate", "edl", tmp_path / "run", "--sources", tmp_path / "documents")
    hours = taken * COLLECTION / DOCUMENTS / 3600
    state("EDL, projected to 90,000 documents", f"{hours:.1f} h, {peak:.0f} MB a worker")


def test_queries(timed, state, articles, tmp_path):
    inputs.entities(articles, NODES, tmp_path / "kb.xml")
    built = seconds(lambda: ielm("kb", "build", tmp_path / "kb.xml", "--out", tmp_path / "kb"))
    kb = KnowledgeBase(tmp_path / "kb")
    documents = [Document(text, f"D{n}") for n, text in enumerate(articles[-400:])]
    queries = read_queries(inputs.queries(articles[-400:], 2000, tmp_path / "queries.xml"))
    _, taken = timed(lambda: link_queries(queries, documents, Linker(kb)))
    state(
        f"linking with {NODES:,} nodes",
        f"{len(queries) / taken:.0f} queries/s; built in {built:.0f} s",
    )

    corpus = write_jsonl(tmp_path / "a.jsonl", articles[-488:])
    ielm("tac", "index", corpus, "--kb", tmp_path / "kb", "--out", tmp_path / "index")
    query = Query("Q", "United States", kind="GPE")
    answering = seconds(lambda: SlotFiller(Index(tmp_path / "index"), kb).answer(query))
    state("one slot query, with opening the index", f"{1000 * answering:.0f} ms")


def test_ceaf(timed, state):
    """A third of the mentions are in a random cluster, which ties nearly all clusters together."""
    chance = random.Random(0)
    gold = {mention: chance.randrange(12_000) for mention in range(50_000)}
    system = {m: chance.randrange(12_000) if m % 3 == 0 else cluster for m, cluster in gold.items()}
    _, taken = timed(lambda: clusters.mention_ceaf(gold, system))
    state("CEAF over 50,000 mentions", f"{taken:.2f} s")
