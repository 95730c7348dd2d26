"""The page on which a graph is explored: one file, which works offline."""

from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import IO

from ielm_fast import cards

# They share one scope, and each uses only those before it.
_SCRIPTS = ("graph", "search", "elements", "cards", "choosing", "layout", "drawing", "page")
_D3 = "gravis/_internal/plotting/third_party/d3"


def write(tables: Mapping[str, Iterable[str]], file: IO[bytes]) -> None:
    """Each table's rows are JSON arrays, with the columns that `graph.js` reads."""
    before, after = _asset("page.html").split("$data")
    file.write(Template(before).substitute(style=cards.style() + _asset("page.css")).encode())
    for name, rows in tables.items():
        file.write(f'<script id="{name}-rows" type="application/json">['.encode())
        for number, row in enumerate(rows):
            file.write(b",\n" * bool(number) + row.replace("<", "\\u003c").encode())
        file.write(b"]</script>\n")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    file.write(Template(after).substitute(d3=_d3(), script=script).encode())


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _d3() -> str:
    """D3 and its licence. The package that ships them is never imported."""
    licence, script = (
        Path(str(distribution("gravis").locate_file(f"{_D3}/{name}"))).read_text("utf-8")
        for name in ("ORIGINAL_LICENSE", "d3.v7.min.def.js")
    )
    return f"/* D3\n{licence}*/\n{script}"
