"""Filters and merges results, and leaves them in the view `results`."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from ielm_fast.errors import SettingsError
from ielm_fast.io import sql
from ielm_fast.io.export.merging import merge
from ielm_fast.io.formats import RECORD
from ielm_fast.records import CAPITAL_NAMES, POINTING

# A pronoun further inside a phrase ties it to its document too: "shares of their company".
_POINTING_INSIDE = (
    r"(?:^|[^\pL\pN-])(?:me|you|he|him|she|it|we|us|they|them|my|your|his|her|its|our|their"
    r"|yours|hers|ours|theirs|this|these|those|of mine|\pL+sel(?:f|ves)"
    r"|(?:about|after|at|before|by|during|for|from|in|into|of|on|to|under|with) that)"
    r"(?:$|[^\pL\pN-])"
)
_POINTING = f"(?i:{POINTING})|{_POINTING_INSIDE}"


@dataclass(frozen=True)
class Reduction:
    """The filters apply in this order, and merging comes last."""

    min_confidence: float = 0.0
    drop_negated: bool = False
    asserted_only: bool = False  # drops all that is negated, not asserted, or attributed
    min_relation_count: int = 0  # the paper's filter, which it sets to 10
    merge: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise SettingsError(
                f"the least confidence must be from 0 to 1, not {self.min_confidence}"
            )


@dataclass
class Removed:
    read: int
    by: dict[str, int] = field(default_factory=dict)  # rows that each step removed

    @property
    def written(self) -> int:
        return self.read - sum(self.by.values())


def reduce(
    database: DuckDBPyConnection, paths: Sequence[str], reduction: Reduction, scratch: Path
) -> Removed:
    database.execute(f"CREATE VIEW shards AS FROM {sql.parquet_files(paths)}")
    columns = sql.columns(database, "shards")
    removed = Removed(sql.count(database, "shards"))
    where = filters(database, "shards", reduction, removed)
    results = f"shards {where}"
    if reduction.merge:
        keys = {
            "_document": _document(columns),
            "_subject": _argument("subject", columns),
            "_object": _argument("object", columns),
            **claim_of(columns),
        }
        added = ", ".join(f"{value} AS {key}" for key, value in keys.items())
        results = merge(database, paths, where, added, _identity(keys), scratch)
        removed.by["merging"] = removed.written - sql.count(database, results)
    hidden = f"EXCLUDE {RECORD}" if RECORD in columns else ""
    database.execute(f"CREATE VIEW results AS SELECT * {hidden} FROM {results}")
    return removed


def claim_of(columns: Container[str]) -> dict[str, str]:
    """What a triple and a fact in a schema both say. Only asserted claims become such facts."""
    return {
        "_relation": "relation" if "relation" in columns else "predicate",
        "_negated": "coalesce(negated, false)" if "negated" in columns else "false",
        "_modality": "coalesce(modality, 'asserted')" if "modality" in columns else "'asserted'",
        "_qualifiers": "list_transform(qualifiers, lambda q: {'text': q.text, 'role': q.role})"
        if "qualifiers" in columns
        else "[]::STRUCT(text VARCHAR, role VARCHAR)[]",
        "_time": "time" if "time" in columns else "NULL::VARCHAR",
    }


def filters(database: DuckDBPyConnection, view: str, reduction: Reduction, removed: Removed) -> str:
    """The WHERE clause for the rows of `view` that stay. What each step takes goes to `removed`."""
    relation, negated, modality, *_ = claim_of(sql.columns(database, view)).values()
    steps = {
        "confidence": reduction.min_confidence
        and f"confidence >= {float(reduction.min_confidence)}",
        "negated": reduction.drop_negated and f"NOT {negated}",
        "not asserted": reduction.asserted_only
        and f"NOT {negated} AND {modality} = 'asserted' AND attribution IS NULL",
    }
    where = "WHERE true"
    for step, condition in steps.items():
        if condition:
            where += f" AND {condition}"
            removed.by[step] = removed.written - sql.count(database, f"{view} {where}")
    if reduction.min_relation_count > 1:
        database.execute(
            f"CREATE TABLE frequent AS SELECT lower({relation}) AS phrase FROM {view} {where} "
            f"GROUP BY ALL HAVING count(*) >= {int(reduction.min_relation_count)}"
        )
        where += f" AND lower({relation}) IN (FROM frequent)"
        removed.by["rare relation"] = removed.written - sql.count(database, f"{view} {where}")
    return where


def _document(columns: dict[str, str]) -> str:
    """A key that is equal within one document only."""
    return f"to_json([source, doc_id{f', {RECORD}' if RECORD in columns else ''}])::VARCHAR"


def _scope(text: str) -> str:
    """Empty for text that means the same everywhere, and otherwise its document."""
    return (
        f"CASE WHEN regexp_matches({text}, {sql.literal(_POINTING)}) AND {text} NOT IN "
        f"{CAPITAL_NAMES} THEN _document ELSE '' END"
    )


def _argument(slot: str, columns: dict[str, str]) -> str:
    """A key that is equal for the same thing."""
    text = f"coalesce({slot}_resolved, {slot})" if f"{slot}_resolved" in columns else slot
    # A capital at the start of a sentence makes no other thing.
    plain = (
        f"CASE WHEN {text} ^@ 'The ' OR {text} ^@ 'A ' OR {text} ^@ 'An ' THEN "
        f"lower({text}[1]) || {text}[2:] ELSE {text} END"
    )
    scope = _scope(text)
    key = f"coalesce(nullif({scope}, '') || lower({text}), ' ' || {plain})"
    return f"coalesce('=' || {slot}_id, {key})" if f"{slot}_id" in columns else key


def _identity(keys: Iterable[str]) -> str:
    """A digest that is equal for equal facts. It is far quicker to group by than their text."""
    after_preposition = "regexp_replace(q.text, '^\\S+ ', '')"
    pointing = f"lambda q: regexp_matches({after_preposition}, {sql.literal(_POINTING)})"
    parts = [
        *(key for key in keys if key != "_document"),
        "attribution",
        _scope("attribution"),
        f"CASE WHEN regexp_matches(_relation, {sql.literal(_POINTING_INSIDE)}) THEN _document END",
        f"CASE WHEN len(list_filter(_qualifiers, {pointing})) > 0 THEN _document END",
    ]
    return f"md5_number(to_json(row({', '.join(parts)}))::VARCHAR)"
