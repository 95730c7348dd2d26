"""The default preset's search: the best labelling of the words around each anchor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ielm_fast.kernel import Node
from ielm_fast.model import labels
from ielm_fast.model.labels import Cell, Label, WordRole

Matrix = Sequence[Sequence[float]]


@dataclass
class Word:
    """The fields of `labels.WORD`, and the word's row if it is an anchor."""

    role: int
    implied: int
    modality: int
    tag: int
    negated: bool
    salience: float
    quality: float
    fit: float = 0.0
    row: list[int] | None = None


def label(attention: Sequence[Matrix], scores: Matrix, nodes: Sequence[Node]) -> list[Word]:
    """Labels one sentence, from nested lists `[heads][T][T]` and `[T][columns]`."""
    words = []
    for node in nodes:
        own = [_mean(scores, node, Node(column, column + 1)) for column in range(labels.COLUMNS)]
        choices = {name: _best(own[columns]) for name, columns in labels.CHOICES.items()}
        roles = own[labels.CHOICES["role"]]
        word = Word(
            choices["role"],
            choices["implied"],
            choices["modality"],
            choices["tag"],
            negated=own[labels.NEGATED_COLUMN] > 0,
            salience=roles[choices["role"]] - roles[WordRole.PLAIN],
            quality=own[labels.QUALITY_COLUMN],
        )
        if word.role != WordRole.PLAIN:
            logits = [[_mean(head, node, other) for head in attention] for other in nodes]
            word.row, word.fit = _label_row(logits)
        words.append(word)
    return words


def _label_row(logits: Matrix) -> tuple[list[int], float]:
    """Viterbi search, where a label can change only at the start of a segment."""
    by_label = [[0.0, *heads[: labels.START_HEAD]] for heads in logits]
    # For each label, the best score and the cells of a row that ends in it.
    best = [(by_label[0][label], [label | Cell.STARTS.value]) for label in Label]
    for heads, scores in zip(logits[1:], by_label[1:], strict=True):
        top, top_row = max(best, key=lambda candidate: candidate[0])
        restart = top + heads[labels.START_HEAD]
        for label in Label:
            score, row = best[label]
            if restart > score:
                best[label] = (restart + scores[label], [*top_row, label | Cell.STARTS.value])
            else:
                best[label] = (score + scores[label], [*row, label.value])
    _, row = max(best, key=lambda candidate: candidate[0])
    fit = 0.0
    for index, (heads, scores) in enumerate(zip(logits, by_label, strict=True)):
        chosen = scores[row[index] & Cell.LABEL.value]
        fit += chosen - max(scores) - math.log(sum(math.exp(s - max(scores)) for s in scores))
        if heads[labels.SPLIT_HEAD] > 0:
            row[index] |= Cell.SPLITS.value
        if heads[labels.CLAUSE_HEAD] > 0:
            row[index] |= Cell.CLAUSE.value
    return row, fit


def _mean(matrix: Matrix, rows: Node, columns: Node) -> float:
    cells = (matrix[r][c] for r in range(*rows[:2]) for c in range(*columns[:2]))
    return sum(cells) / max(rows.last - rows.first, 1) / max(columns.last - columns.first, 1)


def _best(values: Sequence[float]) -> int:
    return values.index(max(values))
