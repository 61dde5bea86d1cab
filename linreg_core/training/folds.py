"""The factor of all rows but one fold's, for each fold, from a single pass over the rows."""

from collections.abc import Iterator

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.threads import on_two_cores
from linreg_core.data.design import Rows
from linreg_core.model.basis import Basis
from linreg_core.training.algebra import triangular
from linreg_core.training.factor import Factor, independent_columns, upper_of


class FoldFactors:
    """Gives each fold's number and a factor whose held-out rows are that fold's.

    The factor is None if the other folds lack something that all rows together have, such as a level.
    """

    def __init__(self, rows: Rows, basis: Basis, fold: np.ndarray) -> None:
        self.basis, self.counts = basis, np.bincount(fold)
        members = np.split(np.argsort(fold.astype(np.int16), kind="stable"), np.cumsum(self.counts)[:-1])
        self.totals = np.bincount(fold, rows.weights) / rows.mean_weight

        def reduced(at: int) -> Array:
            own = rows.take(members[at])
            return upper_of(own, basis)[: len(own)] * np.sqrt(self.totals[at])

        self.parts = on_two_cores(reduced, range(len(members)), 5 * len(rows))
        self.kept = independent_columns(triangular(np.vstack(self.parts)) / np.sqrt(self.totals.sum()), basis)

    def __iter__(self) -> Iterator[tuple[int, Factor | None]]:
        return self._each(0, len(self.parts), self.parts[0][:0])

    def _each(self, first: int, end: int, outside: Array) -> Iterator[tuple[int, Factor | None]]:
        """By halves, so that no fold's factor is stacked often. `outside` is that of the other folds."""
        if end - first == 1:
            yield first, self._factor(first, outside)
            return
        middle = (first + end) // 2
        yield from self._each(first, middle, triangular(np.vstack([outside, *self.parts[middle:end]])))
        yield from self._each(middle, end, triangular(np.vstack([outside, *self.parts[first:middle]])))

    def _factor(self, at: int, others: Array) -> Factor | None:
        upper, row_count = (
            others / np.sqrt(self.totals.sum() - self.totals[at]),
            int(self.counts.sum() - self.counts[at]),
        )
        has_spread = np.linalg.norm(upper[1:, -1]) > 1e-12
        if not (self.kept and has_spread) or independent_columns(upper, self.basis) != self.kept:
            return None
        return Factor(self.basis, row_count, upper, self.parts[at] / np.sqrt(self.totals[at]), self.kept, [])
