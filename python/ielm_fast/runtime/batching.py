"""Groups inputs of like length into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from ielm_fast.errors import DeviceError

Input = TypeVar("Input", bound=Sized)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Batching:
    tokens: int  # at most this many to a batch, padding included, unless one input has more
    padding: float = 0.0  # how much longer than its shortest input a batch may be, as a share
    # What the model raises when a batch does not fit in memory.
    exhausted: tuple[type[Exception], ...] = ()

    def each(
        self,
        inputs: Sequence[Input],
        job: Callable[[list[Input]], Iterable[Result]],
    ) -> Iterator[tuple[int, Result]]:
        """Each input's number and result, shortest first, from a job that takes a batch."""
        order = sorted(range(len(inputs)), key=lambda number: len(inputs[number]))

        def run(first: int, last: int) -> Iterable[Result]:
            return job([inputs[number] for number in order[first:last]])

        batches = self.run([len(inputs[number]) for number in order], run)
        return zip(order, chain.from_iterable(batches), strict=True)

    def run(self, lengths: Sequence[int], job: Callable[[int, int], Result]) -> Iterator[Result]:
        """Calls `job(first, last)` on runs of inputs, whose `lengths` are in rising order.

        When memory runs out, that batch and the later ones shrink by half.
        """
        tokens, first = self.tokens, 0
        while first < len(lengths):
            longest, last = lengths[first] * (1 + self.padding), first + 1
            while (
                last < len(lengths)
                and lengths[last] <= longest
                and (last + 1 - first) * lengths[last] <= tokens
            ):
                last += 1
            try:
                result = job(first, last)
            except self.exhausted as error:
                if last - first == 1:
                    raise DeviceError(
                        "the device has too little memory for one sentence"
                    ) from error
                tokens = (last - first) * lengths[last - 1] // 2
            else:
                yield result
                first = last
