import re
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers.models import WordPiece

from ielm_fast._core import SENTENCE_BLOCK as BLOCK
from ielm_fast._core import windows
from ielm_fast.reference import words as reference
from ielm_fast.text.sentences import split_lines, split_sentences
from ielm_fast.text.words import canonical, word_spans

odd_text = st.text(
    st.sampled_from("aB1 .,!?\"'’\n\r\t-(é\u0301😀这。\ud800\x00\u2029"), max_size=60
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Holt left in May. She stayed.", ["Mr. Holt left in May.", "She stayed."]),
        ("He met Ms. Holt. Ms. Holt left.", ["He met Ms. Holt.", "Ms. Holt left."]),
        ("Rivers of Spain\r\n\r\nThe Ebro is long.", ["Rivers of Spain", "The Ebro is long."]),
        (
            "Rivers of Spain\nThe Ebro is the longest one.",
            ["Rivers of Spain", "The Ebro is the longest one."],
        ),
        (
            "The prize went to\nMarie Curie in that year.",
            ["The prize went to\nMarie Curie in that year."],
        ),
        (
            "We left (it was raining.) Gen. (ret.) Holt stayed.",
            ["We left (it was raining.)", "Gen. (ret.) Holt stayed."],
        ),
        ("Bring:\n- a rope\n2. a lamp", ["Bring:", "a rope", "a lamp"]),
        ("\ufeff  \n", []),
        ("> Ada never said\n> Bob won.\nI agree.", ["Ada never said\n> Bob won.", "I agree."]),
        ("> > Bob won\n> No\n>\n> He lost.", ["Bob won", "No", "He lost."]),
        ("The dose was\n>5 mg.", ["The dose was\n>5 mg."]),
        ("Ada doubts that\n\n\fBob won.", ["Ada doubts that\n\n\fBob won."]),
        ("The toll rose to\n12. Help came.", ["The toll rose to\n12.", "Help came."]),
        ("1. a rope, and\n2. a lamp", ["a rope, and", "a lamp"]),
        (
            "Holt et al. [4] saw it. It fell.[2] We left.",
            ["Holt et al. [4] saw it.", "It fell.[2]", "We left."],
        ),
        (
            "It fell.[citation needed] We left.² So.",
            ["It fell.[citation needed]", "We left.²", "So."],
        ),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end in split_sentences(text)] == expected


@given(odd_text)
def test_no_letter_is_lost(text):
    for split in (split_sentences, split_lines):
        spans = split(text)
        assert all(a[1] <= b[0] for a, b in pairwise(spans))
        kept = "".join(text[start:end] for start, end in spans)
        assert [c for c in kept if c in "Bé这"] == [c for c in text if c in "Bé这"]


def test_text_without_breaks_is_cut_into_blocks():
    text = "word " * BLOCK
    spans = split_sentences(text)
    assert max(end - start for start, end in spans) <= BLOCK
    assert sum(text[start:end].count("word") for start, end in spans) == BLOCK


def words(text):
    return "|".join(text[start:end] for start, end in word_spans(text, False))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. O'Neil can't pay $1,200.50 for the U.S.-made co-op's well.",
            "Dr.|O'Neil|ca|n't|pay|$|1,200.50|for|the|U.S.|-|made|co-op|'s|well|.",
        ),
        (
            "from -7 to +.25 (<=3) or −€2, 3-4, x - 1",
            "from|-7|to|+.25|(|<=3|)|or|−€|2|,|3-4|,|x|-|1",
        ),
        ("AA+ or B-, C++ and 10^-9; pre- war", "AA+|or|B-|,|C++|and|10^-9|;|pre|-|war"),
        ("isnt, wasn´t, CANT and wont to hunt", "is|nt|,|was|n´t|,|CA|NT|and|wont|to|hunt"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


_PARTS = [
    *"aNtsAOv1_ .,-+#<=>^$€'’´ʼ`(:/\\&–é\u0301\xad😀\ufe0f这\ud800\n\ufeff",
    "n't",
    "didnt",
    "wont to",
]


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from([*_PARTS, "-LRB-", "etc"]), max_size=14).map("".join), st.booleans()
)
def test_the_native_words_are_the_references(text, pretokenized):
    assert word_spans(text, pretokenized) == reference.word_spans(text, pretokenized)


@given(st.lists(st.text("abinrst1-.éΣß’", min_size=1, max_size=14), max_size=8))
def test_subwords_are_those_of_wordpiece(extractor, given_words):
    lexicon = extractor.engine.lexicon
    given_words = ["x" + word for word in given_words]
    for word, entry in zip(given_words, lexicon.look_up(given_words), strict=True):
        parts = re.findall(r"[^\W_]+|\S", canonical(word))
        pieces = [piece.id for part in parts for piece in wordpiece(lexicon).tokenize(part)]
        pieces[3:-1] = []
        assert entry["pieces"][: entry["count"]].tolist() == pieces


@cache
def wordpiece(lexicon):
    return WordPiece({piece: n for n, piece in enumerate(lexicon.pieces)}, unk_token="[UNK]")


@given(st.lists(st.integers(0, 6), min_size=1, max_size=80), st.integers(6, 30))
def test_windows_cover_every_word_within_the_budget(sizes, budget):
    found = windows(sizes, budget)
    assert (found[0][0], found[-1][1]) == (0, len(sizes))
    assert all(sum(sizes[first:last]) <= budget for first, last in found)
    assert all(a[0] < b[0] <= a[1] < b[1] for a, b in pairwise(found))
