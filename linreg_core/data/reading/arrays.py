"""Operations on whole columns of text cells.

They use Arrow, which releases the GIL, so columns can be worked on in parallel. It also matches patterns in
linear time, so no cell can stall the reader.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Cells: TypeAlias = pa.Array | pa.ChunkedArray
Item = TypeVar("Item")
Result = TypeVar("Result")

SPACES = " \t\r\n\0\x1a\xa0\u2009\u200b\u202f\u3000\ufeff"
TRIAL_CAST_CELLS = 100  # a cast that fails is slow on a whole column, so a few cells are tried first
MAX_THREADS = 8


def as_mask(flags: Cells) -> np.ndarray:
    return np.array(contiguous(flags).fill_null(False), dtype=bool)


def matches(cells: Cells, pattern: str) -> np.ndarray:
    """Which cells the pattern matches in full."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, SPACES)


def without(cells: Cells, mask: np.ndarray) -> Cells:
    """The cells with nulls where the mask is set."""
    return pc.if_else(mask, None, cells) if mask.any() else cells


def pick(cells: Cells, positions: np.ndarray) -> Cells:
    """The cells at these rising positions, not copied if they are consecutive."""
    if not len(positions):
        return cells[:0]
    span = cells[positions[0] : positions[-1] + 1]
    return span if len(span) == len(positions) else span.take(positions - positions[0])


def replaced(cells: Cells, mask: np.ndarray, values: Cells) -> pa.Array:
    """The cells with `values`, in order, where the mask is set."""
    return pc.replace_with_mask(contiguous(cells), pa.array(mask), contiguous(values))


def contiguous(cells: Cells) -> pa.Array:
    if isinstance(cells, pa.Array):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def try_cast(cells: Cells, kind: pa.DataType) -> Cells | None:
    try:
        cells[:TRIAL_CAST_CELLS].cast(kind)
        return cells.cast(kind)
    except pa.ArrowInvalid:
        return None


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(pa.cpu_count(), MAX_THREADS)) as pool:
        return list(pool.map(work, items))
