"""Writes the views `nodes` and `edges`. What is no plain assertion never looks like one."""

from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import numpy as np
from duckdb import DuckDBPyConnection

from ielm_fast.errors import InputError
from ielm_fast.io import sql
from ielm_fast.runtime.files import put_in_place, replacing

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_ALIAS = "http://www.w3.org/2004/02/skos/core#altLabel"
_XSD = "http://www.w3.org/2001/XMLSchema#"
# The ends of an edge stand for these, or they say where in its sentence it is.
_NOT_PROPERTIES = frozenset(
    "id subject object object_date subject_spans relation_spans object_spans sentence_start".split()
)
_KINDS = {"BOOLEAN": "boolean", "BIGINT": "long", "DOUBLE": "double"}
_DATE_TYPES = {
    "date": r"-?\d{4}-\d\d-\d\d",
    "gYearMonth": r"-?\d{4}-\d\d",
    "gYear": r"-?\d{4}",
}


class _Property(NamedTuple):
    name: str
    kind: str
    value: str  # in SQL


def _properties(database: DuckDBPyConnection, view: str) -> list[_Property]:
    found = []
    for column, kind in sql.columns(database, view).items():
        value = sql.name(column)
        if kind.endswith("[]"):
            value = f"CASE WHEN len({value}) > 0 THEN to_json({value})::VARCHAR END"
        if column not in _NOT_PROPERTIES:
            found.append(_Property(column, _KINDS.get(kind, "string"), value))
    return found


def _write_lines(
    database: DuckDBPyConnection, parts: list[str], rows: str, file: IO[bytes]
) -> None:
    """Parts that are NULL are left out. An Arrow column's strings lie end to end, as one piece."""
    query = f"SELECT concat({', '.join(parts)}) FROM {rows}"
    for batch in database.sql(query).to_arrow_reader(8192):
        if batch.num_rows:
            _, offsets, text = batch.column(0).buffers()
            file.write(memoryview(text)[: np.frombuffer(offsets, np.int32)[batch.num_rows]])


def _literal(value: str, kind: str = "string") -> str:
    if kind == "string":
        return f"to_json({value})::VARCHAR"  # N-Triples takes JSON's escapes
    return f"'\"' || {value} || '\"^^<{_XSD}{kind}>'"


def _date(value: str) -> str:
    """A typed literal, or NULL for what XML Schema has no type for, such as a decade."""
    cases = (
        f"WHEN regexp_full_match({value}, '{form}') THEN {_literal(value, kind)}"
        for kind, form in _DATE_TYPES.items()
    )
    return f"CASE {' '.join(cases)} END"


def _statement(subject: str, predicate: str, object_: str) -> str:
    return f"{subject} || {sql.literal(f' <{predicate}> ')} || {object_} || e' .\\n'"


def _described(subject: str, properties: list[_Property]) -> list[str]:
    lines = []
    for name, kind, value in properties:
        term = _literal(value, kind)
        term = f"coalesce({_date(value)}, {term})" if name == "time" else term
        lines.append(_statement(subject, f"urn:ielm:{quote(name, safe='')}", term))
    return lines


