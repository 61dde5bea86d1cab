"""Sharing NumPy work between two cores. NumPy lets go of Python's lock while it computes."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

_WORTH_A_THREAD = 100_000  # rows


def on_two_cores(function: Callable[[S], T], items: Collection[S], row_count: int | None = None) -> list[T]:
    """`function` of each item. Given a `row_count`, small jobs stay on the caller's thread."""
    if len(items) < 2 or (row_count is not None and row_count < _WORTH_A_THREAD):
        return list(map(function, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))
