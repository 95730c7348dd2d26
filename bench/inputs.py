"""Writes inputs of a given size, in each format that a feature reads."""

import bz2
import csv
import gzip
import html
import json
import re
from functools import cache
from itertools import cycle, islice
from random import Random

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast import read
from ielm_fast.corpus.manifest import Manifest, Unit, mark_end
from ielm_fast.corpus.store import Store
from ielm_fast.kernel import Layout
from ielm_fast.text.sentences import split_sentences
from processes import ielm, write_jsonl

PROSE = "training_text/oanc_slate.jsonl.gz"
DUMP = "mediawiki_xml/enwiki-pages-articles-shortened.xml.bz2"
ITEMS = "wikidata/sample_wikidata_items.json.bz2"
NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b")


@cache
def _articles(data):
    with gzip.open(data / PROSE, "rt", encoding="utf-8") as file:
        paragraphs = [json.loads(line)["text"] for line in file]
    found = ["\n\n".join(paragraphs[at : at + 4]) for at in range(0, len(paragraphs), 4)]
    return Random(0).sample(found, len(found))


def articles(data, characters):
    """Magazine prose. A smaller size gives the first articles of a larger one."""
    found = []
    for text in cycle(_articles(data)):
        if characters <= 0:
            return found
        found.append(text)
        characters -= len(text)


def sentences_in(path):
    return [d.text[a:b] for d in read(path) for a, b in split_sentences(d.text)]


def corpus(texts, path):
    """In the format of the path's extension."""
    if path.suffix == ".jsonl":
        return write_jsonl(path, texts)
    if path.suffix == ".parquet":
        pq.write_table(pa.table({"text": texts}), path)
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    elif path.suffix in (".md", ".html"):  # a file is a document, so this is a folder
        path.mkdir()
        for number, text in enumerate(texts):
            (path / f"{number}{path.suffix}").write_text(_page(text, path.suffix), "utf-8")
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(b"".join(map(_wet_record, texts))))
    elif path.suffix == ".sgm":
        marked = (html.escape(text, False).replace("\n\n", "\n</P>\n<P>\n") for text in texts)
        documents = (
            f'<DOC id="D{n}"><TEXT><P>\n{t}\n</P></TEXT></DOC>\n' for n, t in enumerate(marked)
        )
        path.write_text("".join(documents), "utf-8")
    else:
        path.write_text("\n\n".join(texts), "utf-8")
    return path


def _page(text, suffix):
    if suffix == ".md":
        return "# Notes\n\n" + NAME.sub(r"[\g<0>](page.md)", text)
    body = NAME.sub(r'<a class="name" href="page.html">\g<0></a>', html.escape(text))
    menu = "".join(f'<li><a href="{number}.html">Page {number}</a></li>' for number in range(40))
    paragraphs = body.replace("\n\n", "</p>\n<p>")
    return f"<html><head><title>Notes</title></head><nav><ul>{menu}</ul></nav><p>{paragraphs}</p>"


def _wet_record(text):
    body = text.encode()
    head = f"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body + b"\r\n\r\n"


def dump(data, size, path):
    """Real pages, which come round again under other titles, to `size` characters of XML."""
    pages = re.findall(r"(?s)<page>.*?</page>", bz2.decompress((data / DUMP).read_bytes()).decode())
    found = []
    for number, page in enumerate(cycle(Random(0).sample(pages, len(pages)))):
        if size <= 0:
            break
        found.append(page.replace("</title>", f" {number // len(pages)}</title>"))
        size -= len(page)
    text = f"<mediawiki>{''.join(found)}</mediawiki>".encode()
    path.write_bytes(bz2.compress(text) if path.suffix == ".bz2" else text)
    return path


def wikidata(data, count, path):
    with bz2.open(data / ITEMS) as file:
        items = [json.loads(line.rstrip(b",\n")) for line in file if line.startswith(b"{")]
    lines = (
        json.dumps(item | {"id": f"Q{n}"}) for n, item in enumerate(islice(cycle(items), count))
    )
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n")
    return path


def entities(texts, count, path):
    """A CSV list or TAC's reference KB: the names in `texts`, and then invented ones."""
    real, chance = sorted({name for text in texts for name in NAME.findall(text)}), Random(0)
    words = " ".join(real).split()
    names = [*real, *(" ".join(chance.choices(words, k=2)) for _ in range(count))][:count]
    rows = [(f"E{n}", name, " ".join(chance.choices(words, k=30))) for n, name in enumerate(names)]
    if path.suffix == ".csv":
        lines = ["id,name,description", *map(",".join, rows)]
    else:
        entity = '<entity id="{}" type="PER" name="{}"><wiki_text>{}</wiki_text></entity>'
        lines = ["<knowledge_base>", *(entity.format(*row) for row in rows), "</knowledge_base>"]
    path.write_text("\n".join(lines))
    return path


