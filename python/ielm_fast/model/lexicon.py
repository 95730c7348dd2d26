"""What the default model needs to know of each word, worked out once for each distinct word."""

import re
import struct
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from tokenizers.models import WordPiece

from ielm_fast.model.labels import Spelling
from ielm_fast.model.words import bare, canonical, form_number, spelling

MOST_PIECES = 4  # a word with more keeps its first three subwords and its last
ENTRY = np.dtype(
    [(name, np.int32) for name in ("advance", "length", "spelling", "form")]
    + [(name, np.int16) for name in ("english", "shape", "count")]
    + [("pieces", np.int16, MOST_PIECES)]
)
# A sentence whose words' `english` adds up to this or less is in another language.
FOREIGN = -10

_PACK = struct.Struct(f"=4i{3 + MOST_PIECES}h").pack
_PART = re.compile(r"[^\W_]+|\S")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_MOST_ENTRIES = 100_000
_LONGEST_KEPT = 64


class Shape(IntEnum):
    """The subwords are lower case, so this is how the model sees capitals and word edges."""

    CONTINUATION = 0
    LOWER = 1
    CAPITALISED = 2
    UPPER = 3
    OTHER = 4


class Lexicon(dict[str, bytes]):
    """From a word, with the white space before it, to its packed `ENTRY`.

    `stop_words` gives the `english` of other languages' commonest words. `fixed_names` has the
    words on either side of the "and" in names such as Trinidad and Tobago.
    """

    def __init__(
        self, pieces: list[str], stop_words: Mapping[str, int], fixed_names: Sequence[str] = ()
    ) -> None:
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self._splitter = WordPiece(self._ids, unk_token="[UNK]")
        self.pieces, self.stop_words, self.fixed_names = pieces, stop_words, fixed_names
        self._fixed = {tuple(map(form_number, name.split())) for name in fixed_names}
        self.start = self._ids["[CLS]"]
        self.unknown = self._ids["[UNK]"]

    def look_up(self, words: Iterable[str]) -> NDArray[np.void]:
        return np.frombuffer(b"".join(map(self.__getitem__, words)), ENTRY)

    def spellings(self, entries: NDArray[np.void]) -> NDArray[np.int32]:
        """The words' `spelling`, but with the "and" of each fixed name marked."""
        spellings, forms = entries["spelling"].copy(), entries["form"]
        places = np.flatnonzero(forms[1:-1] == form_number("and")) + 1
        sides = zip(forms[places - 1].tolist(), forms[places + 1].tolist(), strict=True)
        spellings[places[[pair in self._fixed for pair in sides]]] = Spelling.JOINER
        return spellings

    def __missing__(self, spaced: str) -> bytes:
        word = bare(spaced)
        form = canonical(word)
        shape = _shape(word)
        if form in self._ids:
            pieces = [self._ids[form]]
        else:
            parts = _PART.findall(form[:_LONGEST_KEPT])
            pieces = [piece.id for part in parts for piece in self._splitter.tokenize(part)]
            pieces[MOST_PIECES - 1 : -1] = []
            pieces = pieces or [self.unknown]
        entry = _PACK(
            len(spaced), len(word), spelling(form), form_number(form),
            self._english(form, shape), shape, len(pieces), *pieces,
            *[0] * (MOST_PIECES - len(pieces)),
        )  # fmt: skip
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        if len(spaced) <= _LONGEST_KEPT:
            self[spaced] = entry
        return entry

    def _english(self, form: str, shape: Shape) -> int:
        """Evidence that the sentence is English. A capital may mean a name, so counts half."""
        if not form.isascii() and (letters := len(_OTHER_SCRIPT.findall(form))):
            unspaced = shape == Shape.OTHER and letters > 1  # one "word" may be a whole clause
            evidence = -5 * min(letters, 3) if unspaced else -10 * (letters > 1)
        elif not form.isalpha():
            return 0
        else:
            evidence = self.stop_words.get(form, 10 if form in self._ids else -3)
        return evidence if shape in (Shape.LOWER, Shape.OTHER) else int(evidence / 2)


def _shape(word: str) -> Shape:
    if word[:1].islower():
        return Shape.LOWER
    if word[:1].isupper():
        return Shape.UPPER if len(word) > 1 and word.isupper() else Shape.CAPITALISED
    return Shape.OTHER


def subwords(entries: NDArray[np.void]) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """The subwords of a run of words, and the `Shape` of each."""
    used = np.arange(MOST_PIECES) < entries["count"][:, None]
    shapes = np.zeros(used.shape, np.int16)
    shapes[:, 0] = entries["shape"]
    return entries["pieces"][used], shapes[used]
