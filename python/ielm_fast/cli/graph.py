"""`ielm graph show`, `path` and `search`."""

import json
import os
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ielm_fast.cli.console import say
from ielm_fast.errors import SettingsError, printable
from ielm_fast.io.formats import FORMATS

if TYPE_CHECKING:
    from ielm_fast.graph.answers import Citation, Edge
    from ielm_fast.graph.rows import Linking
    from ielm_fast.knowledge_graph import Graph


def add_commands(commands: Any) -> None:
    graph = commands.add_parser(
        "graph",
        help="ask the graph of a corpus run",
        description="Writes text on a terminal, and JSONL in a pipe.",
    )
    steps = graph.add_subparsers(required=True, metavar="STEP")

    def step(name: str, help: str, run: Callable[[Namespace], int]) -> Any:
        parser = steps.add_parser(name, help=help)
        parser.add_argument("folder", metavar="RUN", help="the folder of ielm corpus run")
        parser.add_argument("--format", choices=["text", "jsonl"])
        add_kb(parser)
        parser.add_argument("--partial", action="store_true", help="ask an unfinished run")
        parser.set_defaults(run=run)
        return parser

    show = step("show", "one entity with its facts", _show)
    show.add_argument("name", metavar="NAME", help="or a node's id")
    show.add_argument("--limit", type=int, default=100, metavar="N", help="edges (default: 100)")

    path = step("path", "the shortest chains of facts between two entities", _path)
    path.add_argument("start", metavar="NAME")
    path.add_argument("end", metavar="NAME")
    path.add_argument("--hops", type=int, default=6, metavar="N", help="at most (default: 6)")
    path.add_argument("--limit", type=int, default=3, metavar="N", help="chains (default: 3)")
    path.add_argument(
        "--hedged", action="store_true", help="also follow denied, hedged and reported claims"
    )

    search = step("search", "the passages for a question", _search)
    search.add_argument("question", metavar="QUESTION")
    search.add_argument("--documents", type=int, default=10, metavar="N", help="(default: 10)")


def add_kb(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--kb", type=os.path.abspath, metavar="DIR",
        help="let this knowledge base decide which of a graph's names are one entity",
    )  # fmt: skip


def linking_of(kb: str | None, format: str) -> "Linking | None":
    if kb is None:
        return None
    if not FORMATS[format].graph:
        raise SettingsError(f"--kb decides a graph's nodes, and {format} is no graph format")
    from ielm_fast.kb.graph_links import linking

    return linking(kb)


def _open(options: Namespace) -> "Graph":
    from ielm_fast.knowledge_graph import Graph

    return Graph.from_run(options.folder, kb=options.kb, partial=options.partial)


def _write(options: Namespace, rows: Iterable[dict[str, Any]], text: Iterable[str]) -> None:
    if (options.format or ("text" if sys.stdout.isatty() else "jsonl")) == "text":
        lines = map(printable, text)
    else:
        lines = (json.dumps(row, ensure_ascii=False) for row in rows)  # type: ignore[assignment]
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


def _plain(text: str) -> str:
    return " ".join(text.split())


def _quoted(text: str) -> list[str]:
    return textwrap.wrap(_plain(text), 96, initial_indent="    ", subsequent_indent="    ")


def _cite(citation: "Citation") -> list[str]:
    return _quoted(f'"{citation.sentence}" [{citation.place}]')


def _cited(edges: Sequence["Edge"]) -> Iterator[str]:
    """The edges of one sentence share its quotation."""
    for edge, following in zip(edges, [*edges[1:], None], strict=False):
        yield f"  {edge}"
        if not following or (following.place, following.sentence) != (edge.place, edge.sentence):
            yield from _cite(edge)


def _show(options: Namespace) -> int:
    found = _open(options).show(options.name, options.limit)
    node = found.node
    text = [f"{node}: {node.mentions:,} mention(s) in {node.documents:,} document(s)"]
    text += [f"also called {'; '.join(node.aliases)}"] * bool(node.aliases)
    text += [f"in the knowledge base: {node.kb_id}"] * bool(node.kb_id)
    text += [*_cited(found.edges), *(line for own in found.citations for line in _cite(own))]
    _write(options, [asdict(found)], text)
    if found.edge_count > len(found.edges):
        say(f"showed {len(found.edges):,} of {found.edge_count:,} edges; --limit gives more")
    return 0


def _path(options: Namespace) -> int:
    chains = _open(options).path(
        options.start, options.end, hops=options.hops, limit=options.limit, hedged=options.hedged
    )
    text = (line for n, chain in enumerate(chains, 1) for line in (f"chain {n}", *_cited(chain)))
    _write(options, ({"edges": list(map(asdict, chain))} for chain in chains), text)
    if not chains:
        kind = "edges" if options.hedged else "plain facts"
        say(f"no chain of {options.hops} {kind} or fewer joins them")
    return 0


def _search(options: Namespace) -> int:
    passages = _open(options).search(options.question, options.documents)
    text = []
    for found in passages:
        text.append(
            f"{found.score:.2f}  {found.place}" + f"  (through {found.via})" * bool(found.via)
        )
        # A heading has no full stop to part it from what follows.
        parted = (
            own + ("\n" if own[-1:].isalnum() else " ") for own in map(_plain, found.sentences)
        )
        text += [line for paragraph in "".join(parted).splitlines() for line in _quoted(paragraph)]
    _write(options, map(asdict, passages), text)
    if not passages:
        say("no passage has a word of the question")
    return 0
