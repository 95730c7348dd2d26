"""Which names are the same, and what a date is."""

from itertools import permutations

import pytest

from ielm_fast._core import NameDirectory
from ielm_fast.entities.names import group, key_of, parse, same, spellings
from ielm_fast.entities.values import amount, iso_date, padded_date


def shortens(short, full, kind):
    directory = NameDirectory()
    directory.add(full, kind, 7)
    return directory.find(short, kind) == [7]


def test_keys_are_those_that_stored_files_hold():
    names = ["The  Hague", "Zoë O’Hara", "AT&T", "王明"]
    assert list(map(key_of, names)) == ["hague", "zoe o'hara", "at&t", "王明"]


@pytest.mark.parametrize(
    ("kind", "one", "other", "expected"),
    [
        ("PER", "Dr. Ilse Varnek", "Ilse M. Varnek", True),
        ("PER", "Varnek, Ilse", "Prime Minister Ilse Varnek, Ph.D.", True),
        ("PER", "I. M. Varnek", "Ilse Marie Varnek", True),
        ("PER", "Jean-Luc Orlo", "Jean Luc Orlo", True),
        ("PER", "Queen Sonja II", "Sonja II", True),
        ("PER", "I. Varnek", "Ilse Varnek", False),
        ("PER", "Ilse A. Varnek", "Ilse B. Varnek", False),
        ("PER", "Jon W. Holt", "Jon H. W. Holt", False),
        ("PER", "Jon Holt, Jr.", "Jon Holt", False),
        ("PER", "Mr. Kim Holt", "Ms. Kim Holt", False),
        ("PER", "Varnek", "Varnek", False),
        ("ORG", "Brantel, Inc.", "BRANTEL", True),
        ("ORG", "Holt & Sons Ltd", "The Holt and Sons Limited", True),
        ("ORG", "Korvex S.A.", "Korvex", True),
        ("ORG", "Korvex AG", "Korvex & Co.", False),
        ("ORG", "Korvex Labs", "Korvex", False),
        ("LOC", "St. Olav", "Saint Olav", True),
        ("LOC", "U.S.", "US", True),
        ("MISC", "C++", "C#", False),
    ],
)
def test_across_documents(kind, one, other, expected):
    one, other = parse(one, kind), parse(other, kind)
    assert same(one, other) == same(other, one) == expected


@pytest.mark.parametrize(
    ("kind", "short", "full", "expected"),
    [
        ("PER", "Ms. Varnek's", "Ilse Varnek", True),
        ("PER", "Ilse", "Ilse Varnek", True),
        ("PER", "I. Varnek", "Ilse Marie Varnek", True),
        ("PER", "Ruiz Soler", "Ana Ruiz Soler", True),
        ("PER", "Holt", "Jon Holt Jr.", True),
        ("PER", "Mr. Varnek", "Ms. Ilse Varnek", False),
        ("PER", "Jon Varnek", "Ilse Varnek", False),
        ("ORG", "Korvex", "Korvex Industries Ltd", True),
        ("ORG", "N.P.C.", "Nordic Paint Company", True),
        ("ORG", "DOT", "Department of Tides", True),
        ("ORG", "Bank", "Bank of Oslo", False),
        ("LOC", "York", "New York", False),
    ],
)
def test_within_a_document(kind, short, full, expected):
    assert shortens(short, full, kind) == expected


def test_a_name_that_fits_two_people_joins_neither_in_any_order():
    texts = ["Jon A. Holt", "Jon Arne Holt", "Jon B. Holt", "Jon Holt", "Mr. Jon Holt"]
    names = [parse(text, "PER") for text in texts]
    for order in permutations(names):
        fullest = group(order)
        assert [names.index(fullest[name]) for name in names] == [1, 1, 2, 4, 4]


def test_a_directory_gives_everyone_that_a_name_fits():
    directory = NameDirectory()
    known = [("Ilse Varnek", "PER"), ("Jon Varnek", "PER"), ("Nordic Paint Co.", "ORG")]
    for number, (name, kind) in enumerate(known):
        directory.add(name, kind, number)
    assert directory.find("Varnek", "PER") == [0, 1]
    assert directory.find("Ilse", "PER") == directory.find("Ilse M. Varnek", "PER") == [0]
    assert directory.find("NPC", "ORG") == [2]
    assert directory.find("Varnek", "LOC") == []


@pytest.mark.parametrize("kind", ["PER", "ORG"])
@pytest.mark.parametrize("name", ["", " ", ",", "Mr.", "Jr.", "& Co", "'s", "-", "the "])
def test_any_text_is_a_name(name, kind):
    assert shortens(name, name, kind)
    assert group([parse(name, kind)])
    assert spellings(name)[0] == name


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("1961-05-04", "4 May 1961|May 4th, 1961|Thursday, the fourth of May 1961|1961/5/4"),
        ("1961-05-04", "4.5.1961|04-May-1961|1961-05-04T10:30:00Z|4 May 1961 at 9:15 p.m."),
        ("1961-12-25", "25/12/1961|12/25/1961|Dec. 25, 1961"),
        ("1961-09", "September 1961|Sept. 1961|1961-09|9/1961|in September of 1961"),
        ("1961", "1961|the year 1961|1961 AD"),
        ("0079", "AD 79|79 C.E."),
        ("-0043-03-15", "15 March 44 BC|15 March 44 B.C.E."),
        ("XXXX-02-29", "February 29|29 Feb"),
        ("196X", "the 1960s|1960's"),
        ("18XX", "the 19th century|nineteenth-century|the 1800s"),
        (None, "Tuesday|last year|1961–64|1961-64|4/5/1961|31 April 1961|before 1961|May|12|"),
    ],
)
def test_dates(expected, texts):
    assert {text: iso_date(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), expected
    )


def test_tac_pads_a_date():
    dates = ["1961", "1961-05", "XXXX-05-04", "196X"]
    assert list(map(padded_date, dates)) == ["1961-XX-XX", "1961-05-XX", "XXXX-05-04", "196X-XX-XX"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$4.1 million", (4_100_000, "$")),
        ("-£3bn", (-3e9, "£")),
        ("EUR 1,250.50", (1250.5, "EUR")),
        ("about 12 km2", (12, "km2")),
        ("3m", (3, "m")),
        (".85", (0.85, "")),
        ("7 per cent", (7, "%")),
        ("two hundred and twenty-one ships", (221, "ships")),
        ("a million", (1e6, "")),
        ("40-metre", (40, "metre")),
        *((text, None) for text in ["over 5 mg", "3 to 4 days", "3–4", "dozens", "two thirds"]),
        *((text, None) for text in ["1,5 kg", "4th", "5 or more", "nineteen sixty", ""]),
    ],
)
def test_an_amount_keeps_its_unit_and_a_bound_or_a_range_is_none(text, expected):
    assert amount(text) == expected
