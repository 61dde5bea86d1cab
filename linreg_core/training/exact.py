"""The least-squares fit in closed form, with the algebra that its statistics need."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.blas import one_thread
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows, blocks
from linreg_core.model.model import Model
from linreg_core.training.algebra import inverse, solve, triangular
from linreg_core.training.factor import Factor, factor_of, upper_of

_LOST = 1e-7  # a term that keeps less than this share of its own spread has gone


def least_squares(data: Dataset, intercept: bool = True) -> Model:
    """The exact least-squares model of the training rows.

    Args:
        data: The rows and columns to fit.
        intercept: False forces the fit through the origin.
    """
    return ExactFit(factor_of(data, intercept)).model


class ExactFit:
    """X is [1, terms] of the training rows, with any weights scaled to a mean of 1.

    An array has a value for each column; NaN if it is dropped.
    """

    def __init__(self, factor: Factor) -> None:
        self._factor = factor
        self.basis, self.kept, self.row_count = factor.basis, factor.kept, factor.row_count
        target, upper = factor.basis.target, factor.kept_upper
        vector = np.zeros(len(factor.upper) - 1)
        vector[self.kept] = solve(upper[:-1, :-1], upper[:-1, -1])
        self.model = Model(self.basis, factor.to_model(vector))
        self.mean_squared_error = (upper[-1, -1] * target.scale) ** 2
        self.target_mean = target.centre + factor.upper[0, -1] * target.scale
        self.target_variance = factor.variance()

    def without_higher_terms(self) -> "ExactFit":
        """The fit without powers and products, unless the model has nothing else."""
        kept = [column for column in self.kept if not column or self.basis.terms[column - 1].degree == 1]
        kept = kept if any(kept) else self.kept
        return self if kept == self.kept else ExactFit(replace(self._factor, kept=kept))

    @cached_property
    def _whitening(self) -> Array:
        """W such that X·W has orthonormal columns, and so W·Wᵀ = (XᵀX)⁻¹."""
        whitening = np.zeros((len(self.model.parameters), len(self.kept)))
        whitening[self.kept] = inverse(self._factor.kept_upper[:-1, :-1]) / np.sqrt(self.row_count)
        return whitening

    @cached_property
    def unit_errors(self) -> Array:
        """The standard errors that the plain coefficients would have if the noise had size 1."""
        errors = np.full(len(self._whitening), np.nan)
        with np.errstate(all="ignore"):
            to_plain = self.basis.to_powers()[:, self.kept]
            errors[self.kept] = np.linalg.norm(to_plain @ self._whitening[self.kept], axis=1)[self.kept]
        return errors

    def inflation(self) -> Array:
        """Each plain coefficient's variance inflation factor. The intercept has none."""
        with np.errstate(all="ignore"):
            spreads = self._spreads(self._factor.upper[:, :-1] @ self.basis.from_powers())
            return np.append(np.nan, (self.unit_errors * spreads)[1:] ** 2 * self.row_count)

    def inflation_between_features(self) -> Array:
        """Each term's variance inflation against the terms that share no column with it.

        `inflation` also counts a column's own powers, products and levels, which are alike by construction.
        """
        kept, spreads = np.array(self.kept), self._spreads(self._factor.upper[:, :-1])
        owners = [self.basis.term_columns[at - 1] if at else frozenset[str]() for at in self.kept]
        inflation = np.full(len(spreads), np.nan)
        for columns in set(filter(None, owners)):
            is_related = np.array([bool(columns & each) for each in owners])
            related, is_own = kept[is_related], np.array([columns == each for each in owners])[is_related]
            # The pseudo-inverse of this part of W holds what the other columns leave unexplained of these.
            unexplained = np.linalg.norm(np.linalg.pinv(self._whitening[related]), axis=0)
            inflation[related[is_own]] = ((spreads[related] / unexplained) ** 2 * self.row_count)[is_own]
        return inflation

    def _spreads(self, upper: Array) -> Array:
        """Each column's spread about its mean or, if the model has no constant, about zero."""
        return np.linalg.norm(upper[int(self.basis.has_constant) :], axis=0)

    def orthonormal(self, values: list[Array]) -> Array:
        """Rows with these values, in coordinates where the columns of X are orthonormal."""
        with np.errstate(all="ignore"):
            return self.basis.matrix(values) @ self._whitening

    def leverage(self, values: list[Array]) -> Array:
        """x·(XᵀX)⁻¹·x for each row x with these values, before any weight of its own."""
        leverage = np.empty(len(values[0]))
        for block in blocks(len(leverage), self.basis):
            rows = self.orthonormal([column[block] for column in values])
            leverage[block] = np.einsum("ij,ij->i", rows, rows)
        return leverage


def fit_each(factor: Factor, rows: Rows, size: int) -> tuple[Array, Array, Array]:
    """Least squares on each run of `size` rows: parameters, coefficients' standard errors, and spare rows.

    They are NaN for a run that cannot tell apart all the terms that `factor`'s own rows can.
    """
    basis, kept, width = factor.basis, factor.kept, len(factor.kept)
    uppers = np.zeros((len(rows) // size, width + 1, width + 1))
    if len(uppers) == 1:  # a large sample is quicker in blocks
        with one_thread():
            uppers[0] = triangular(upper_of(rows, basis)[:, [*kept, -1]]) * np.sqrt(size)
    else:
        columns = rows.matrix(basis).T[[*kept, -1]].reshape(width + 1, -1, size)
        uppers[:, :size] = np.linalg.qr(columns.transpose(1, 2, 0), mode="r")
    diagonals = np.abs(np.diagonal(uppers, axis1=1, axis2=2))[:, :-1]
    is_usable = (diagonals > _LOST * np.sqrt(size) * np.diag(factor.kept_upper)[:-1]).all(axis=1)
    inverses = np.linalg.inv(np.where(is_usable[:, None, None], uppers[:, :-1, :-1], np.eye(width)))
    vectors = np.zeros((len(uppers), len(basis.terms) + 1))
    vectors[:, kept] = (inverses @ uppers[:, :-1, -1:])[:, :, 0]
    spare = (
        size if rows.weights is None else np.count_nonzero(rows.weights.reshape(-1, size), axis=1)
    ) - np.full(len(uppers), width)
    noise = np.abs(uppers[:, -1, -1]) * basis.target.scale / np.sqrt(np.where(spare > 0, spare, np.nan))
    errors = noise[:, None] * np.linalg.norm(basis.to_powers()[:, kept] @ inverses, axis=2)
    unknown = np.where(is_usable, 0, np.nan)[:, None]
    return factor.to_model(vectors) + unknown, errors + unknown, spare
