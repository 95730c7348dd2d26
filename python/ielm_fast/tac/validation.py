"""Checks a run file against its task's rules."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ielm_fast.entities.values import padded_date
from ielm_fast.io.readers.reader import read
from ielm_fast.io.textfiles import spaced_rows, tabbed_rows
from ielm_fast.runtime.files import text_lines
from ielm_fast.tac.filling import slots_of
from ielm_fast.tac.mentions import KINDS
from ielm_fast.tac.queries import Query
from ielm_fast.tac.slots import DATE_VALUED, SINGLE_VALUED
from ielm_fast.tac.strings import column, normalised, plain, readable

Problem = tuple[int | None, str]
"""A line's number, or None for something that the run lacks, and what is wrong."""

_OFFSETS = re.compile(r"(\d{1,18})-(\d{1,18})(?:,\d+-\d+)?")
_DATE = re.compile(r"-?[0-9X]{4}(?:-[0-9X]{2}){0,2}")
_MOST_ANSWERS = 5  # for one mention


def cited_texts(path: Path, sources: Sequence[str]) -> dict[str, str]:
    """The documents that a run names, by their ids as it writes them."""
    cited: set[str] = set()
    for words in map(str.split, text_lines(path)):
        cited.update((word.rpartition(":")[0] or word for word in words), words[3:4])
    return {
        column(d.id): d.text
        for d in read(*sources, set_aside=lambda _: None)
        if column(d.id) in cited
    }


def check_links(path: Path, queries: Sequence[Query]) -> Iterator[Problem]:
    waiting = dict.fromkeys(query.id for query in queries)
    for number, columns in spaced_rows(path, 3):
        if len(columns) != 2:
            yield number, "expected two columns: a query, and a node or NIL"
        if waiting.pop(columns[0], 0) is not None:
            yield number, f"{columns[0]} is no query, or was answered before"
    yield from ((None, f"{id_} has no answer") for id_ in waiting)


def check_slots(
    path: Path, year: int, queries: Sequence[Query], texts: Mapping[str, str] | None
) -> Iterator[Problem]:
    """`texts` has the documents that the run names, if their strings are to be checked."""
    asked = dict.fromkeys((query.id, slot) for query in queries for slot in slots_of(year, query))
    seen: dict[tuple[str, str], list[str]] = {}
    done, previous, run_id = set(), ("", ""), None
    for number, columns in spaced_rows(path, 6) if year == 2009 else tabbed_rows(path):
        nil, full = columns[3:4] == ["NIL"], 6 if year == 2009 else 9
        if len(columns) != (4 if nil else full):
            yield number, f"expected {full} columns, or four that end in NIL"
            continue
        slot, value = (columns[0], columns[1]), "" if nil else columns[5 if year == 2009 else 4]
        earlier, run_id = seen.setdefault(slot, []), run_id or columns[2]
        faults = {
            f"{slot[1]} is not asked of {slot[0]}": slot not in asked,
            f"the run id is not {run_id}": columns[2] != run_id,
            "a query's lines, and a slot's, must stand together": (slot[0] in done)
            or (earlier and slot != previous),
            "a slot with NIL has no other line": earlier and (nil or "" in earlier),
            f"{slot[1]} takes one value": earlier and slot[1] in SINGLE_VALUED[year],
            "the value is repeated": value and value in earlier,
            "the document is not in the collection": not nil
            and texts is not None
            and columns[3] not in texts,
        }
        yield from ((number, fault) for fault, found in faults.items() if found)
        if year == 2013 and not nil:
            text = texts.get(columns[3]) if texts else None
            yield from ((number, fault) for fault in _filler(slot[1], value, columns[5], text))
            if not all(map(_OFFSETS.fullmatch, columns[6:8])):
                yield number, "offsets must be start-end, or two of those with a comma"
            yield from ((number, fault) for fault in _confidence(columns[8]))
        earlier.append(value)
        if previous[0] != slot[0]:
            done.add(previous[0])
        previous = slot
    yield from (
        (None, f"{query} has no line for {slot}")
        for query, slot in asked
        if (query, slot) not in seen
    )


def check_edl(path: Path, texts: Mapping[str, str] | None) -> Iterator[Problem]:
    places: dict[str, str] = {}
    answers: Counter[str] = Counter()
    run_id = None
    for number, columns in tabbed_rows(path):
        if len(columns) != 8:
            yield number, "expected eight columns with tabs between them"
            continue
        run, mention, string, place, entity, kind, form, confidence = columns
        document, _, offsets = place.rpartition(":")
        answers[place] += 1
        run_id = run_id or run
        faults = {
            f"the run id is not {run_id}": run != run_id,
            f"the id {mention} is also another mention's": places.setdefault(mention, place)
            != place,
            f"a mention has at most {_MOST_ANSWERS} answers": answers[place] > _MOST_ANSWERS,
            "the entity must be a node, or NIL and a number": not re.fullmatch(
                r"NIL\d+|(?!NIL)\S+", entity
            ),
            f"the type must be one of {', '.join(KINDS)}": kind not in KINDS,
            "the mention type must be NAM or NOM": form not in ("NAM", "NOM"),
            "the document is not in the collection": not document
            or (texts is not None and document not in texts),
        }
        found = [fault for fault, present in faults.items() if present]
        found += _mention(string, offsets, texts.get(document) if texts else None)
        yield from ((number, fault) for fault in (*found, *_confidence(confidence)))


def _mention(string: str, offsets: str, text: str | None) -> Iterator[str]:
    if not (found := _OFFSETS.fullmatch(offsets)) or int(found[1]) > int(found[2]):
        yield "offsets must be start-end, with the end inclusive"
    elif text is not None:
        there = plain(text[int(found[1]) : int(found[2]) + 1])
        if string not in (there, readable(there)):
            yield f"the offsets hold {there[:60]!r}, not {string!r}"


def _filler(slot: str, value: str, offsets: str, text: str | None) -> Iterator[str]:
    """A date need only agree with its text, which may be "May 4" or "Tuesday"."""
    dated = slot in DATE_VALUED
    yield from _mention(value, offsets, None if dated else text)
    if dated and not _DATE.fullmatch(value):
        yield f"a date must be normalised, as in 1961-05-04 or 1961-05-XX, not {value[:60]!r}"
    elif dated and text is not None and (found := _OFFSETS.fullmatch(offsets)):
        there = plain(text[int(found[1]) : int(found[2]) + 1])
        digits = zip(normalised(slot, there) or "", padded_date(value), strict=False)
        if not there or any(one != other and "X" not in (one, other) for one, other in digits):
            yield f"the offsets hold {there[:60]!r}, not {value!r}"


def _confidence(text: str) -> Iterator[str]:
    if not re.fullmatch(r"\d*\.\d+", text) or not 0 < float(text) <= 1:
        yield "a confidence must be above 0 and at most 1, with a decimal point"
