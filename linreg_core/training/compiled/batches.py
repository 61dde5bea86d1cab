"""What the loop is fed: batches cut into tiles of rows, and padded with zeros to a few shapes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.training.compiled.memory import COLUMN_TILE, aligned_zeros, as_tensor, padded_width
from linreg_core.training.problem import Problem

EPOCHS_A_CALL = 1_024
_CELLS_A_CALL = 400_000  # that are copied
_READS_A_CALL = 150_000_000  # of cells that are in place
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
    whole_batches: int = 0  # this many of the first epochs end on a batch of `batch_size` after all


class Chunk(NamedTuple):
    tiles: tf.Tensor  # [tile, row, inputs and y], or all rows of a loss on rows as [1, column, row]
    plan: Plan


def tiling(batch_size: int) -> tuple[int, int]:
    """The rows in a tile, and the tiles in a batch."""
    height = next((height for height in _HEIGHTS if height >= batch_size), _HEIGHTS[-1])
    return height, math.ceil(batch_size / height)


def width_of(problem: Problem) -> int:
    return padded_width(problem.size, problem.settings.is_quadratic)


def chunks(problem: Problem, epochs: int, side_by_side: int = 1) -> Iterator[Chunk]:
    if problem.settings.batch_size is not None:
        return _mini_batches(problem, epochs, problem.settings.batch_size)
    return (
        _factor(problem, epochs)
        if problem.settings.is_quadratic
        else _all_rows(problem, epochs, side_by_side)
    )


def single_steps(problem: Problem, epochs: int) -> Iterator[Chunk]:
    """The same mini-batches, planned so that the loop logs every step as though it were an epoch."""
    size, an_epoch = problem.settings.batch_size, problem.steps_an_epoch
    assert size is not None and an_epoch <= EPOCHS_A_CALL
    for tiles, plan in _mini_batches(problem, epochs, size, most_epochs=1):
        yield Chunk(tiles, plan._replace(epochs=plan.steps, steps=1, whole_batches=plan.steps - 1))


def _all_rows(problem: Problem, epochs: int, side_by_side: int) -> Iterator[Chunk]:
    table, row_count = problem.objective.full_batch(), len(problem.data.train)
    at_once = int(np.clip(_READS_A_CALL // (row_count * len(table) * side_by_side), 2, EPOCHS_A_CALL))
    tensor, tiles = as_tensor(table[None]), math.ceil(row_count / COLUMN_TILE)
    for first in range(0, epochs, at_once):
        yield Chunk(tensor, Plan(first, min(at_once, epochs - first), 1, row_count, row_count, tiles))


def _factor(problem: Problem, epochs: int) -> Iterator[Chunk]:
    """The factor's few rows stand in for all the data."""
    width, used = padded_width(problem.size), problem.size + 1
    tile = np.zeros((1, width, width))
    tile[0, :used, :used] = problem.objective.full_batch()
    for first in range(0, epochs, EPOCHS_A_CALL):
        yield Chunk(tf.constant(tile), Plan(first, min(EPOCHS_A_CALL, epochs - first)))


def _mini_batches(
    problem: Problem, epochs: int, size: int, most_epochs: int = EPOCHS_A_CALL
) -> Iterator[Chunk]:
    """Shuffle the rows each epoch, and copy as many batches as fit into one reused buffer for each call."""
    row_count, an_epoch = len(problem.data.train), problem.steps_an_epoch
    # One row of zeros follows the data. It has no loss, so it pads a short batch or tile.
    table, blank = np.empty((row_count + 1, width_of(problem))), row_count
    problem.coordinates.scale_rows(problem.data.train, table[:blank])
    table[blank] = 0
    if not problem.settings.is_quadratic:
        table[:blank, -1] = problem.data.train.roots()

    height, tiles_a_batch = tiling(size)
    capacity = _CELLS_A_CALL // (height * table.shape[1])
    while capacity < tiles_a_batch:
        capacity *= 4  # in large steps, so that there are few shapes
    buffer = aligned_zeros((capacity, height, table.shape[1]))
    tensor = as_tensor(buffer)  # which saves two copies of every batch
    steps_at_once = capacity // tiles_a_batch
    epochs_at_once = max(1, min(most_epochs, steps_at_once // an_epoch))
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