def queries(texts, count, path):
    """About the names in the documents of `corpus`, in TAC's format."""
    named = [(name, n) for n, text in enumerate(texts) for name in NAME.findall(text)]
    query = '<query id="Q{}"><name>{}</name><docid>D{}</docid><enttype>PER</enttype></query>\n'
    path.write_text(
        "".join(query.format(n, *one) for n, one in enumerate(islice(cycle(named), count)))
    )
    return path


def attention(sentences, path):
    """BERT-base's last layer for a batch of sentences, with their nodes. Gives the bytes used."""
    from ielm_fast import reference

    engine = reference.Extractor().engine
    windows = engine.model.aligner.windows(sentences, engine.chunker.units(sentences))
    layout = Layout.of([window.nodes for window in windows])
    np.savez(path, attention=engine.model.attention([w.ids for w in windows]), **vars(layout))
    return sum(4 * 12 * window.nodes[-1].last ** 2 for window in windows)


def run(texts, rows, folder):
    """A corpus run of real triples over and over, changed so that a third repeat another."""
    (folder / "shards").mkdir(parents=True)
    ielm("extract", write_jsonl(folder / "a.jsonl", texts), "-o", folder / "real.parquet")
    real, store, unit = pq.read_table(folder / "real.parquet")[:rows], Store(folder), Unit(0, {})
    copies = min(8, rows // len(real))
    count = round(rows / (copies * len(real)))
    for number in range(count):
        duckdb.from_arrow(real).query(
            "real",
            f"""SELECT real.* REPLACE (
                doc_id || '/{number}/' || n AS doc_id,
                subject || ' ' || ({number} * {copies} + n) * 2 // 3 AS subject)
            FROM real, range({copies}) t(n)""",
        ).write_parquet(store.path(f"shards/0000000-{number:07d}.parquet"), compression="zstd")
    mark_end(store, unit, count)
    Manifest({}, str(folder), 1, [unit], 1).write(store)
    return count * copies * len(real)


def answers(scorer, sentences, count, folder):
    """A gold file and a run for a scorer, of `count` lines each. They agree on about two thirds."""
    paths = folder / "gold", folder / "run"
    for gold, path in zip((True, False), paths, strict=True):
        chance = Random(gold)
        changed = (
            n + (not gold and chance.random() < 0.3) * chance.randrange(99) for n in range(count)
        )
        rows = [_ANSWERS[scorer](n, m, gold, sentences) for n, m in enumerate(changed)]
        if scorer == "re-oie2016" and gold:
            blank, tuples = dict.fromkeys(["arg2", "arg3", "temp", "loc"], ""), {}
            for sentence, *slots in rows:
                own = dict(zip(["pred", "arg0", "arg1"], slots, strict=True))
                tuples.setdefault(sentence, []).append(own | blank)
            path.write_text(json.dumps(tuples))
        else:
            path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return paths


def _tuple(line, value, gold, sentences):
    words = [*sentences[line // 4 % len(sentences)].split(), "a", "b", str(line // 4)]
    cut = 1 + value % 4 % (len(words) - 2)
    confidence = [] if gold else [value * 7919 % 10_000 / 10_000]
    return (
        " ".join(words),
        *confidence,
        words[cut],
        " ".join(words[:cut]),
        " ".join(words[cut + 1 :]),
    )


def _slot_2009(line, value, gold, _):
    answer = f"D{line}", "NIL", f"Name {value}"
    return f"Q{line // 4}", "per:children", *((*answer, "C", line) if gold else ("run", *answer))


def _slot_2013(line, value, gold, _):
    answer = f"D{line}", f"Name {value}", "0-9", "0-9", "0-9"
    if gold:
        return line, f"Q{line // 4}:per:children", *answer, *"CCCC", line + 1
    return f"Q{line // 4}", "per:children", "run", *answer, 1.0


def _mention(line, value, *_):
    entity = f"{'NIL' if value % 3 else 'E'}{value // 4}"
    place = f"D{line // 50}:{line % 50 * 10}-{line % 50 * 10 + 3}"
    return "run", f"M{line}", "Name", place, entity, "PER", "NAM", 1.0


_ANSWERS = {
    "carb": _tuple,
    "re-oie2016": _tuple,
    "link": lambda line, value, *_: (f"Q{line}", f"E{value // 4}"),
    "slots-2009": _slot_2009,
    "slots-2013": _slot_2013,
    "edl": _mention,
}
