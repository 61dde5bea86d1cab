"""The design matrix [1, terms, y], built a block of rows at a time so that it never exists whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.threads import on_two_cores
from linreg_core.model.basis import Basis

_BLOCK_CELLS = 800_000
_FEWEST_BLOCK_ROWS = 8_192


@dataclass(frozen=True)
class Rows:
    values: list[Array]  # one array for each of the basis's columns
    y: Array  # the target as written
    positions: np.ndarray | None  # where these rows are in the frame; None if they are all of it
    weights: Array | None = None  # as given, or 1/σ²

    def __len__(self) -> int:
        return len(self.y)

    def take(self, chosen: np.ndarray) -> "Rows":
        """By positions among these rows, or by a mask, which is quicker where it keeps nearly all."""
        positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        *values, y = on_two_cores(lambda column: column[chosen], [*self.values, self.y], len(positions))
        weights = None if self.weights is None else self.weights[chosen]
        return Rows(values, y, positions if self.positions is None else self.positions[positions], weights)

    @cached_property
    def mean_weight(self) -> float:
        return 1.0 if self.weights is None else float(self.weights.mean())

    def mean(self, values: Array) -> float:
        """The weighted mean of a value for each row."""
        return float(np.average(values, weights=self.weights))

    def weighted(self, values: Array) -> Array:
        """A value for each row, times the root of the row's weight. That evens out the spread of errors."""
        return values if self.weights is None else values * np.sqrt(self.weights)

    def roots(self, block: slice = slice(None)) -> Array:
        """The root of each row's weight, with the weights scaled to a mean of 1."""
        if self.weights is None:
            return np.ones(len(self.y[block]))
        return np.sqrt(self.weights[block] / self.mean_weight)

    def matrix(self, basis: Basis, block: slice = slice(None)) -> Array:
        """[1, terms, y] for one block of the rows, scaled so that their mean square is the weighted one."""
        matrix = basis.matrix([column[block] for column in self.values], self.y[block])
        if self.weights is not None:
            matrix *= self.roots(block)[:, None]
        return matrix


def blocks(row_count: int, basis: Basis) -> Iterator[slice]:
    size = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // (len(basis.terms) + 2))
    return (slice(first, first + size) for first in range(0, row_count, size))
