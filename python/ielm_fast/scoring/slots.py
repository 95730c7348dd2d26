"""The official measure of TAC KBP 2013 slot filling (SFScore 1.4.1)."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import tabbed_rows
from ielm_fast.scoring.overlap import measures
from ielm_fast.tac.slots import SINGLE_VALUED

_CLASS = re.compile(r"\d{1,18}")
_OFFSETS = re.compile(r"[\d\s,*-]*|NIL")
_JUDGMENTS = ("C", "R", "I", "X", "W")  # best first


class Answer(NamedTuple):
    query: str
    slot: str
    document: str
    filler: str
    offsets: tuple[str, ...] = ()  # of the filler, the entity and the justification


class Judged(NamedTuple):
    answer: Answer
    judgment: str
    equivalence: int  # 0 for a class of its own


def read_key(path: Path) -> list[Judged]:
    key = []
    for number, columns in tabbed_rows(path):
        if columns[2:3] == ["NIL"]:
            continue
        if len(columns) != 12 or not _CLASS.fullmatch(columns[11]) or columns[10] not in _JUDGMENTS:
            raise InputError(
                f"{path}, line {number}: a key has 12 columns, ending in a judgment and a class"
            )
        query, _, slot = columns[1].replace(",", "/").partition(":")
        answer = Answer(query, slot, columns[2], columns[3].strip(), tuple(columns[4:7]))
        key.append(Judged(answer, columns[10], int(columns[11])))
    if not key:
        raise InputError(f"{path} has no assessed answer")
    return key


def score(key: Iterable[Judged], answers: Iterable[Answer], offsets: int = 3) -> dict[str, float]:
    """Every slot of the key counts, answered or not. So many `offsets` fields must match."""
    return measures(*count(key, answers, offsets))


def count(key: Iterable[Judged], answers: Iterable[Answer], offsets: int) -> tuple[int, ...]:
    """The arguments of `measures`."""
    judged: dict[Answer, tuple[str, int]] = {}
    merged: dict[tuple[str, str, int], int] = {}

    def lowest(answer: Answer, equivalence: int) -> int:
        while (*answer[:2], equivalence) in merged:
            equivalence = merged[*answer[:2], equivalence]
        return equivalence

    for number, (answer, judgment, equivalence) in enumerate(key):
        answer = answer._replace(offsets=answer.offsets[:offsets])
        own = equivalence or 10**9 + number
        if answer in judged:  # the best judgment stands, and the two classes become the lower
            before, other = judged[answer]
            low, high = sorted((lowest(answer, own), lowest(answer, other)))
            if {before, judgment} <= {"C", "R"} and low < high:
                merged[*answer[:2], high] = low
            judgment, own = min(
                (before, other), (judgment, own), key=lambda j: (_JUDGMENTS.index(j[0]), j[1])
            )
        judged[answer] = judgment, own
    right = {a: (j, lowest(a, c)) for a, (j, c) in judged.items() if j in ("C", "R")}
    classes = defaultdict(set)
    for answer, (judgment, equivalence) in right.items():
        classes[*answer[:2], judgment].add(equivalence)
    wanted = sum(
        1 if slot in SINGLE_VALUED[2013] else len(own) for (_, slot, _), own in classes.items()
    )
    given = [answer._replace(offsets=answer.offsets[:offsets]) for answer in answers]
    found = len({(*answer[:2], right[answer][1]) for answer in given if answer in right})
    return found, len(given), found, wanted


def read_run(path: Path) -> list[Answer]:
    """The answers that are not NIL."""
    answers: list[Answer] = []
    filled = set()
    for number, columns in tabbed_rows(path):
        if columns[3:4] == ["NIL"]:
            continue
        if (
            not 8 <= len(columns) <= 10
            or not all(columns[:5])
            or not all(map(_OFFSETS.fullmatch, columns[5:8]))
        ):
            raise InputError(
                f"{path}, line {number}: expected nine tabbed columns, with offsets in the sixth "
                "to the eighth, or four that end in NIL"
            )
        if columns[1] in SINGLE_VALUED[2013] and tuple(columns[:2]) in filled:
            raise InputError(f"{path}, line {number}: {columns[1]} takes one value")
        filled.add(tuple(columns[:2]))
        answers.append(
            Answer(columns[0], columns[1], columns[3], columns[4].strip(), tuple(columns[5:8]))
        )
    return answers
