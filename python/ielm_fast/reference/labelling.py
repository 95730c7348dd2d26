"""The default preset's search: the best labelling of the words around each anchor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ielm_fast.kernel import Node
from ielm_fast.model import labels
from ielm_fast.model.labels import Cell, Label, WordRole

Matrix = Sequence[Sequence[float]]
_PRONOUN = labels.POS.index("PRON")
_VERBS = (labels.POS.index("VERB"), labels.POS.index("AUX"))


@dataclass
class Word:
    """The fields of `kernel.WORD` that are not 0, and the word's row if it is an anchor."""

    fields: dict[str, float]
    row: list[int] | None = None


def label(attention: Sequence[Matrix], scores: Matrix, nodes: Sequence[Node]) -> list[Word]:
    """Labels one sentence, from nested lists `[heads][T][T]` and `[T][columns]`."""
    words = []
    for index, node in enumerate(nodes):
        word = Word(_decide(scores, node))
        if len(attention) == labels.HEADS and node.first < node.last:
            word.fields |= _point(attention, nodes, index, word.fields["pos"] == _PRONOUN)
        if word.fields["role"] != WordRole.PLAIN:
            logits = [[_mean(head, node, other) for head in attention] for other in nodes]
            word.row, word.fields["fit"] = _label_row(logits)
        words.append(word)
    return words


def _decide(scores: Matrix, node: Node) -> dict[str, float]:
    """A choice is among those of its columns that the model has."""
    averaged = min(labels.AVERAGED_COLUMNS, len(scores[0]))
    own = [_mean(scores, node, Node(column, column + 1)) for column in range(averaged)]
    if node.first < node.last:
        own += scores[node.first][averaged:]
    fields: dict[str, float] = {
        name: _best([own[column] for column in columns if column < len(own)])
        for name, columns in labels.CHOICES.items()
        if columns[0] < len(own)
    }
    for name, column in labels.ODDS.items():
        if column < len(own):
            fields[name] = own[column] if name in ("quality", "feminine") else own[column] > 0
    odds = [own[column] - own[labels.CHOICES["role"][0]] for column in labels.CHOICES["role"]]
    near = odds[WordRole.ANCHOR] > -labels.ANCHOR_LEEWAY
    if fields["role"] == WordRole.PLAIN and near and fields.get("pos") in _VERBS:
        fields["role"] = WordRole.ANCHOR
    return fields | {"salience": odds[int(fields["role"])]}


def _point(
    attention: Sequence[Matrix], nodes: Sequence[Node], index: int, pronoun: bool
) -> dict[str, float]:
    """The word's head and, for a pronoun, its antecedent."""
    arcs, antecedents = (
        [row[node.first] if node.first < node.last else -math.inf for node in nodes]
        for head in (labels.ARC_HEAD, labels.ANTECEDENT_HEAD)
        for row in [attention[head][nodes[index].first]]
    )
    found: dict[str, float] = {"head": _best(arcs) - index}
    if pronoun:
        found["antecedent"] = _best(antecedents) - index
        found["antecedent_share"] = 1 / sum(math.exp(x - max(antecedents)) for x in antecedents)
    return found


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
        fit += _sureness(scores)
        if heads[labels.SPLIT_HEAD] > 0:
            row[index] |= Cell.SPLITS.value
        if heads[labels.CLAUSE_HEAD] > 0:
            row[index] |= Cell.CLAUSE.value
    return row, fit


def _sureness(scores: Sequence[float]) -> float:
    """The log-probability of a word's likeliest part, plus that of its being the subject or not."""
    odds = [math.exp(score - max(scores)) for score in scores]
    none, subject, relation, *arguments, attribution = (own / sum(odds) for own in odds)
    likeliest = max(none + attribution, subject, relation, sum(arguments))
    return math.log(likeliest * max(subject, 1 - subject))


def _mean(matrix: Matrix, rows: Node, columns: Node) -> float:
    cells = (matrix[r][c] for r in range(*rows[:2]) for c in range(*columns[:2]))
    return sum(cells) / max(rows.last - rows.first, 1) / max(columns.last - columns.first, 1)


def _best(values: Sequence[float]) -> int:
    return values.index(max(values))
