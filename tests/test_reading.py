"""A slot's text is its spans as a person reads them, and values and denials survive."""

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast import Document


def shown(triples):
    return " | ".join(map(str, triples))


@pytest.mark.parametrize(
    "value",
    ["-12 volts", "−0.4%", "-€9 billion", ".07", "<2 ml", "≥ 18 years", "~300 km", "2^10", "AA-"],
)
def test_a_value_keeps_its_sign(extractor, value):
    assert f"; {value})" in shown(extractor(f"The final result was {value}."))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a large ware-\r\nhouse", "a large warehouse"),
        ("a well-\nknown bakery", "a well-known bakery"),
        ("the Anglo-\n  Dutch firm", "the Anglo-Dutch firm"),
        ("a phos-\nphorylated dye", "a phosphorylated dye"),
        ("a ware\xadhouse", "a warehouse"),
        ("Lind &amp; Holt", "Lind & Holt"),
        ("the caf&eacute;", "the café"),
        ("the caf&#xE9;", "the café"),
        ("the old[12] mill[13][14]", "the old mill"),
        ("the old mill [2, 5-7]", "the old mill"),
        ("the old mill[citation needed]", "the old mill"),
        ("the old mill (Holt et al., 2009)", "the old mill"),
        ("the old mill²", "the old mill"),
        ("the \x1b[1;32mold\x1b[0m mill", "the old mill"),
        ("40 km²", "40 km²"),
        ("the buffer x[3]", "the buffer x[3]"),
    ],
)
def test_a_slot_is_read_as_a_person_would(extractor, written, read):
    text = f"Mara bought {written}."
    triple = next(t for t in extractor(text) if t.subject == "Mara")
    assert (triple.object, triple.sentence) == (read, text)
    assert triple.object_spans[0][0] == text.index(written)


def test_spans_leave_a_footnote_mark_out(extractor):
    (triple,) = extractor("Mara bought the old[12] mill.")
    assert triple.object_spans == [(12, 19), (24, 28)]


@pytest.mark.parametrize("denial", ["doesnt", "doesn´t", "doesn`t", "doesnʼt", "DOESNT", "wont"])
def test_a_misspelt_denial_denies(extractor, denial):
    (triple,) = extractor(f"Mara {denial} own the mill.")
    assert triple.negated


@pytest.mark.parametrize("wrap", ["\n> ", "\r\n>", "\n\f", "\n\n\f"])
def test_a_wrapped_line_keeps_its_stance(extractor, wrap):
    lead = "> " * (">" in wrap)
    found = extractor(f"{lead}It is false that{wrap}Mara sold{wrap}the mill.")
    (triple,) = [t for t in found if t.subject == "Mara"]
    assert (triple.object, triple.negated) == ("the mill", True)


def test_no_triple_spans_a_hole(extractor):
    assert not extractor("Mara spent \ufffc thousand crowns.")
    found = extractor("The tower is \ufffc tall, and Mara owns the mill.")
    assert shown(found) == "(Mara; owns; the mill)"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sertraline downregulates serotonergic autoreceptors.", "english"),
        ("Jan van der Berg founded De Bijenkorf.", "english"),
        ("Kim Min-su (김민수) plays violin.", "english"),
        ("Paris est la capitale de la France.", "other latin"),
        ("Kissa istuu matolla ja nukkuu.", "other latin"),
        ("He has 2 tin pails, 3 tin pails, 4 tin pails, 5 tin pails and 6 tin pails.", "english"),
        ("Mara Lind dies at 80", "english"),
        ("Η εταιρεία αγόρασε τον μύλο.", "other script"),
        ("会社は工場を買った。", "other script"),
    ],
)
def test_languages(extractor, text, language):
    assert extractor.engine.lexicon.language(text) == language


def test_a_triple_names_its_page(extractor):
    found = extractor(Document("Ada owns boats. Bob owns carts.", "d", pages=(0, 16)))
    assert [triple.page for triple in found] == [1, 2]


def test_a_missing_value_is_an_empty_text(extractor):
    column = pandas.Series(["Ada owns boats.", None], dtype="string")
    found = extractor.pipe([*column, None, float("nan"), Document(None, "d")])
    assert list(map(len, found)) == [1, 0, 0, 0, 0]


_PARTS = [*"[]()&;#-\n\r> .,²†\xad\ufffc\ud800$%", "Ada owns ", "boats", "3", "amp", " et al. 2001"]


@given(st.lists(st.sampled_from(_PARTS), max_size=30).map("".join))
def test_any_markup_leaves_spans_in_order(extractor, text):
    for triple in extractor(text):
        edges = [edge for span in triple.object_spans for edge in span]
        assert edges == sorted(edges)
        assert triple.sentence_start <= edges[0] < edges[-1] <= len(text)
