"""The default model's labels. Their numbers and meanings are in `cpp/core/openie`."""

from ielm_fast._core import (
    ANCHOR_LEEWAY,
    DEPS,
    EVIDENCE,
    IMPLIED,
    MODALITIES,
    NAMES,
    POS,
    THINGS,
    Cell,
    Column,
    Head,
    Label,
    Shape,
    Spelling,
    Tag,
    WordRole,
)

__all__ = [
    "ANCHOR_LEEWAY", "DEPS", "EVIDENCE", "IMPLIED", "MODALITIES", "NAMES", "POS", "THINGS", "Cell",
    "Label", "Shape", "Spelling", "Tag", "WordRole",
]  # fmt: skip

# Head h scores label h + 1, the next three score the flags, and the last two point at words.
START_HEAD, SPLIT_HEAD, CLAUSE_HEAD, ARC_HEAD, ANTECEDENT_HEAD, HEADS = map(int, Head)

# The encoder's scores for single words: the columns of each choice, and of each log-odds.
CHOICES = {
    "role": [*range(Column.ROLE, Column.IMPLIED)],
    "implied": [
        *range(Column.IMPLIED, Column.MODALITY),
        *range(Column.LATER_IMPLIED, Column.ESSENTIAL),
    ],
    "modality": [
        *range(Column.MODALITY, Column.TAG),
        *range(Column.LATER_MODALITY, Column.LATER_IMPLIED),
    ],
    "tag": [*range(Column.TAG, Column.NEGATED)],
    "pos": [*range(Column.POS, Column.DEP)],
    "dep": [*range(Column.DEP, Column.NAME)],
    "name": [*range(Column.NAME, Column.PHRASE)],
    "phrase": [*range(Column.PHRASE, Column.KIND)],
    "kind": [*range(Column.KIND, Column.SPARE)],
}
ODDS = {
    name: int(Column[name.upper()])
    for name in ("negated", "quality", "essential", "paired", "name_starts", "plural", "feminine")
}
# The first columns are averaged over a word's subwords; the rest are its first subword's.
AVERAGED_COLUMNS, VECTOR_COLUMN, COLUMNS = map(int, (Column.ESSENTIAL, Column.VECTORS, Column.END))
# A model of format 1 has only the first heads and columns.
FORMAT_1_HEADS, FORMAT_1_COLUMNS = ARC_HEAD, int(Column.LATER_MODALITY)
# The edges of the buckets into which the distance between two mentions falls.
DISTANCES = (-24, -12, -7, -4, -2, -1, 1, 2, 3, 5, 8, 13, 25)
