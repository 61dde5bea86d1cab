"""Long work as a generator: it yields the share that is done, and returns its result."""

from collections.abc import Generator
from typing import TypeVar

from linreg_core.common.blas import one_thread

T = TypeVar("T")

Steps = Generator[float, None, T]


def finished(steps: Steps[T]) -> T:
    with one_thread():
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: T = end.value
                return result


def as_part(steps: Steps[T], part: int, parts: int) -> Steps[T]:
    """The same work as one of several equal parts, counted from 0."""
    while True:
        try:
            yield (part + next(steps)) / parts
        except StopIteration as end:
            result: T = end.value
            return result
