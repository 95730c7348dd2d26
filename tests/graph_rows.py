"""Stored rows of a graph, made without a model."""

from contextlib import nullcontext

import pyarrow as pa

from ielm_fast import Graph
from ielm_fast.graph import rows
from ielm_fast.graph.identity import digest


def name(label, type="PER", **marks):
    return {"label": label, "type": type, "kind": "name"} | marks


def topic(label, type="PER", sense="", **marks):
    return name(label, type, topic=True, sense=sense, **marks)


def concept(label):
    return {"label": label, "type": "CONCEPT", "kind": "concept"}


def value(label, type="DATE", **parts):
    return {"label": label, "type": type, "kind": "value"} | parts


def document(id, *facts):
    """A sentence for each (subject, relation, object) or (subject, relation, object, fields)."""
    seen, found, start = {}, [], 0
    for index, (subject, relation, object_, *more) in enumerate(facts):
        text = f"{subject['label']} {relation} {object_['label']}."
        new, keys = [], []
        for entity in (subject, object_):
            lone = entity["type"] == "PER" and " " not in entity["label"]
            own = id if lone or entity["kind"] in ("local", "value") else None
            keys.append(key := digest(repr((own, {**entity, "aliases": None}))))
            if key not in seen:
                blank = {"aliases": [], "mentions": 0, "edges": 0, "topic": False, "firm": False}
                new.append(seen.setdefault(key, blank | entity | {"key": key}))
            seen[key]["mentions"] += 1
            seen[key]["edges"] += 1
        spans = {
            f"{slot}_spans": [[start, start + 1]] for slot in ("subject", "relation", "object")
        }
        edge = {"subject": keys[0], "relation": relation, "object": keys[1], "confidence": 0.9}
        edge |= {"negated": False, "modality": "asserted", "qualifiers": [], **spans}
        edge["object_date"] = object_["label"] if object_["type"] == "DATE" else None
        end = start + len(text) - 1
        places = [(start, start + len(subject["label"])), (end - len(object_["label"]), end)]
        found.append(
            {
                "document": digest(id),
                "doc_id": id,
                "source": "texts",
                "sentence_index": index,
                "sentence": text,
                "sentence_start": start,
                "entities": new,
                "mentions": [
                    {"key": key, "start": first, "end": last}
                    for key, (first, last) in zip(keys, places, strict=True)
                    if seen[key]["kind"] != "concept"
                ],
                "edges": [edge | (more[0] if more else {})],
            }
        )
        start += len(text) + 1
    return found


def store(folder, *shards, **more):
    """Each shard is a list of documents."""
    folder.mkdir(exist_ok=True)
    paths = [str(folder / f"{number}.parquet") for number in range(len(shards))]
    for path, documents in zip(paths, shards, strict=True):
        with rows.Writer(path) as writer:
            writer.write(pa.RecordBatch.from_pylist([r for d in documents for r in d], rows.SCHEMA))
    return rows.Stored(paths, **more)


def graph(folder, *shards, **more):
    stored = store(folder, *shards, **more)
    return Graph(lambda: nullcontext(stored))
