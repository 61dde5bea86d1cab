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
MAX_BLANK_BYTES = 3  # the length in UTF-8 of an invisible character that Arrow does not count as a space
SAMPLE_CELLS = 200


def as_mask(flags: Cells) -> np.ndarray:
    return np.array(contiguous(flags).fill_null(False), dtype=bool)


def matches(cells: Cells, pattern: str) -> np.ndarray:
    """Which cells the pattern matches in full."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def contains(cells: Cells, pattern: str) -> np.ndarray:
    """In which cells the pattern is found."""
    return as_mask(pc.match_substring_regex(cells, pattern))


def is_among(cells: Cells, texts: Iterable[str]) -> np.ndarray:
    return as_mask(pc.is_in(cells, pa.array(list(texts), pa.string())))


def spread_sample(cells: Cells, size: int = SAMPLE_CELLS) -> pa.Array:
    """At most `size` cells, from all along the column."""
    if len(cells) <= size:
        return contiguous(cells)
    # Taking from a chunked array would first join its chunks.
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    shares = ((chunk, -(-size * len(chunk) // len(cells))) for chunk in chunks)
    taken = [chunk.take(np.linspace(0, len(chunk) - 1, share, dtype=int)) for chunk, share in shares]
    return pa.concat_arrays(taken)


def number_texts(numbers: Cells) -> Cells:
    """Stored numbers as text. 1.234 is written 1.2340, which cannot be taken for 1234."""
    return pc.replace_substring_regex(numbers.cast(pa.string()), r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\10")


def is_blank(cells: Cells) -> np.ndarray:
    # Trimming a whole column is slow, so first rule out the cells that cannot be blank.
    blank = as_mask(pc.or_(pc.less_equal(pc.binary_length(cells), MAX_BLANK_BYTES), pc.utf8_is_space(cells)))
    blank[blank] = as_mask(pc.equal(trimmed(cells.filter(blank)), ""))
    return blank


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
