"""What the loop is fed: batches cut into tiles of rows, and padded with zeros to a few shapes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from linreg_core.data.design import Rows, blocks
from linreg_core.data.features import Array
from linreg_core.training.problem import Problem

EPOCHS_A_CALL = 1_024
_CELLS_A_CALL = 400_000
# Each shape costs XLA a compilation and memory that it never frees.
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


def steps_an_epoch(rows: int, batch_size: int | None) -> int:
    return math.ceil(rows / (batch_size or rows))


def chunks(problem: Problem, rows: Rows, epochs: int) -> Iterator[Chunk]:
    if problem.settings.batch_size is None:
        return _full_batches(problem, epochs)
    return _mini_batches(problem, rows, epochs, problem.settings.batch_size)


def _full_batches(problem: Problem, epochs: int) -> Iterator[Chunk]:
    """The factor's few rows stand in for all the data."""
    width, used = padded_width(problem.size), problem.size + 1
    tile = np.zeros((1, width, width))
    tile[0, :used, :used] = problem.rows
    for first in range(0, epochs, EPOCHS_A_CALL):
        yield Chunk(tf.constant(tile), Plan(first, min(EPOCHS_A_CALL, epochs - first)))


def _mini_batches(problem: Problem, rows: Rows, epochs: int, size: int) -> Iterator[Chunk]:
    table, blank = _scaled_rows(problem, rows), len(rows)
    (height, tiles), an_epoch = tiling(size), steps_an_epoch(len(rows), size)
    capacity = _CELLS_A_CALL // (height * table.shape[1])
    while capacity < tiles:
        capacity *= 4
    buffer, tensor = _shared_with_tensorflow((capacity, height, table.shape[1]))
    steps_at_once = capacity // tiles
    epochs_at_once = max(1, min(EPOCHS_A_CALL, steps_at_once // an_epoch))
    shuffler = np.random.RandomState([problem.settings.seed, 0])
    last_size = len(rows) - (an_epoch - 1) * size

    for epoch in range(0, epochs, epochs_at_once):
        order = np.full((min(epochs_at_once, epochs - epoch), an_epoch * size), blank)
        for one_epoch in order:
            one_epoch[:blank] = shuffler.permutation(blank)
        order = order.reshape(-1, size)
        if padding := height * tiles - size:
            order = np.pad(order, ((0, 0), (0, padding)), constant_values=blank)
        for at in range(0, len(order), steps_at_once):
            part = order[at : at + steps_at_once]
            table.take(part.reshape(-1, height), axis=0, out=buffer[: len(part) * tiles], mode="clip")
            last = last_size if at + len(part) == len(order) else size
            steps = min(len(part), an_epoch)
            yield Chunk(
                tensor, Plan(epoch * an_epoch + at, len(part) // steps, steps, size, last, tiles, tiles)
            )


def _scaled_rows(problem: Problem, rows: Rows) -> Array:
    """Every row in the optimizer's coordinates, and one blank row to pad with."""
    basis = problem.design.basis
    transform = np.zeros((len(problem.transform), padded_width(problem.size)))
    transform[:, : problem.size + 1] = problem.transform
    table = np.empty((len(rows) + 1, transform.shape[1]))
    table[-1] = 0
    for block in blocks(len(rows), basis):
        np.matmul(rows.matrix(basis, block), transform, out=table[:-1][block])
    return table


def _shared_with_tensorflow(shape: tuple[int, ...]) -> tuple[Array, tf.Tensor]:
    """An array and a tensor on the same memory, which saves two copies of every batch."""
    memory = np.empty(math.prod(shape) + 8)
    first = -memory.ctypes.data % 64 // 8  # TensorFlow needs 64-byte alignment
    array = memory[first : first + math.prod(shape)].reshape(shape)
    return array, tf.experimental.dlpack.from_dlpack(array.__dlpack__())
