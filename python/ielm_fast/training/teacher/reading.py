"""How the teacher reads a sentence, and how that becomes labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ielm_fast.model.labels import IMPLIED, MODALITIES, Cell, Label, WordRole
from ielm_fast.training.examples import Example
from ielm_fast.training.teacher import coordination, phrases
from ielm_fast.training.teacher.brackets import bracket_frames
from ielm_fast.training.teacher.clauses import verb_frame
from ielm_fast.training.teacher.context import stance_of
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.nominals import nominal_frames
from ielm_fast.training.teacher.tagging import word_labels
from ielm_fast.training.teacher.tree import Word

_STARTS, _SPLITS, _CLAUSE = int(Cell.STARTS), int(Cell.SPLITS), int(Cell.CLAUSE)


class Reading:
    """A sentence's frames, each with its stance, and its lists."""

    def __init__(self, sentence: list[Word]) -> None:
        self.sentence = sentence
        self.lists = coordination.coordinations(sentence)
        frames: list[Frame | None] = []
        bracketed: set[int] = set()
        for inside, own in bracket_frames(sentence):
            if bracketed.isdisjoint(inside):
                frames += own
                bracketed.update(inside)
        free = (word for word in sentence if word.i not in bracketed)
        frames += [verb_frame(word) or next(nominal_frames(word), None) for word in free]
        self.frames = [f for f in frames if f and f.subject.words and f.object.words]
        for frame in self.frames:
            frame.splits = coordination.splits(frame, self.lists)
        self.stances = {frame.anchor: stance_of(frame) for frame in self.frames}

    @cached_property
    def cues(self) -> set[str]:
        """The constructions that the sentence is an example of."""
        return {
            *(cue for stance in self.stances.values() for cue in stance.cues),
            *(frame.kind for frame in self.frames if not frame.chain),
            *("respectively" for own in self.lists if own.paired),
            *("contrast" for word in self.sentence if word.dep == "contrast"),
            *("both" for own in self.lists if own.first.kid("preconj")),
            *("joint subject" for word in self.sentence if self._is_joint_subject(word)),
        }

    def _is_joint_subject(self, word: Word) -> bool:
        listed = word.dep == "nsubj" and any(joiner.form == "and" for joiner in word.kids("cc"))
        return listed and all(own.first is not word for own in self.lists)

    @cached_property
    def _words(self) -> NDArray[np.void]:
        words = word_labels(self.sentence)
        words["tag"] = phrases.tags(self.sentence)
        words["essential"][list(phrases.essentials(self.sentence))] = 1
        return words

    def example(self, chosen: Iterable[tuple[Frame, float]]) -> Example:
        """The labels for some frames, each with the log-odds that it is right."""
        words, rows = self._words.copy(), {}
        for coordinator, _, conjuncts, paired in self.lists:
            words["role"][coordinator.i] = WordRole.COORDINATOR
            words["paired"][coordinator.i] = paired
            rows[coordinator.i] = self._row([(own, Label.OBJECT, False) for own in conjuncts])
        for frame, quality in chosen:
            stance, word = self.stances[frame.anchor], words[frame.anchor.i]
            word["role"], word["quality"] = WordRole.ANCHOR, quality
            word["implied"] = IMPLIED.index(frame.implied)
            word["negated"], word["modality"] = stance.negated, MODALITIES.index(stance.modality)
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
        text = [word.text for word in self.sentence]
        return Example(text, words, cells.reshape(len(rows), len(text)))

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
