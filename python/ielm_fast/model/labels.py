"""The default model's labels. Their numbers and meanings are in `cpp/core/openie`."""

from ielm_fast._core import (
    EVIDENCE,
    IMPLIED,
    MODALITIES,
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
    "EVIDENCE", "IMPLIED", "MODALITIES", "Cell", "Label", "Shape", "Spelling", "Tag", "WordRole",
]  # fmt: skip

# Head h scores label h + 1; the last three score the flags.
START_HEAD, SPLIT_HEAD, CLAUSE_HEAD, HEADS = map(int, Head)

# The encoder's scores for single words: a run of columns for each choice, then two log-odds.
CHOICES = {
    "role": slice(Column.ROLE, Column.IMPLIED),
    "implied": slice(Column.IMPLIED, Column.MODALITY),
    "modality": slice(Column.MODALITY, Column.TAG),
    "tag": slice(Column.TAG, Column.NEGATED),
}
NEGATED_COLUMN, QUALITY_COLUMN, COLUMNS = map(int, (Column.NEGATED, Column.QUALITY, Column.END))
