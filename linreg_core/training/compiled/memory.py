"""Arrays that TensorFlow reads in place, padded with zeros to a few shapes.

XLA compiles the loop again for each shape of input, and never frees the result. So there are few shapes.
"""

from __future__ import annotations

import math

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.lazy_tensorflow import tf

COLUMN_TILE = 128  # rows
_WIDTHS = (4, 12, 32, 80, 204)
_ROW_LOSS_WIDTHS = (4, 8, 12, 16, 32, 80, 204)  # more, since there every row pays for the padding


def padded_width(weights: int, is_quadratic: bool = True) -> int:
    """Room for the inputs and y and, for a loss on rows, a last column for the root of the row's weight."""
    return next(
        w for w in (_WIDTHS if is_quadratic else _ROW_LOSS_WIDTHS) if w > weights + (not is_quadratic)
    )


def aligned_zeros(shape: tuple[int, ...]) -> Array:
    """The system gives no memory to the parts that are never written."""
    memory = np.zeros(math.prod(shape) + 8)
    first = -memory.ctypes.data % 64 // 8  # TensorFlow needs 64-byte alignment
    return memory[first : first + math.prod(shape)].reshape(shape)


def column_table(row_count: int, weights: int) -> Array:
    """Zeros, indexed by [column, row]."""
    capacity = 8 * COLUMN_TILE
    while capacity < row_count:
        capacity *= 8
    # With a power of two as their length, all columns would compete for the same lines of the cache.
    return aligned_zeros((padded_width(weights, is_quadratic=False), capacity + COLUMN_TILE + 8))


def as_tensor(array: Array) -> tf.Tensor:
    """On the same memory."""
    return tf.experimental.dlpack.from_dlpack(array.__dlpack__())
