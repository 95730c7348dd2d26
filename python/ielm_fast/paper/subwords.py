"""Aligns a language model's subwords with the paper's nodes."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ielm_fast._core import windows
from ielm_fast.kernel import Kind, Node, Path
from ielm_fast.records import Sentence, Span, Triple

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Unit(NamedTuple):
    """A noun chunk, or a word outside any, and where it lies in its sentence."""

    start: int
    end: int
    kind: Kind


class UnitSource(Protocol):
    version: str

    def units(self, sentences: Sequence[str]) -> list[list[Unit]]: ...


@dataclass
class Window:
    """One input to the model: a sentence, or part of a long one."""

    sentence: int
    ids: list[int]
    nodes: list[Node]
    units: Sequence[Unit]
    shared: int  # how many of its first nodes the window before it also has

    def __len__(self) -> int:
        return len(self.ids)

    def triple(self, sentence: Sentence, path: Path) -> Triple:
        _, subject, relation, object_, score = path
        text, offset = sentence.text, sentence.offset
        slots = [self._spans(nodes) for nodes in ((subject,), relation, (object_,))]
        first, middle, last = (" ".join([text[a:b] for a, b in spans]) for spans in slots)
        spans = [[(offset + a, offset + b) for a, b in slot] for slot in slots]
        return Triple(*sentence, first, middle, last, spans[0], spans[1], spans[2], [], score)

    def _spans(self, nodes: Sequence[int]) -> list[Span]:
        spans: list[Span] = []
        for previous, node in zip((-2, *nodes), nodes, strict=False):
            start, end, _ = self.units[node]
            spans.append((spans.pop()[0] if node == previous + 1 else start, end))
        return spans


@dataclass(frozen=True)
class Aligner:
    """Cuts sentences into windows. Here a node is one subword, which suits the baselines."""

    prefix: list[int]  # the special tokens around a window
    suffix: list[int]
    most_subwords: int

    def windows(self, texts: Sequence[str], units: Sequence[Sequence[Unit]]) -> list[Window]:
        return [
            window
            for number, (text, found) in enumerate(zip(texts, units, strict=True))
            for window in self._windows(number, text, found)
        ]

    def _pieces(self, text: str, units: Sequence[Unit]) -> list[list[int]]:
        """Each node's subwords."""
        return [[0] for _ in units]

    def _windows(self, number: int, text: str, units: Sequence[Unit]) -> Iterator[Window]:
        budget = self.most_subwords - len(self.prefix) - len(self.suffix)
        pieces = [own[: budget // 3] for own in self._pieces(text, units)]
        done = 0
        for first, last in windows([len(own) for own in pieces], budget):
            window, nodes = list(self.prefix), []
            for unit, own in zip(units[first:last], pieces[first:last], strict=True):
                nodes.append(Node(len(window), len(window) + len(own), unit.kind))
                window += own
            if len(window) > len(self.prefix):
                yield Window(number, window + self.suffix, nodes, units[first:last], done - first)
            done = last


@dataclass(frozen=True)
class SubwordAligner(Aligner):
    tokenizer: "Tokenizer"

    def _pieces(self, text: str, units: Sequence[Unit]) -> list[list[int]]:
        # The model reads the sentence with single spaces, so that a hard wrap changes nothing.
        plain, ends, previous = "", [], 0
        for start, end, _ in units:
            plain += " " * (0 < previous < start) + " ".join(text[start:end].split())
            ends.append(len(plain))
            previous = end
        encoding = self.tokenizer.encode(plain, add_special_tokens=False)
        ids, starts = encoding.ids, [start for start, _ in encoding.offsets]
        # A subword belongs to the node in which it starts.
        cuts = [0, *(bisect_left(starts, end) for end in ends)]
        return [ids[first:last] for first, last in pairwise(cuts)]
