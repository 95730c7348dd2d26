"""All readings of a sentence, and how a choice among them becomes labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ielm_fast.kernel import WORD
from ielm_fast.model.labels import IMPLIED, MODALITIES, Cell, Label, WordRole
from ielm_fast.training.examples import DEPS, TAGS, Example
from ielm_fast.training.teacher import coordination, phrases, tree
from ielm_fast.training.teacher.clauses import verb_frames
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.nominals import nominal_frames
from ielm_fast.training.teacher.stance import stance_of

DEEP_SPLIT = "deep split"
_DEPS = {name: number for number, name in enumerate(DEPS)}
_TAGS = {name: number for number, name in enumerate(TAGS)}
_STARTS, _SPLITS, _CLAUSE = int(Cell.STARTS), int(Cell.SPLITS), int(Cell.CLAUSE)


class Candidates:
    """`readings` has a list for each anchor, with its plainest reading first."""

    def __init__(self, doc: Doc, pretokenized: bool = False) -> None:
        self.sentence = tree.build(doc, pretokenized)
        self.lists = coordination.coordinations(self.sentence)
        self.readings = [found for word in self.sentence if (found := self._readings(word))]

    def _readings(self, word: tree.Word) -> list[Frame]:
        distinct: dict[object, Frame] = {}
        for frame in list(verb_frames(word)) or nominal_frames(word):
            if not frame.subject.words or not frame.object.words:
                continue
            frame.splits = coordination.splits(frame, self.lists, deep=False)
            distinct.setdefault(frame.identity(), frame)
            deeper = coordination.splits(frame, self.lists, deep=True)
            if deeper != frame.splits:
                frame = replace(frame, splits=deeper, choices=(*frame.choices, DEEP_SPLIT))
                distinct.setdefault(frame.identity(), frame)
        return list(distinct.values())

    def example(self, chosen: Sequence[tuple[Frame, float]]) -> Example:
        """The labels for some frames, each with the log-odds that it is right."""
        words = np.zeros(len(self.sentence), WORD)
        words["tag"] = phrases.tags(self.sentence)
        rows = {}
        for coordinator, _, conjuncts in self.lists:
            words["role"][coordinator.i] = WordRole.COORDINATOR
            rows[coordinator.i] = self._row(
                [(conjunct, Label.OBJECT, False) for conjunct in conjuncts]
            )
        for frame, quality in chosen:
            stance = stance_of(frame)
            word = words[frame.anchor.i]
            word["role"], word["quality"], word["negated"] = (
                WordRole.ANCHOR,
                quality,
                stance.negated,
            )
            word["implied"] = IMPLIED.index(frame.implied)
            word["modality"] = MODALITIES.index(stance.modality)
            rows[frame.anchor.i] = row = self._row(
                [
                    *((q.words, q.label, q.clause) for q in frame.qualifiers),
                    (stance.attribution, Label.ATTRIBUTION, False),
                    (frame.object.words, Label.OBJECT, frame.object.clause),
                    (frame.subject.words, Label.SUBJECT, frame.subject.clause),
                    (frame.relation, Label.RELATION, False),
                ]
            )
            row[list(frame.splits)] |= _SPLITS
        cells = np.array([rows[index] for index in sorted(rows)], np.uint8)
        syntax = [(w.head.i, _DEPS.get(w.dep, 0), _TAGS.get(w.tag, 0)) for w in self.sentence]
        text = [word.text for word in self.sentence]
        return Example(text, words, cells.reshape(len(rows), len(text)), np.array(syntax, np.int16))

    def _row(self, slots: Sequence[tuple[Sequence[int], Label, bool]]) -> NDArray[np.uint8]:
        """Where slots overlap, the later one has the word."""
        owners = [-1] * len(self.sentence)
        for number, (indices, _, _) in enumerate(slots):
            for index in indices:
                owners[index] = number
        cells = [label | _CLAUSE * clause for _, label, clause in slots] + [0]
        starts = [
            _STARTS * (owner != before)
            for owner, before in zip(owners, [None, *owners], strict=False)
        ]
        return np.array(
            [cells[o] | start for o, start in zip(owners, starts, strict=True)], np.uint8
        )
