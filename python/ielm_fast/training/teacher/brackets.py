"""What brackets say by convention: a person's dates, and abbreviations."""

import re
from collections.abc import Iterator
from itertools import groupby

from ielm_fast.model.labels import Label
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.phrases import Argument, tidy
from ielm_fast.training.teacher.tree import Word

_MONTHS = """january february march april may june july august september october november
    december""".split()
_YEARS = re.compile(r"(\d{3,4})[-–](\d{3,4})")
_SHORTEST_LIFE = 35  # fewer years are as likely to be a reign or a term of office
_DASHES = ("—", "-")


def bracket_frames(sentence: list[Word]) -> Iterator[tuple[range, list[Frame]]]:
    """The words of each such pair of brackets, and what they say."""
    for opening in sentence[1:]:
        if opening.form != "(":
            continue
        end = next((w.i for w in sentence[opening.i :] if w.form == ")"), opening.i)
        inside, before = sentence[opening.i + 1 : end], sentence[opening.i - 1]
        frames = list(_life(before, inside) if before.entity == "PERSON" else ())
        if frames := frames or list(_abbreviation(before, inside)):
            yield range(opening.i, end), frames


def _life(last: Word, inside: list[Word]) -> Iterator[Frame]:
    first = last
    while first.inside_entity and first.i:
        first = last.sentence[first.i - 1]
    person = Argument(last, tuple(range(first.i, last.i + 1)))
    dates = [
        words
        for dated, run in groupby(inside, _in_date)
        if dated and (words := tidy((word.i for word in run), last.sentence))
        if re.fullmatch(r"\d{3,4}", last.sentence[words[-1]].form)
    ]
    dashed = len(dates) == 2 and any(
        word.form in _DASHES for word in last.sentence[dates[0][-1] : dates[1][0]]
    )
    if dashed and len(dates[0]) == len(dates[1]) == 1:
        born, died = (int(last.sentence[words[0]].form) for words in dates)
        dashed = died - born >= _SHORTEST_LIFE
    for number, words in enumerate(dates):
        year, start = last.sentence[words[-1]], last.sentence[words[0]]
        date, on = Argument(year, words), "on" if len(words) > 2 else "in"
        if (cue := start.neighbour(-1)) in ("born", "b.", "died", "d.") or dashed:
            dead = cue in ("died", "d.") or (dashed and number == 1)
            implied = f"died {on} _" if dead else f"was born {on} _"
            yield Frame(year, "life", person, (), date, _place_after(year), implied)
    for word in inside:
        years = _YEARS.fullmatch(word.form)
        if (
            years
            and word.neighbour(-1) in "(;,"
            and int(years[2]) - int(years[1]) >= _SHORTEST_LIFE
        ):
            yield Frame(word, "life", person, (), Argument(word, (word.i,)), (), "lived _")


def _in_date(word: Word) -> bool:
    return word.form in _MONTHS or word.form == "," or word.form.isdecimal()


def _place_after(year: Word) -> tuple[Argument, ...]:
    if year.neighbour(1) != "in":
        return ()
    ends = (w.i for w in year.sentence[year.i :] if w.form in (")", ";", *_DASHES))
    words = tidy(range(year.i + 1, next(ends)), year.sentence)
    return (Argument(year.sentence[year.i + 1], words, Label.PLACE),)


def _abbreviation(last: Word, inside: list[Word]) -> Iterator[Frame]:
    """Schwartz and Hearst's test: the letters come in order, and the first starts a word."""
    inside = [word for word in inside if word.form not in ('"', "the")]
    if len(inside) != 1 or sum(map(str.isupper, inside[0].text)) < 2:
        return
    short, sentence = inside[0], last.sentence
    letters = re.findall(r"[^\W_]", short.form)
    pattern = re.compile(".*".join(letters))
    capitals = sum(map(str.isupper, short.text))
    nearest = last.i - (capitals > 2)
    for first in range(nearest, max(last.i - 2 * len(letters), -1), -1):
        words = sentence[first : last.i + 1]
        if words[0].pos in ("DET", "ADP", "CCONJ") or (
            words[0].inside_entity and words[0].neighbour(-1) != "the"
        ):
            continue
        if pattern.match(" ".join(word.form for word in words)):
            full = Argument(last, tuple(word.i for word in words))
            object_ = Argument(short, (short.i,))
            yield Frame(short, "abbreviation", full, (), object_, (), "is abbreviated _")
            return
