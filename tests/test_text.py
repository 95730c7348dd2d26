from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast.model.words import bare, spaced_words
from ielm_fast.text.sentences import BLOCK, split_lines, split_sentences
from ielm_fast.text.windows import windows

odd_text = st.text(
    st.sampled_from("aB1 .,!?\"'’\n\r\t-(é\u0301😀这。\ud800\x00\u2029"), max_size=60
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Holt left in May. She stayed.", ["Mr. Holt left in May.", "She stayed."]),
        ("Rivers of Spain\r\n\r\nThe Ebro is long.", ["Rivers of Spain", "The Ebro is long."]),
        (
            "Rivers of Spain\nThe Ebro is the longest one.",
            ["Rivers of Spain", "The Ebro is the longest one."],
        ),
        (
            "The prize went to\nMarie Curie in that year.",
            ["The prize went to\nMarie Curie in that year."],
        ),
        ("Bring:\n- a rope\n2. a lamp", ["Bring:", "a rope", "a lamp"]),
        ("\ufeff  \n", []),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end in split_sentences(text)] == expected


@given(odd_text)
def test_no_letter_is_lost(text):
    for split in (split_sentences, split_lines):
        spans = list(split(text))
        assert all(a[1] <= b[0] for a, b in pairwise(spans))
        kept = "".join(text[start:end] for start, end in spans)
        assert [c for c in kept if c in "Bé这"] == [c for c in text if c in "Bé这"]


def test_text_without_breaks_is_cut_into_blocks():
    text = "word " * BLOCK
    spans = list(split_sentences(text))
    assert max(end - start for start, end in spans) <= BLOCK
    assert sum(text[start:end].count("word") for start, end in spans) == BLOCK


def test_words():
    found = spaced_words("Dr. O'Neil can't pay $1,200.50 for the U.S.-made co-op's well.", False)
    assert (
        "|".join(map(bare, found))
        == "Dr.|O'Neil|ca|n't|pay|$|1,200.50|for|the|U.S.|-|made|co-op|'s|well|."
    )


@given(odd_text, st.booleans())
def test_words_add_up_to_their_sentence(text, pretokenized):
    assert "".join(spaced_words(text, pretokenized)) == text.rstrip()


@given(st.lists(st.integers(0, 6), min_size=1, max_size=80), st.integers(6, 30))
def test_windows_cover_every_word_within_the_budget(sizes, budget):
    found = windows(sizes, budget)
    assert (found[0][0], found[-1][1]) == (0, len(sizes))
    assert all(sum(sizes[first:last]) <= budget for first, last in found)
    assert all(a[0] < b[0] <= a[1] < b[1] for a, b in pairwise(found))
