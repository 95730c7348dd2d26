"""Writes a report and a study as Markdown. Names and sentences stay text in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ielm_fast.errors import printable
from ielm_fast.evaluation.published import TIMED_ON
from ielm_fast.scoring.mistakes import KINDS

Result = Mapping[str, Any]

_NONE = "–"
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#!]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)|@")


def signature(fields: Mapping[str, Any]) -> str:
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def tables(report: Mapping[str, Any]) -> str:
    results = report["results"]
    data_sets = distinct(results, "data_set")
    parts = [
        "# IELM benchmark",
        f"ielm-fast {report['version']}, {report['split']} split. Scores are percentages. A model "
        "is scored at its own threshold, and a file at its best one. A model's best F1 and AUC "
        "are over all its triples, down to threshold 0. Intervals hold 95% of "
        f"{report['resamples']:,} bootstrap resamples, and p is two-sided, paired, and not "
        "corrected for the number of tests.",
        "## F1",
        "The paper's figures are in brackets.",
        _overview(results, data_sets, "f1", _percent),
    ]
    for name in data_sets:
        tests = [test for test in report["tests"] if test["data_set"] == name]
        own = [result for result in results if result["data_set"] == name]
        parts += [f"## {name}", _quality(own, tests)]
    if timed := [result for result in results if "sentences_per_second" in result]:
        parts += [
            "## Sentences a second",
            f"Without loading, on {report['hardware']}. In brackets is the paper's own rate on "
            f"{TIMED_ON}, on its own hardware.",
            _overview(timed, data_sets, "sentences_per_second", _rate),
        ]
    if report["failures"]:
        rows = [[*failure.values()] for failure in report["failures"]]
        parts += ["## Not run", _table(["system", "data set", "cause"], rows)]
    rows = [[r["system"], r["data_set"], signature(r["signature"])] for r in results]
    return _page([*parts, "## Signatures", _table(["system", "data set", "signature"], rows)])


def errors(report: Mapping[str, Any]) -> str:
    results = [result for result in report["results"] if result["errors"]]
    shares = []
    for result in results:
        counts = [result["errors"][kind]["count"] for kind in KINDS]
        cells = [f"{count / sum(counts):.0%}" for count in counts]
        shares.append([result["system"], result["data_set"], f"{sum(counts):,}", *cells])
    parts = [
        "# Errors",
        'A rule gives each error its kind. "Not in the gold" has the true triples that the gold '
        "leaves out, and also those that are wrong in every slot; only reading tells them apart.",
        _table(["system", "data set", "errors", *KINDS], shares),
    ]
    for result in results:
        rows = [
            [kind, one["prediction"], one["gold"] or _NONE, one["sentence"]]
            for kind, own in result["errors"].items()
            for one in own["sample"]
        ]
        parts += [
            f"## {_text(result['system'])} on {result['data_set']}",
            _table(["kind", "prediction", "nearest gold", "sentence"], rows),
        ]
    return _page(parts)


def study(report: Mapping[str, Any]) -> str:
    parts = [
        "# Parameter study",
        f"{_text(report['model'])} on {report['data_set']} dev. Each row changes the settings in "
        "the way that it names, and p is for its gap from the unchanged settings.",
    ]
    for panel in distinct(report["points"], "panel"):
        rows = [
            [
                ", ".join(f"{name} {value}" for name, value in point["change"].items()),
                *(_percent(point[measure]) for measure in ("precision", "recall", "f1")),
                _interval(point["intervals"]["f1"]),
                _p(point["p"]),
                _percent(point.get("best_f1")),
            ]
            for point in report["points"]
            if point["panel"] == panel
        ]
        parts += [
            f"## {panel}",
            _filled(["change", "P", "R", "F1", "interval", "p", "best F1"], rows),
        ]
    return _page([*parts, _text(signature(report["signature"]))])


def _overview(results: Sequence[Result], data_sets: list[str], measure: str, shown: Any) -> str:
    cells, sizes = {}, {}
    for result in results:
        theirs = result["published"].get(measure)
        beside = "" if theirs is None else f" ({shown(theirs)})"
        cells[result["system"], result["data_set"]] = shown(result[measure]) + beside
        sizes[result["system"]] = result["parameters"]
    rows = [
        [
            name,
            f"{size / 1e6:,.0f}M" if size else _NONE,
            *(cells.get((name, d), _NONE) for d in data_sets),
        ]
        for name, size in sizes.items()
    ]
    return _table(["system", "parameters", *data_sets], rows)


def _quality(results: Sequence[Result], tests: Sequence[Result]) -> str:
    first = results[0]["system"]
    gaps = {
        test["system"]: (f"{100 * test['difference']:+.1f}", _p(test["p"]))
        for test in tests
        if test["against"] == first
    }
    header = ["system", "P", "R", "F1", "interval", "against the first", "p", "best F1", "AUC"]
    rows = [
        [
            result["system"],
            *(_percent(result[measure]) for measure in ("precision", "recall", "f1")),
            _interval(result["intervals"]["f1"]),
            *gaps.get(result["system"], (_NONE, _NONE)),
            *(_percent(result.get(measure)) for measure in ("best_f1", "auc")),
            *(_percent(result["published"].get(m)) for m in ("precision", "recall", "f1", "auc")),
        ]
        for result in results
    ]
    header += [f"paper's {measure}" for measure in ("P", "R", "F1", "AUC")]
    return _filled(header, rows)


def _filled(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table without its empty columns."""
    used = [n for n in range(len(header)) if any(row[n] != _NONE for row in rows)]
    return _table([header[n] for n in used], [[row[n] for n in used] for row in rows])


def _percent(value: float | None) -> str:
    return _NONE if value is None else f"{100 * value:.1f}"


def _rate(value: float) -> str:
    return f"{value:,.{int(value < 200)}f}"


def _interval(ends: Sequence[float]) -> str:
    return " to ".join(map(_percent, ends))


def _p(value: float) -> str:
    return f"{value:.3f}" if value > 0.001 else "≤ 0.001"


def distinct(rows: Iterable[Result], column: str) -> list[str]:
    """The column's values, in the order in which they first occur."""
    return list(dict.fromkeys(row[column] for row in rows))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _page(parts: Sequence[str]) -> str:
    return "\n\n".join(parts) + "\n"
