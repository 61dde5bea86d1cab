"""What the loop is fed: batches cut into tiles of rows, and padded with zeros to a few shapes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.lazy_tensorflow import tf
from linreg_core.training.problem import Problem

EPOCHS_A_CALL = 1_024
_CELLS_A_CALL = 400_000
# XLA compiles the loop again for each shape of input, and never frees the result. So there are few shapes.
_WIDTHS = (4, 12, 32, 80, 204)
_HEIGHTS = (1, 8, 32)


class Plan(NamedTuple):
    """What one call of the loop does. The defaults describe the factor, whose rows are already averaged."""

    first: int  # steps taken before this call
    epochs: int
    steps: int = 1  # in each epoch; an epoch too long for one call comes in parts
    batch_size: int = 1
    last_batch_size: int = 1
    tiles_a_batch: int = 1
    stride: int = 0  # tiles from one batch to the next; 0 uses the same batch again


class Chunk(NamedTuple):
    tiles: tf.Tensor  # [tile, row, inputs and y]
    plan: Plan


def padded_width(weights: int) -> int:
    return next(width for width in _WIDTHS if width > weights)


def tiling(batch_size: int) -> tuple[int, int]:
    """The rows in a tile, and the tiles in a batch."""
    height = next((height for height in _HEIGHTS if height >= batch_size), _HEIGHTS[-1])
    return height, math.ceil(batch_size / height)


def chunks(problem: Problem, epochs: int) -> Iterator[Chunk]:
    if problem.settings.batch_size is None:
        return _full_batches(problem, epochs)
    return _mini_batches(problem, epochs, problem.settings.batch_size)


def _full_batches(problem: Problem, epochs: int) -> Iterator[Chunk]:
    """The factor's few rows stand in for all the data."""
    width, used = padded_width(problem.size), problem.size + 1
    tile = np.zeros((1, width, width))
    tile[0, :used, :used] = problem.objective.full_batch()
    for first in range(0, epochs, EPOCHS_A_CALL):
        yield Chunk(tf.constant(tile), Plan(first, min(EPOCHS_A_CALL, epochs - first)))


def _mini_batches(problem: Problem, epochs: int, size: int) -> Iterator[Chunk]:
    """Shuffle the rows each epoch, and copy as many batches as fit into one reused buffer for each call."""
    row_count, an_epoch = len(problem.data.train), problem.steps_an_epoch
    # One row of zeros follows the data. It has no loss, so it pads a short batch or tile.
    table, blank = np.empty((row_count + 1, padded_width(problem.size))), row_count
    problem.coordinates.scale_rows(problem.data.train, table[:blank])
    table[blank] = 0

    height, tiles_a_batch = tiling(size)
    capacity = _CELLS_A_CALL // (height * table.shape[1])
    while capacity < tiles_a_batch:
        capacity *= 4  # in large steps, so that there are few shapes
    buffer, tensor = _shared_with_tensorflow((capacity, height, table.shape[1]))
    steps_at_once = capacity // tiles_a_batch
    epochs_at_once = max(1, min(EPOCHS_A_CALL, steps_at_once // an_epoch))
    shuffler, last_size = problem.shuffler(), row_count - (an_epoch - 1) * size

    for epoch in range(0, epochs, epochs_at_once):
        order = np.full((min(epochs_at_once, epochs - epoch), an_epoch * size), blank)
        for one_epoch in order:
            one_epoch[:row_count] = shuffler.permutation(row_count)
        batches = order.reshape(-1, size)
        if padding := height * tiles_a_batch - size:
            batches = np.pad(batches, ((0, 0), (0, padding)), constant_values=blank)
        for at in range(0, len(batches), steps_at_once):
            part = batches[at : at + steps_at_once]
            # mode="clip" lets NumPy write straight into the buffer; the default goes through a copy.
            table.take(part.reshape(-1, height), axis=0, out=buffer[: len(part) * tiles_a_batch], mode="clip")
            steps = min(len(part), an_epoch)
            plan = Plan(
                first=epoch * an_epoch + at,
                epochs=len(part) // steps,
                steps=steps,
                batch_size=size,
                last_batch_size=last_size if at + len(part) == len(batches) else size,
                tiles_a_batch=tiles_a_batch,
                stride=tiles_a_batch,
            )
            yield Chunk(tensor, plan)


def _shared_with_tensorflow(shape: tuple[int, ...]) -> tuple[Array, tf.Tensor]:
    """An array and a tensor on the same memory, which saves two copies of every batch."""
    memory = np.empty(math.prod(shape) + 8)
    first = -memory.ctypes.data % 64 // 8  # TensorFlow needs 64-byte alignment
    array = memory[first : first + math.prod(shape)].reshape(shape)
    return array, tf.experimental.dlpack.from_dlpack(array.__dlpack__())
