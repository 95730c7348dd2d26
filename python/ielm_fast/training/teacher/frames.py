"""The reading of the words around an anchor."""

from dataclasses import dataclass, field

from ielm_fast.training.teacher.phrases import Argument
from ielm_fast.training.teacher.tree import Word


@dataclass
class Frame:
    anchor: Word
    kind: str
    subject: Argument
    relation: tuple[int, ...]
    object: Argument
    qualifiers: tuple[Argument, ...] = ()
    implied: str = "_"
    chain: tuple[Word, ...] = ()  # the relation's verbs, from the one that has the subject down
    splits: tuple[int, ...] = field(default=())  # the coordinators that it distributes over

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return (self.subject, self.object, *self.qualifiers)


def copula(subject: Word, past: bool = False) -> str:
    """The implied form of "to be" that agrees with `subject`."""
    return (("is _", "are _"), ("was _", "were _"))[past][subject.plural]
