from bisect import bisect_right

import pytest

from tiny_documents import PICTURE, at, column, pdf

LEFT = "The board of the company has|never said, in any of its|reports, that the mill by the"
RIGHT = "river was sold to Korva, nor|that any buyer was found for|the land on the other bank."
SENTENCE = f"{LEFT} {RIGHT}".replace("|", " ")


def paragraphs(load, *pages):
    (document,), broken = load("a.pdf", pdf(*pages))
    assert not broken
    return document.text.split("\n\n")


ROWS = zip(LEFT.split("|"), RIGHT.split("|"), strict=True)
ACROSS = "".join(
    at(72, 150 + 12 * n, a) + at(260, 150 + 12 * n, b) for n, (a, b) in enumerate(ROWS)
)


@pytest.mark.parametrize(
    "body",
    [
        column(72, 150, LEFT) + column(260, 150, RIGHT),
        column(260, 150, RIGHT) + column(72, 150, LEFT),
        ACROSS,
        "q 0 1 -1 0 700 0 cm " + column(72, 150, LEFT) + column(260, 150, RIGHT) + "Q",
    ],
    ids=["by column", "backwards", "by row", "turned"],
)
def test_columns_are_read_in_order_however_they_are_drawn(load, body):
    heading = at(150, 120, "A report on the mill", 16)
    watermark = "q .7 .7 -.7 .7 500 0 cm " + at(100, 400, "DRAFT", 40) + "Q\n"
    found = paragraphs(load, heading + watermark + body)
    assert sorted(found) == ["A report on the mill", SENTENCE]


def test_a_sentence_goes_on_over_heads_notes_and_pages(load):
    def page(number, body):
        return at(72, 40, "Annual report") + body + at(72, 760, f"Korva Ltd, page {number}")

    note = at(72, 720, "The deed is kept in Oslo.", 8)
    pages = [page(1, column(72, 660, LEFT) + note), page(2, column(72, 100, RIGHT))]
    content = pdf(*pages, "", page(4, at(72, 100, "Ada rows.")), title="The mill")
    (document,), _ = load("a.pdf", content)
    assert document.text.split("\n\n") == ["The deed is kept in Oslo.", SENTENCE, "Ada rows."]
    words = ("deed", "board", "river", "Ada")
    assert [bisect_right(document.pages, document.text.index(w)) for w in words] == [1, 1, 2, 4]
    assert document.title == "The mill"


def test_a_line_of_code_in_smaller_type_stays_in_its_sentence(load):
    lines = [
        "When it starts, the tool tries to load",
        "/usr/share/tool.ini, /etc/tool.ini, and",
        "~/.tool.ini, but no other file.",
    ]
    body = "".join(at(72, 150 + 13 * n, line, 9 if n == 1 else 10) for n, line in enumerate(lines))
    assert paragraphs(load, body) == [" ".join(lines)]


@pytest.mark.parametrize(
    ("heading", "size", "title"),
    [("The mill", 18, "The mill"), ("The mill", 11, None), ("1. Scope", 18, None)],
)
def test_large_type_at_the_start_is_the_title(load, heading, size, title):
    (document,), _ = load("a.pdf", pdf(at(72, 100, heading, size) + column(72, 150, LEFT)))
    assert document.title == title


def test_like_sentences_at_the_top_of_pages_are_no_running_heads(load):
    texts = [f"Korva opened depot {n} in Oslo." for n in (1, 2, 3)]
    found = paragraphs(load, *(at(72, 72, text) + at(72, 400, "Ada rows.") for text in texts))
    assert found[::2] == texts


def test_hyphens_superscripts_and_lists(load):
    text = "The well-known council had com-|missioned it, and a well-|known firm commissioned it."
    raised = at(72, 200, "It held 10") + at(132, 196, "6", 7) + at(142, 200, "cells.")
    noted = at(178, 196, "2", 7) + column(72, 240, "- Ada owns boats|- Bo sells carts")
    assert paragraphs(load, column(72, 100, text) + raised + noted) == [
        "The well-known council had commissioned it, and a well-known firm commissioned it.",
        "It held 10^6 cells.",
        "Ada owns boats",
        "Bo sells carts",
    ]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(PICTURE), "it has no text: it may be a scan"),
        (pdf(PICTURE + at(72, 760, "Scanned with an app")), "it has no text: it may be a scan"),
        (pdf(at(72, 72, "A."), trailer=LOCK), "it is locked"),
        (
            pdf("x", stream="/Filter[/FlateDecode/FlateDecode]"),
            "a stream in it is compressed twice",
        ),
        (b"%PDF-1.4", "it is not a whole PDF"),
    ],
    ids=["scan", "stamped", "locked", "packed", "cut"],
)
def test_a_pdf_that_gives_nothing_is_named(load, content, cause):
    documents, (message,) = load("a.pdf", content)
    assert not documents
    assert message.startswith(f"a.pdf: {cause}")


def test_scanned_pages_are_named_and_the_others_are_read(load):
    photograph = PICTURE.replace("F0>", "40>")
    (document,), broken = load("a.pdf", pdf(at(72, 72, "Ada rows."), PICTURE, photograph))
    assert document.text == "Ada rows."
    assert broken == ["a.pdf: no text on page 2: a scan needs OCR first"]
