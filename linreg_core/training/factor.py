"""Reduce any number of rows to the triangular factor R of [1, terms, y].

For every vector u, |R·u|² is the (weighted) mean of (row·u)² over the rows. So R's few rows have the same
squared error and gradient as the whole data set, and an epoch's cost does not grow with the data.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.blas import one_thread
from linreg_core.common.errors import InputError
from linreg_core.common.threads import on_two_cores
from linreg_core.common.words import count
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows, blocks
from linreg_core.model.basis import Basis
from linreg_core.training.algebra import NARROW, qr_upper, solve, triangular

_CACHED_CELLS = 24_000  # a piece of this size is factored without leaving the processor's cache
_WIDE_PIECE_ROWS = 4_096
_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Factor:
    """A "vector" here has one number for each column of [1, terms], and predicts the scaled target."""

    basis: Basis
    row_count: int
    upper: Array  # R of the training rows. Its first row holds each column's mean, and the rest its spread.
    test_upper: Array | None
    kept: list[int]  # the columns of [1, terms] that are fitted, in the order of the optimizer's weights
    notes: list[str]

    @cached_property
    def kept_upper(self) -> Array:
        """R of the kept columns and y."""
        return triangular(self.upper[:, [*self.kept, -1]])

    @property
    def term_spreads(self) -> Array:
        """The standard deviation of each column of [1, terms]."""
        return np.linalg.norm(self.upper[1:, :-1], axis=0)

    @property
    def term_means(self) -> Array:
        """The mean of each column of [1, terms]."""
        return self.upper[0, :-1] / self.upper[0, 0]

    def loss(self, vectors: Array, held_out: bool = False) -> Array:
        """Mean squared error, in the data's units, of one vector or of each in a stack."""
        upper = self._upper(held_out)
        residuals = (vectors @ upper[:, :-1].T - upper[:, -1]) * self.basis.target.scale
        return np.einsum("...i,...i", residuals, residuals)

    def variance(self, held_out: bool = False) -> float:
        """The target's variance, which is the loss of always guessing the mean of the same rows."""
        return float(np.sum((self._upper(held_out)[1:, -1] * self.basis.target.scale) ** 2))

    def to_model(self, vectors: Array) -> Array:
        """Vectors as [bias, weights] in the target's own units."""
        parameters = vectors * self.basis.target.scale
        parameters[..., 0] += self.basis.target.centre
        return parameters

    def from_model(self, parameters: Array) -> Array:
        vectors = parameters.copy()
        vectors[..., 0] -= self.basis.target.centre
        return vectors / self.basis.target.scale

    def _upper(self, held_out: bool) -> Array:
        if not held_out:
            return self.upper
        if self.test_upper is None:
            raise InputError("No rows are held out. Set a held-out share above 0.")
        return self.test_upper


def factor_of(data: Dataset, intercept: bool = True) -> Factor:
    """Computed once for each data set, however many runs use it."""
    return data.derived(("factor", intercept), lambda: _reduce(data, data.basis_for(intercept)))


def _reduce(data: Dataset, basis: Basis) -> Factor:
    with one_thread():
        upper = upper_of(data.train, basis)
        test_upper = None if data.test is None else upper_of(data.test, basis)
        basis = basis.with_spread(float(np.linalg.norm(upper[1:, -1])) * basis.target.scale)
        kept = independent_columns(upper, basis)
    if not kept:
        raise InputError(
            "Every feature is 0 in every row and there is no intercept, so nothing can be fitted."
        )
    notes = [*basis.notes, *_dropped_terms(basis, kept, len(data.train))]
    return Factor(basis, len(data.train), upper, test_upper, kept, notes)


def upper_of(rows: Rows, basis: Basis) -> Array:
    """The factor of stacked factors is the factor of the stacked rows, so pieces can be done apart."""
    width = len(basis.terms) + 2
    piece = _CACHED_CELLS // width if width <= NARROW else _WIDE_PIECE_ROWS

    def reduce_block(block: slice) -> Array:
        matrix = rows.matrix(basis, block)
        pieces = [qr_upper(matrix[at : at + piece]) for at in range(0, len(matrix), piece)]
        return triangular(np.vstack(pieces))

    parts = on_two_cores(reduce_block, list(blocks(len(rows), basis)))
    return (triangular(np.vstack(parts)) if parts[1:] else parts[0]) / np.sqrt(len(rows))


def independent_columns(upper: Array, basis: Basis) -> list[int]:
    """Drop each column that earlier ones explain as closely as rounding error allows."""
    sizes = np.linalg.norm(upper[:, :-1], axis=0)
    # Generous bounds on each column's rounding error: from factoring it, and from the numbers as given.
    rounding = _EPSILON * (64 * sizes + 4 * basis.rounding_gains(sizes))

    kept = list(basis.fitting_order)
    upper, at = triangular(upper[:, kept]) if kept else upper, 0
    while at < len(kept):
        # The diagonal is what the earlier columns leave unexplained. Their own errors add to its error.
        combination = solve(upper[:at, :at], upper[:at, at]) if at else np.empty(0)
        if upper[at, at] > rounding[kept[at]] + np.abs(combination) @ rounding[kept[:at]]:
            at += 1
        else:
            del kept[at]
            upper = triangular(np.delete(upper, at, axis=1)) if kept else upper
    return kept


def _dropped_terms(basis: Basis, kept: list[int], row_count: int) -> list[str]:
    dropped: dict[str, list[str]] = {}
    order = basis.fitting_order
    for at, term in enumerate(basis.terms, start=1):
        if at not in kept:
            if all(variable.column.low == variable.column.high for variable, _ in term.factors):
                cause = "constant in the training rows"
            elif len(set(kept) & set(order[: order.index(at)])) >= row_count:
                cause = f"too many terms for only {count(row_count, 'training row')}"
            else:
                cause = "a duplicate or combination of earlier terms"
            dropped.setdefault(cause, []).append(f'"{term.name}"')
    return [f"Dropped {', '.join(names)} (coefficient 0): {cause}." for cause, names in dropped.items()]
