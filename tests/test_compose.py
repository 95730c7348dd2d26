"""From labels to triples, with no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast.kernel import WORD
from ielm_fast.model.labels import DEPS, IMPLIED, POS, Cell, Tag
from ielm_fast.training.examples import Example

CODES = "-SROTPXA"


def labelled(text, rows, tags=None, **fields):
    """`rows` has a letter a word for each anchor: lower case goes on a segment, & splits."""
    words = text.split()
    table, cells = np.zeros(len(words), WORD), []
    for name, values in (fields | {"tag": tags or {}}).items():
        table[name][list(values)] = list(values.values())
    for anchor, row in sorted(rows.items()):
        table["role"][anchor] = 2 if words[anchor] == "and" else 1
        cells.append([])
        for code in row:
            if code == "&":
                cells[-1].append(cells[-1][-1] & Cell.LABEL | Cell.SPLITS)
            else:
                cells[-1].append(CODES.index(code.upper()) | Cell.STARTS * code.isupper())
    return Example(words, table, np.array(cells, np.uint8))


def parsed(parse, rows, **fields):
    """`parse` has word/POS/dependency/head for each word."""
    words, tags, deps, heads = zip(*(item.split("/") for item in parse.split()), strict=True)
    fields["pos"] = dict(enumerate(map(POS.index, tags)))
    fields["dep"] = dict(enumerate(map(DEPS.index, deps)))
    fields["head"] = {index: int(head) - index for index, head in enumerate(heads)}
    return labelled(" ".join(words), rows, **fields)


def shown(example, **options):
    return [str(triple) for triple in example.triples(**options)]


def test_lists_multiply():
    rows = {1: "O-O----", 3: "S&sRO&o", 5: "----O-O"}
    assert shown(labelled("A and B saw X and Y", rows)) == [
        "(A; saw; X)", "(A; saw; Y)", "(B; saw; X)", "(B; saw; Y)",
    ]  # fmt: skip


def test_conjuncts_share_the_rest_of_their_phrase():
    example = labelled("We sell red and blue hats", {1: "SRO&oo", 3: "--O-O-"})
    assert shown(example) == ["(We; sell; red hats)", "(We; sell; blue hats)"]


def test_binary_triples_take_in_the_object():
    tags = {3: Tag.PREPOSITION, 5: Tag.PREPOSITION}
    example = labelled("Ada sent letters to Bob in May", {1: "SROXxTt"}, tags)
    assert shown(example) == ["(Ada; sent; letters; to Bob; in May)"]
    assert shown(example, binary=True) == [
        "(Ada; sent; letters)", "(Ada; sent letters to; Bob)", "(Ada; sent letters in; May)",
    ]  # fmt: skip


def test_paired_lists_go_one_to_one():
    rows = {1: "O-O----", 3: "S&sRO&o", 5: "----O-O"}
    paired = labelled("A and B saw X and Y", rows, paired={1: 1, 5: 1})
    assert shown(paired) == ["(A; saw; X)", "(B; saw; Y)"]
    alone = labelled("A and B saw X and Y", rows, paired={1: 1})
    assert shown(alone) == ["(A and B; saw; X)", "(A and B; saw; Y)"]


def test_both_goes_when_its_list_is_split():
    rows = {1: "SROo&o", 4: "---O-O"}
    example = labelled("We sell both hats and caps", rows, dep={2: DEPS.index("preconj")})
    assert shown(example) == ["(We; sell; hats)", "(We; sell; caps)"]


def test_a_binary_denial_keeps_all_that_limits_it():
    tags = {4: Tag.PHRASE_TAIL, 6: Tag.PREPOSITION}
    example = labelled("Ada never sold boats from Oslo in May", {2: "SRrOooTt"}, tags)
    assert shown(example, binary=True) == ["(Ada; never sold boats from Oslo in; May) [negated]"]


def test_binary_triples_keep_what_is_essential():
    example = labelled("Ada thought Bob a fool", {1: "SROXx"}, essential={3: 1})
    assert shown(example, binary=True) == ["(Ada; thought Bob; a fool)"]
    tags = {4: Tag.PHRASE_TAIL}
    example = labelled("Ada is the best in Oslo", {1: "SROooo"}, tags, essential={4: 1})
    assert shown(example, binary=True) == ["(Ada; is; the best in Oslo)"]


def test_a_binary_subject_loses_only_its_asides():
    example = labelled("Boats that leak need tar", {3: "SssRO"}, {1: Tag.CLAUSE_TAIL})
    assert shown(example, binary=True) == ["(Boats that leak; need; tar)"]
    example = labelled("Boats , which leak need tar", {4: "SsssRO"}, {2: Tag.CLAUSE_TAIL})
    assert shown(example, binary=True) == ["(Boats; need; tar)"]


@pytest.mark.parametrize(("joiner", "count"), [(", and", 301), ("and", 301), ("or", 1)])
def test_a_long_list_is_split_though_the_model_saw_only_its_start(joiner, count):
    text = f"We sell {' , '.join(f'item{n}' for n in range(300))} {joiner} hats"
    row = "SROoooo".ljust(len(text.split()), "-")
    found = labelled(text, {1: row}).triples()
    assert len(found) == count
    assert found[0].object.startswith("item0") and found[-1].object.endswith("hats")


def test_a_dropped_not_comes_back():
    example = labelled("Ada does not own boats", {3: "SR-RO"})
    assert shown(example) == ["(Ada; does not own; boats) [negated]"]


def test_a_question_mark_makes_a_question():
    assert shown(labelled('Ada owns boats ? "', {1: "SRO--"})) == ["(Ada; owns; boats) [question]"]


@pytest.mark.parametrize(
    ("row", "object_"), [("SROoo--", "boats ( two )"), ("SROo---", "boats"), ("SR--Ooo", "two")]
)
def test_brackets_are_balanced(row, object_):
    assert labelled("Ada owns boats ( two ) .", {1: row}).triples()[0].object == object_


def test_a_triple_that_adds_nothing_is_dropped():
    example = labelled("Ada has seen red boats", {1: "SRr-O", 2: "SRrOo"})
    assert shown(example) == ["(Ada; has seen; red boats)"]


@pytest.mark.parametrize(
    ("parse", "rows", "expected"),
    [
        pytest.param(
            "Ada/PROPN/nsubj/1 says/VERB/ROOT/1 Bob/PROPN/nsubj/3 owns/VERB/ccomp/1 it/PRON/dobj/3",
            {3: "S-SRO"}, ["(Bob; owns; it)"], id="two subjects",
        ),
        pytest.param(
            "Ada/PROPN/nsubj/1 ran/VERB/ROOT/1 and/CCONJ/cc/1 won/VERB/conj/1 it/PRON/dobj/3",
            {1: "SR---", 3: "---RO"}, ["(Ada; won; it)"], id="no subject",
        ),
        pytest.param(
            "Ada/PROPN/nsubj/1 sent/VERB/ROOT/1 it/PRON/dobj/1 to/ADP/prep/1 Bob/PROPN/pobj/3",
            {1: "SROX-"}, ["(Ada; sent; it; to Bob)"], id="a cut phrase",
        ),
        pytest.param(
            "Ada/PROPN/nsubj/1 sent/VERB/ROOT/1 it/PRON/dobj/1 to/ADP/prep/1",
            {1: "SROX"}, ["(Ada; sent; it)"], id="a dangling preposition",
        ),
        pytest.param(
            "plans/NOUN/ROOT/0 she/PRON/nsubj/2 spoke/VERB/relcl/0 of/ADP/prep/2",
            {2: "OSR-"}, ["(she; spoke of; plans)"], id="a stranded preposition",
        ),
        pytest.param(
            "Ask/VERB/ROOT/0 what/DET/det/2 films/NOUN/dobj/4 he/PRON/nsubj/4 made/VERB/ccomp/0",
            {4: "-OoSR"}, [], id="an open question",
        ),
        pytest.param(
            "no/DET/det/1 file/NOUN/ROOT/1 sent/VERB/acl/1 to/ADP/prep/2 us/PRON/pobj/3",
            {2: "SsRrO"}, [], id="nothing to speak of",
        ),
        pytest.param(
            "maps/NOUN/ROOT/0 it/PRON/nsubj/2 shows/VERB/relcl/0 as/ADP/prep/2 text/NOUN/pobj/3",
            {2: "-SRXx"}, [], id="a lost antecedent",
        ),
        pytest.param(
            "Ada/PROPN/nsubj/2 hereby/ADV/advmod/2 sells/VERB/ROOT/2 it/PRON/dobj/2",
            {2: "SsRO"}, ["(Ada; hereby sells; it)"], id="an adverb in the subject",
        ),
        pytest.param(
            "It/PRON/nsubj/1 rose/VERB/ROOT/1 twofold/ADV/advmod/1 in/ADP/prep/1 mice/NOUN/pobj/3",
            {1: "SRORO"}, ["(It; rose; twofold; in mice)"], id="a misplaced preposition",
        ),
        pytest.param(
            "any/DET/det/1 file/NOUN/ROOT/1 sent/VERB/acl/1 to/ADP/prep/2 us/PRON/pobj/3",
            {2: "SsRrO"}, ["(any file; sent to; us) [conditional]"], id="whichever there is",
        ),
        pytest.param(
            "if/SCONJ/mark/2 Ada/PROPN/nsubj/2 owns/VERB/advcl/2 it/PRON/dobj/2",
            {2: "-SRO"}, ["(Ada; owns; it) [conditional]"], id="a missed condition",
        ),
    ],
)  # fmt: skip
def test_the_parse_mends_the_labels(parse, rows, expected):
    assert shown(parsed(parse, rows)) == expected


@pytest.mark.parametrize(("subject", "expected"), [("She", ["(She; breaking; it)"]), ("It", [])])
def test_a_participle_needs_a_subject_that_can_act(subject, expected):
    parse = f"{subject}/PRON/nsubj/1 fell/VERB/ROOT/1 breaking/VERB/advcl/1 it/PRON/dobj/2"
    assert shown(parsed(parse, {2: "S-RO"}, implied={2: IMPLIED.index("was _")})) == expected


@pytest.mark.parametrize(("fit", "count"), [(-1, 2), (-5, 1)])
def test_a_doubtful_list_stays_whole(fit, count):
    parse = "We/PRON/nsubj/1 sell/VERB/ROOT/1 hats/NOUN/dobj/1 and/CCONJ/cc/2 caps/NOUN/conj/2"
    rows = {1: "SRO&o", 3: "--O-O"}
    assert len(shown(parsed(parse, rows, salience={3: 3}, fit={3: fit}))) == count


@pytest.mark.parametrize(("fit", "count"), [(-1, 1), (-5, 0)])
def test_a_nearly_chosen_verb_needs_a_sure_row(fit, count):
    parse = "We/PRON/nsubj/1 sell/VERB/ROOT/1 hats/NOUN/dobj/1"
    assert len(shown(parsed(parse, {1: "SRO"}, salience={1: -1}, fit={1: fit}))) == count


@given(st.integers(0, 2**32), st.integers(1, 14), st.booleans())
def test_any_labels_give_whole_triples(seed, size, binary):
    random = np.random.default_rng(seed)
    text = list(random.choice(["a", "b", "and", "not", ",", "(", ")", '"', "'", "?"], size))
    words = np.zeros(size, WORD)
    for name, count in (("role", 3), ("implied", len(IMPLIED)), ("tag", len(Tag))):
        words[name] = random.integers(0, count, size)
    for name, count in (("pos", len(POS)), ("dep", len(DEPS)), ("phrase", 3), ("negated", 2)):
        words[name] = random.integers(0, count, size)
    words["head"] = random.integers(-1, size + 1, size) - np.arange(size)
    rows = random.integers(0, 64, (np.count_nonzero(words["role"]), size)).astype(np.uint8)
    for triple in Example(text, words, rows).triples(binary):
        assert triple.subject and triple.relation and triple.object
        assert triple.object == " ".join(triple.sentence[a:b] for a, b in triple.object_spans)
        assert not (binary and triple.qualifiers)
