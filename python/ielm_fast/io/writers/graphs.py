"""Writes the view `keyed` as a graph. What is no plain assertion never looks like one."""

from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr

import numpy as np
from duckdb import DuckDBPyConnection

from ielm_fast.errors import InputError
from ielm_fast.io import sql
from ielm_fast.runtime.files import put_in_place, replacing

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_STATUS = (
    "CASE WHEN _negated THEN 'negated' WHEN _modality <> 'asserted' THEN _modality "
    "WHEN attribution IS NOT NULL THEN 'reported' ELSE 'asserted' END"
)
_NODES = (
    "SELECT md5(key) AS id, min(label) AS label FROM (SELECT "
    "_subject_key AS key, _subject_label AS label "
    "FROM keyed UNION ALL SELECT _object_key, _object_label FROM keyed) GROUP BY key"
)
_RELATIONS = "SELECT DISTINCT _relation FROM keyed"
# Columns that the ends and the relation of an edge already stand for.
_NOT_PROPERTIES = frozenset(
    """subject object relation predicate subject_spans relation_spans object_spans sentence_start
    qualifiers subject_resolved object_resolved""".split()
)
_KINDS = {"BOOLEAN": "boolean", "BIGINT": "long", "DOUBLE": "double"}


def _properties(database: DuckDBPyConnection) -> list[tuple[str, str, str]]:
    """An edge's properties: the name, the kind and the value of each."""
    found = [
        ("relation", "string", "_relation"),
        ("status", "string", _STATUS),
        ("qualifiers", "string", "nullif(to_json(_qualifiers)::VARCHAR, '[]')"),
    ]
    for column, kind in sql.columns(database, "results").items():
        if column not in _NOT_PROPERTIES:
            value = (
                f"to_json({sql.name(column)})::VARCHAR" if kind.endswith("[]") else sql.name(column)
            )
            name = f"kept_{column}" if column in ("status", "label") else column
            found.append((name, _KINDS.get(kind, "string"), value))
    return found


def _write_lines(database: DuckDBPyConnection, query: str, file: IO[bytes]) -> None:
    """The strings of an Arrow column lie end to end, so they are written in one piece."""
    for batch in database.sql(query).to_arrow_reader(8192):
        if batch.num_rows:
            _, offsets, text = batch.column(0).buffers()
            file.write(memoryview(text)[: np.frombuffer(offsets, np.int32)[batch.num_rows]])


def ntriples(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    """Every row is a reified statement. Only a plain assertion is also stated as a triple."""

    def text(value: str) -> str:
        return f"to_json({value})::VARCHAR"  # N-Triples takes JSON's escapes

    database.execute("CREATE SEQUENCE statements")
    relation = "'<urn:ielm:relation:' || url_encode(_relation) || '>'"
    ends = [f"'<urn:ielm:node:' || md5(_{slot}_key) || '>'" for slot in ("subject", "object")]
    lines = [f"CASE WHEN {_STATUS} = 'asserted' THEN _s || ' ' || _p || ' ' || _o || e' .\\n' END"]
    lines.append(f"_it || e' <{_RDF}type> <{_RDF}Statement> .\\n'")
    for part, value in (("subject", "_s"), ("predicate", "_p"), ("object", "_o")):
        lines.append(f"_it || ' <{_RDF}{part}> ' || {value} || e' .\\n'")
    for name, kind, value in _properties(database):
        term = text(value) if kind == "string" else f"'\"' || {value} || '\"^^<{_XSD}{kind}>'"
        verb = f"' <urn:ielm:' || url_encode({sql.literal(name)}) || '> '"
        lines.append(f"_it || {verb} || {term} || e' .\\n'")
    rows = (
        f"SELECT *, '_:s' || nextval('statements') AS _it, {ends[0]} AS _s, {relation} AS _p, "
        f"{ends[1]} AS _o FROM keyed"
    )
    labels = {
        f"'<urn:ielm:node:' || id || '> <{_LABEL}> ' || {text('label')}": f"({_NODES})",
        f"{relation} || ' <{_LABEL}> ' || {text('_relation')}": f"({_RELATIONS})",
    }
    with replacing(target) as file:
        _write_lines(database, f"SELECT concat({', '.join(lines)}) FROM ({rows})", file)
        for line, table in labels.items():
            _write_lines(database, f"SELECT {line} || e' .\\n' FROM {table}", file)


def _xml(value: str) -> str:
    """XML has no way to write most control characters, so they become spaces."""
    forbidden = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
    value = f"regexp_replace({value}::VARCHAR, '{forbidden}', ' ', 'g')"
    for character, entity in (("&", "amp"), ("<", "lt"), (">", "gt"), ('"', "quot"), ("\r", "#13")):
        value = f"replace({value}, '{character}', '&{entity};')"
    return value


def graphml(database: DuckDBPyConnection, _: Path, target: Path) -> None:
    caveats = (
        "concat_ws(', ', CASE WHEN _negated THEN 'negated' END, nullif(_modality, 'asserted'), "
        "'according to ' || attribution)"
    )
    label = f"concat(_relation, ' [' || nullif({caveats}, '') || ']')"
    properties = [("label", "string", label), *_properties(database)]
    keys = [
        f'<key id="d{number}" for="edge" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'
        for number, (name, kind, _) in enumerate(properties)
    ]
    data = [
        f"'<data key=\"d{number}\">' || {_xml(f'({value})')} || '</data>'"
        for number, (_, _, value) in enumerate(properties)
    ]
    node = (
        f"'<node id=\"' || id || '\"><data key=\"n\">' || {_xml('label')} || e'</data></node>\\n'"
    )
    edge = "'<edge source=\"', md5(_subject_key), '\" target=\"', md5(_object_key), '\">'"
    with replacing(target) as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            '<key id="n" for="node" attr.name="label" attr.type="string"/>\n'
            f'{"".join(keys)}<graph edgedefault="directed">\n'.encode()
        )
        _write_lines(database, f"SELECT {node} FROM ({_NODES})", file)
        _write_lines(
            database, f"SELECT concat({edge}, {', '.join(data)}, e'</edge>\\n') FROM keyed", file
        )
        file.write(b"</graph>\n</graphml>\n")


def neo4j(database: DuckDBPyConnection, scratch: Path, target: Path) -> None:
    """A folder for `neo4j-admin database import`. A relationship's type is its status."""
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file, and the neo4j format is a folder of two")
    cells = [
        'md5(_subject_key) AS ":START_ID"',
        'md5(_object_key) AS ":END_ID"',
        f'upper({_STATUS}) AS ":TYPE"',
    ]
    for name, kind, value in _properties(database):
        value = f"regexp_replace({value}, '[\\r\\n]+', ' ', 'g')" if kind == "string" else value
        cells.append(f"{value} AS {sql.name(f'{name}:{kind}')}")
    name = "regexp_replace(label, '[\\r\\n]+', ' ', 'g')"
    columns = f"""id AS "id:ID", {name} AS name, 'Entity' AS ":LABEL" """
    queries = {
        "nodes.csv": f"SELECT {columns} FROM ({_NODES})",
        "relationships.csv": f"SELECT {', '.join(cells)} FROM keyed",
    }
    written = [
        sql.copy(database, query, "FORMAT csv, HEADER", scratch / file)
        for file, query in queries.items()
    ]
    target.mkdir(exist_ok=True)
    for path in written:
        put_in_place(path, target / path.name)
