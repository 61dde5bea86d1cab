"""What the loop is fed: chunks of batches, padded with zeros to a few shapes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linreg_core.data.design import Rows, blocks
from linreg_core.data.features import Array
from linreg_core.training.problem import Problem

EPOCHS_A_CALL = 1_024
_CELLS_A_CALL = 400_000
# Each shape costs XLA a compilation and memory that it never frees.
_WIDTHS = (4, 12, 32, 80, 204)
_HEIGHTS = (1, 8, 32, 128, 512)


class Chunk(NamedTuple):
    batches: Array  # [batch, row, inputs and y]; the last batch repeats if there are more steps
    first: int  # steps taken before this chunk
    steps: int
    steps_an_epoch: int = 1
    batch_size: int = 1
    rows_an_epoch: int = 1
    padded: bool = True


def padded_width(weights: int) -> int:
    return next(width for width in _WIDTHS if width > weights)


def padded_height(batch_size: int) -> int:
    """A batch too tall to pad is enough work that the loop runs well without XLA."""
    return next((height for height in _HEIGHTS if height >= batch_size), batch_size)


def steps_an_epoch(rows: int, batch_size: int | None) -> int:
    return math.ceil(rows / (batch_size or rows))


def chunks(problem: Problem, rows: Rows, epochs: int) -> Iterator[Chunk]:
    if problem.settings.batch_size is None:
        return _full_batches(problem, epochs)
    return _mini_batches(problem, rows, epochs, problem.settings.batch_size)


def _full_batches(problem: Problem, epochs: int) -> Iterator[Chunk]:
    """The factor's rows stand in for all the data, and are already divided by their number."""
    width, used = padded_width(problem.size), problem.size + 1
    batch = np.zeros((1, width, width))
    batch[0, :used, :used] = problem.rows
    for first in range(0, epochs, EPOCHS_A_CALL):
        yield Chunk(batch, first, min(EPOCHS_A_CALL, epochs - first))


def _mini_batches(problem: Problem, rows: Rows, epochs: int, batch_size: int) -> Iterator[Chunk]:
    table = _scaled_rows(problem, rows)
    blank = len(rows)
    height = padded_height(batch_size)
    capacity = max(1, _CELLS_A_CALL // (height * table.shape[1]))
    an_epoch = steps_an_epoch(len(rows), batch_size)
    epochs_at_once = max(1, min(EPOCHS_A_CALL, capacity // an_epoch))
    shuffler = np.random.RandomState([problem.settings.seed, 0])
    batches = np.zeros((capacity, height, table.shape[1]))

    for epoch in range(0, epochs, epochs_at_once):
        order = np.full((min(epochs_at_once, epochs - epoch), an_epoch * batch_size), blank)
        for one_epoch in order:
            one_epoch[:blank] = shuffler.permutation(blank)
        order = order.reshape(-1, batch_size)
        if height > batch_size:
            order = np.pad(order, ((0, 0), (0, height - batch_size)), constant_values=blank)
        for at in range(0, len(order), capacity):
            part = order[at : at + capacity]
            table.take(part, axis=0, out=batches[: len(part)], mode="clip")
            first = epoch * an_epoch + at
            yield Chunk(batches, first, len(part), an_epoch, batch_size, len(rows), height in _HEIGHTS)


def _scaled_rows(problem: Problem, rows: Rows) -> Array:
    """Every row in the optimizer's coordinates, and one blank row to pad with."""
    basis = problem.design.basis
    transform = np.zeros((len(problem.transform), padded_width(problem.size)))
    transform[:, : problem.size + 1] = problem.transform
    table = np.zeros((len(rows) + 1, transform.shape[1]))
    for block in blocks(len(rows), basis):
        np.matmul(rows.matrix(basis, block), transform, out=table[:-1][block])
    return table
