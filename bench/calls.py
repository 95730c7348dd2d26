"""Each feature as a Python program: `calls.py NAME ARGUMENT...`.

A function loads what it needs and returns the work. The last line printed says when the work began
and ended.
"""

import json
import sys
import time
from collections import deque
from pathlib import Path


def _piping(pipeline, path):
    from ielm_fast import read

    return lambda: deque(pipeline.pipe(read(path)), 0)


def extract(path, preset="default", engine="native"):
    from ielm_fast import Extractor

    return _piping(Extractor(preset, engine=engine), path)


def names(path):
    from ielm_fast import Extractor

    return _piping(Extractor(resolve_pronouns=True), path)


def graph(path, output):
    from ielm_fast import Extractor, Graph, read

    extractor = Extractor()
    return lambda: Graph.from_texts(read(path), extractor=extractor).write(output)


def read(path):
    from ielm_fast import read

    next(read(path))  # which imports the format's library
    return lambda: deque(read(path), 0)


def kernel(path, rounds):
    import numpy as np

    from ielm_fast import kernel

    with np.load(path) as stored:
        attention, layout = stored["attention"], kernel.Layout(stored["nodes"], stored["offsets"])
    return lambda: deque((kernel.search(attention, layout) for _ in range(int(rounds))), 0)


def export(run, output, merge=""):
    from ielm_fast.corpus.export import Reduction, export

    return lambda: export(run, output, Reduction(merge=bool(merge)))


def build(path, out):
    from ielm_fast.kb.build import build
    from ielm_fast.runtime.devices import thread_count

    return lambda: build([path], out, threads=thread_count(None))


def facts(path, kb):
    from ielm_fast.kb import FactExtractor

    return _piping(FactExtractor("tac2013", kb), path)


def link(path, kb, queries):
    from ielm_fast import read
    from ielm_fast.kb import KnowledgeBase, Linker
    from ielm_fast.tac.linking import link_queries
    from ielm_fast.tac.queries import read_queries

    linker = Linker(KnowledgeBase(kb))
    return lambda: link_queries(read_queries(Path(queries)), read(path), linker)


def index(path, kb, out):
    from ielm_fast import Settings
    from ielm_fast.tac import tasks

    return lambda: tasks.index([path], Path(out), 2009, Settings(), kb)


def fill(index, kb, queries):
    from ielm_fast.kb import KnowledgeBase
    from ielm_fast.tac.filling import SlotFiller
    from ielm_fast.tac.index import Index
    from ielm_fast.tac.queries import read_queries

    filler = SlotFiller(Index(Path(index)), KnowledgeBase(kb))
    return lambda: [list(filler.lines(query, "run")) for query in read_queries(Path(queries))]


def discover(path, kb):
    from ielm_fast import Settings
    from ielm_fast.tac.edl import Discoverer

    return _piping(Discoverer(Settings(), kb), path)


def validate(path):
    from ielm_fast.tac.validation import check_edl

    return lambda: list(check_edl(Path(path), None))


def score(name, gold, predictions):
    from ielm_fast.scoring import score_files

    return lambda: score_files(name, gold, predictions)


if __name__ == "__main__":
    work = globals()[sys.argv[1]](*sys.argv[2:])
    ready = time.monotonic()
    work()
    print(json.dumps({"ready": ready, "done": time.monotonic()}))