def ntriples(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    """Every edge is a reified statement. Only a plain assertion is also stated as a triple."""
    relation = "'<urn:ielm:relation:' || url_encode(relation) || '>'"
    edges = f"""(
        SELECT *, '_:s' || row_number() OVER () AS _it, '<urn:ielm:node:' || subject || '>' AS _s,
            {relation} AS _p, '<urn:ielm:node:' || object || '>' AS _o FROM edges)"""
    plain = f"_s || ' ' || _p || ' ' || coalesce({_date('object_date')}, _o) || e' .\\n'"
    edge = [
        f"CASE WHEN status = 'asserted' THEN {plain} END",
        _statement("_it", f"{_RDF}type", f"'<{_RDF}Statement>'"),
        _statement("_it", f"{_RDF}subject", "_s"),
        _statement("_it", f"{_RDF}predicate", "_p"),
        _statement("_it", f"{_RDF}object", "_o"),
        *_described("_it", _properties(database, "edges")),
    ]
    it = "'<urn:ielm:node:' || id || '>'"
    value = f"CASE WHEN type = 'DATE' THEN {_date('label')} ELSE {_literal('value', 'double')} END"
    aliases = f"list_transform(aliases, lambda alias: {_statement(it, _ALIAS, _literal('alias'))})"
    standard = ("label", "type", "aliases", "value")
    node = [
        _statement(it, _LABEL, _literal("label")),
        _statement(it, f"{_RDF}type", "'<urn:ielm:type:' || url_encode(type) || '>'"),
        _statement(it, f"{_RDF}value", value),
        f"array_to_string({aliases}, '')",
        *_described(
            it, [own for own in _properties(database, "nodes") if own.name not in standard]
        ),
    ]
    label = _statement(relation, _LABEL, _literal("relation"))
    with replacing(target) as file:
        _write_lines(database, node, "nodes", file)
        _write_lines(database, edge, edges, file)
        _write_lines(database, [label], "(SELECT DISTINCT relation FROM edges ORDER BY ALL)", file)


def _xml(value: str) -> str:
    """XML has no way to write most control characters, so they become spaces."""
    forbidden = r"\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}"
    escaped = f"regexp_replace({value}, '[{forbidden}]', ' ', 'g')"
    for character, entity in (("&", "amp"), ("<", "lt"), (">", "gt"), ("\r", "#13")):
        escaped = f"replace({escaped}, '{character}', '&{entity};')"
    return (
        f"CASE WHEN regexp_matches({value}, '[&<>\\r{forbidden}]') THEN {escaped} ELSE {value} END"
    )


def graphml(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    # Gephi merges the edges between two nodes unless their labels differ.
    caveats = (
        "concat_ws(', ', CASE WHEN negated THEN 'negated' END, nullif(modality, 'asserted'), "
        "'according to ' || attribution)"
    )
    label = _Property("label", "string", f"concat(relation, ' [' || nullif({caveats}, '') || ']')")
    properties = {
        "node": _properties(database, "nodes"),
        "edge": [label, *_properties(database, "edges")],
    }
    keys, data = "", {}
    for element, own in properties.items():
        data[element] = [
            f"'<data key=\"{element[0]}{number}\">' || "
            f"{_xml(f'({value})') if kind == 'string' else value} || '</data>'"
            for number, (_, kind, value) in enumerate(own)
        ]
        for number, (name, kind, _value) in enumerate(own):
            keys += f'<key id="{element[0]}{number}" for="{element}" attr.name={quoteattr(name)} '
            keys += f'attr.type="{kind}"/>\n'
    node = ["'<node id=\"', id, '\">'", *data["node"], "e'</node>\\n'"]
    ends = "'<edge source=\"', subject, '\" target=\"', object, '\">'"
    with replacing(target) as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            f'{keys}<graph edgedefault="directed">\n'.encode()
        )
        _write_lines(database, node, "nodes", file)
        _write_lines(database, [ends, *data["edge"], "e'</edge>\\n'"], "edges", file)
        file.write(b"</graph>\n</graphml>\n")


def _cells(properties: list[_Property]) -> str:
    """neo4j-admin takes no line break inside a field by default."""
    cells = []
    for name, kind, value in properties:
        if kind.startswith("string"):
            value = f"replace(replace({value}, e'\\r', ' '), e'\\n', ' ')"
        cells.append(f"{value} AS {sql.name(f'{name}:{kind}')}")
    return ", ".join(cells)


def neo4j(database: DuckDBPyConnection, scratch: Path, target: Path) -> None:
    """A folder for `neo4j-admin database import`."""
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file, and the neo4j format is a folder of two")
    words = r"trim(regexp_replace(relation, '[^\pL\pN]+', '_', 'g'), '_')"
    # No relation's own words have two underscores in a row.
    type = f"upper(concat(nullif(status, 'asserted') || '__', coalesce(nullif({words}, ''), 'is')))"
    aliases = "array_to_string(list_transform(aliases, lambda a: replace(a, ';', ',')), ';')"
    node = [
        _Property("name", "string", "label"),
        _Property("aliases", "string[]", f"nullif({aliases}, '')"),
        *(own for own in _properties(database, "nodes") if own.name not in ("label", "aliases")),
    ]
    queries = {
        "nodes.csv": f"""SELECT id AS "id:ID", 'Entity;' || type AS ":LABEL", {_cells(node)}
            FROM nodes""",
        "relationships.csv": f"""SELECT subject AS ":START_ID", object AS ":END_ID",
            {type} AS ":TYPE", {_cells(_properties(database, "edges"))} FROM edges""",
    }
    written = [
        sql.copy(database, query, "FORMAT csv, HEADER", scratch / file)
        for file, query in queries.items()
    ]
    target.mkdir(exist_ok=True)
    for path in written:
        put_in_place(path, target / path.name)
