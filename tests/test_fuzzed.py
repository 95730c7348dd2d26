"""Inputs on which the fuzzer in fuzz/ once crashed a parser, or stalled it."""

import json
from pathlib import Path

import numpy as np
import pytest

from ielm_fast import IelmError, kernel, read
from ielm_fast.datasets import gum, links, names, relations
from ielm_fast.io.readers.wikitext import wikitext_text
from ielm_fast.kb.schema import Predicate, Schema
from ielm_fast.model import folder

DIGITS, NESTED = "9" * 5000, "[" * 5000
EDL = f"r\tM\tAda\tD:0-{DIGITS}\tNIL1\tPER\tNAM\t0.5\n"
RUN = {"format": 1, "signature": {}, "root": "r", "shard_characters": 9, "next_unit": 1}


@pytest.mark.parametrize(
    ("name", "content", "command", "message"),
    [
        ("a.xml", '<?xml version="1.0" encoding="x"?><mediawiki/>', "extract a.xml", "encoding"),
        ("a.xml", '<?xml version="1.0" encoding="gbk"?><a/>', "kb build a.xml --out kb", "XML"),
        ("a.html", "<sup>[1]" * 5000, "extract a.html", "nested over"),
        ("a", EDL, "score edl --gold a --predictions a", "line 1"),
        ("a", EDL, "tac validate edl a", "offsets must be"),
        ("a", "C\t" * 11 + DIGITS, "score slots-2013 --gold a --predictions a", "line 1"),
        ("a.json", '{"A": "\\ud800"}', "kb facts a.json --schema a.json", "surrogate"),
        ("a.toml", f"[{'a.' * 2000}a]", "kb facts a.toml --schema a.toml", "dots"),
        ("ielm-run.json", NESTED, "corpus export . -o a.csv", "damaged"),
        (
            "ielm-run.json",
            json.dumps(RUN | {"units": [{"number": "0", "files": {}, "stale": False}]}),
            "corpus export . -o a.csv",
            "damaged",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_commands_name_the_fault(ielm, name, content, command, message):
    Path(name).write_text(content)
    assert message in ielm(*command.split(), status=1).stderr


@pytest.mark.parametrize(
    "piece", ["<ref>", "[[a|", "[[File:a|", "\n{|}}", "[//a ", "<a ", "= ", "("]
)
def test_wikitext_that_is_never_closed(piece):
    assert wikitext_text("Ada.\n==" + piece * 50_000).startswith("Ada.")


def test_wikitext_with_templates_nested_without_end():
    with pytest.raises(IelmError, match="over 100 templates"):
        wikitext_text("{{a|" * 100_000)


def test_wikitext_with_many_tags_that_need_no_end():
    assert wikitext_text("a<br><ref name=b/>" * 2000).count("a") == 2000


def test_a_wet_record_longer_than_it_says_is_set_aside(tmp_path, capfd):
    record = "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 3\r\n\r\n{}\r\n\r\n"
    (tmp_path / "a.wet").write_bytes((record.format("Ada owns") + record.format("Bob")).encode())
    broken = []
    assert [d.text for d in read(tmp_path / "a.wet", set_aside=broken.append)] == ["Bob"]
    assert [one.line for one in broken] == [1]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("test.conllu", gum.gum),
        ("es_ancora-ud-test.conllu", names.ancora),
        ("test.iob2", names.uner),
        ("wned_wiki.jsonl", lambda data, _: links.wned(data)),
        ("train_sentences.jsonl", relations.knowledgenet),
        ("test_revised.json", relations.redocred),
        ("val_wiki.json", relations.fewrel),
    ],
)
def test_data_sets_in_another_form(tmp_path, name, reader):
    (tmp_path / name).write_text("7\n")
    with pytest.raises(IelmError, match=f"{name} is not in the data set's published form"):
        list(reader(tmp_path, "test"))


def test_a_models_card_that_is_nested_too_deeply(tmp_path):
    for name in (folder.CONFIG, folder.LEXICON, folder.WEIGHTS, folder.GRAPH):
        (tmp_path / name).write_text(NESTED)
    with pytest.raises(IelmError, match="damaged"):
        folder.Card.read(tmp_path)


def test_a_schema_with_a_control_character_is_saved_whole(tmp_path):
    schema = Schema({"A\x7f": Predicate(phrases=["owns"])})
    schema.save(tmp_path / "a.toml")
    assert Schema.load(tmp_path / "a.toml") == schema


def test_a_tensor_broadcast_to_endless_heads():
    endless = np.lib.stride_tricks.as_strided(np.ones(1, np.float32), (1, 2**31, 2, 2), (0,) * 4)
    with pytest.raises(ValueError, match="limit of 4096 heads"):
        kernel.merge(endless, [[(0, 2, 0)]])
