"""The design matrix [1, terms, y], built a block of rows at a time so that it never exists whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.model.terms import Basis

_BLOCK_CELLS = 400_000
_FEWEST_BLOCK_ROWS = 8_192


@dataclass(frozen=True)
class Rows:
    values: list[Array]  # one array for each feature
    y: Array
    positions: np.ndarray | None  # where these rows are in the frame; None if they are all of it

    def __len__(self) -> int:
        return len(self.y)

    def take(self, chosen: np.ndarray) -> "Rows":
        positions = chosen if self.positions is None else self.positions[chosen]
        return Rows([column[chosen] for column in self.values], self.y[chosen], positions)

    def matrix(self, basis: Basis, block: slice = slice(None)) -> Array:
        """[1, terms, y] for one block of the rows."""
        return basis.matrix([column[block] for column in self.values], self.y[block])


def blocks(row_count: int, basis: Basis) -> Iterator[slice]:
    size = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // (len(basis.terms) + 2))
    return (slice(first, first + size) for first in range(0, row_count, size))
