"""Reduce any number of rows to the triangular factor R of [1, terms, y].

For every vector u, |R·u|² is the mean of (row·u)² over the rows. So R's few rows have the same squared
error and gradient as the whole data set, and everything downstream works on them.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from linreg_core.common.blas import one_thread
from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.data.features import Array, Basis

_BLOCK_CELLS = 400_000  # terms are built a block at a time, so the full matrix never exists
_CACHED_CELLS = 24_000  # a piece of this size is factored without leaving the processor's cache
_EPSILON = float(np.finfo(float).eps)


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


def blocks(rows: int, basis: Basis) -> Iterator[slice]:
    size = max(8_192, _BLOCK_CELLS // (len(basis.terms) + 2))
    return (slice(first, first + size) for first in range(0, rows, size))


@dataclass(frozen=True)
class Design:
    """A "vector" here has one number for each column of [1, terms] and predicts the scaled target."""

    basis: Basis
    rows: int
    factor: Array
    test_factor: Array | None
    kept: list[int]  # the columns of [1, terms] that are fitted
    notes: list[str]

    @cached_property
    def kept_factor(self) -> Array:
        """The factor of the kept columns and y."""
        return triangular(self.factor[:, [*self.kept, -1]])

    @cached_property
    def exact(self) -> Array:
        """The least-squares vector."""
        vector = np.zeros(len(self.factor) - 1)
        vector[self.kept] = solve_triangular(self.kept_factor[:-1, :-1], self.kept_factor[:-1, -1])
        return vector

    def loss(self, vectors: Array, held_out: bool = False) -> Array:
        """Mean squared error, in the data's units, of one vector or of each in a stack."""
        factor = self._factor(held_out)
        residuals = (vectors @ factor[:, :-1].T - factor[:, -1]) * self.basis.target.scale
        return np.einsum("...i,...i", residuals, residuals)

    def variance(self, held_out: bool = False) -> float:
        """The target's variance, which is the loss of always guessing the mean of the same rows."""
        return float(np.sum((self._factor(held_out)[1:, -1] * self.basis.target.scale) ** 2))

    def to_model(self, vectors: Array) -> Array:
        """Vectors as [bias, weights] in the target's own units."""
        parameters = vectors * self.basis.target.scale
        parameters[..., 0] += self.basis.target.centre
        return parameters

    def from_model(self, parameters: Array) -> Array:
        vectors = parameters.copy()
        vectors[..., 0] -= self.basis.target.centre
        return vectors / self.basis.target.scale

    def _factor(self, held_out: bool) -> Array:
        if not held_out:
            return self.factor
        if self.test_factor is None:
            raise InputError("No rows are held out. Set a held-out share above 0.")
        return self.test_factor


def reduce_rows(basis: Basis, train: Rows, test: Rows | None) -> Design:
    with one_thread():
        factor = _factor_of(train, basis)
        test_factor = None if test is None else _factor_of(test, basis)
        basis = replace(basis, spread=float(np.linalg.norm(factor[1:, -1])) * basis.target.scale)
        kept = _independent_columns(factor, basis)
    if not kept:
        raise InputError(
            "Every feature is 0 in every row and there is no intercept, so nothing can be fitted."
        )
    return Design(basis, len(train), factor, test_factor, kept, _notes(basis, kept, len(train)))


def triangular(matrix: Array) -> Array:
    """The square factor R of `matrix` = Q·R, with no negative number on its diagonal."""
    width = matrix.shape[1]
    factor = np.zeros((width, width))
    factor[: len(matrix)] = np.triu(_householder(matrix))
    return factor * np.where(np.diag(factor) < 0, -1.0, 1.0)[:, None]


def _householder(matrix: Array) -> Array:
    """R on and above the diagonal; what lies below it is scratch."""
    width = matrix.shape[1]
    if width > 32 and len(matrix) > width:
        return lapack.dgeqrt(32, matrix)[0][:width]
    return lapack.dgeqrf(matrix)[0][:width]


def _factor_of(rows: Rows, basis: Basis) -> Array:
    """The factor of stacked factors is the factor of the stacked rows, so pieces can be done apart."""
    width = len(basis.terms) + 2
    piece = _CACHED_CELLS // width if width <= 32 else 4_096

    def reduce_block(block: slice) -> Array:
        with np.errstate(all="ignore"):
            matrix = rows.matrix(basis, block)
        pieces = [np.triu(_householder(matrix[at : at + piece])) for at in range(0, len(matrix), piece)]
        return triangular(np.vstack(pieces))

    parts = list(blocks(len(rows), basis))
    if len(parts) == 1:
        return reduce_block(parts[0]) / np.sqrt(len(rows))
    with ThreadPoolExecutor(2) as pool:
        return triangular(np.vstack(list(pool.map(reduce_block, parts)))) / np.sqrt(len(rows))


def _independent_columns(factor: Array, basis: Basis) -> list[int]:
    """Drop each column that earlier ones explain as closely as rounding error allows."""
    size = np.linalg.norm(factor[:, :-1], axis=0)
    # A value near 1e9 was rounded before we centred it, and that error stays.
    offset = np.array([0, *(abs(term.centre) / term.scale * term.power for term in basis.terms)])
    offset[1:] *= [size[at - 1] if term.power > 1 else 1 for at, term in enumerate(basis.terms, start=1)]
    rounding = _EPSILON * (64 * size + 4 * offset)

    kept = list(range(not basis.intercept, len(size)))
    upper, at = triangular(factor[:, kept]) if kept else factor, 0
    while at < len(kept):
        recipe = lapack.dtrtrs(upper[:at, :at], upper[:at, at])[0] if at else np.empty(0)
        if upper[at, at] > rounding[kept[at]] + np.abs(recipe) @ rounding[kept[:at]]:
            at += 1
        else:
            del kept[at]
            upper = triangular(np.delete(upper, at, axis=1)) if kept else upper
    return kept


def _notes(basis: Basis, kept: list[int], rows: int) -> list[str]:
    notes = []
    for feature in (*basis.features, basis.target):
        if feature.kind == "category" and len(feature.levels) == 1 and feature.has_baseline:
            notes.append(f'"{feature.name}" is constant (always "{feature.levels[0]}"), so it adds no term.')
        elif feature.kind == "category" and feature.has_baseline:
            notes.append(
                f'"{feature.name}" is text: its terms compare with the baseline "{feature.levels[0]}".'
            )
        elif feature.kind == "date":
            notes.append(f'"{feature.name}" is a date, counted in days since 1970-01-01.')
    dropped: dict[str, list[str]] = {}
    for at, term in enumerate(basis.terms, start=1):
        if at not in kept:
            feature = basis.features[term.feature]
            if feature.low == feature.high:
                cause = "constant in the training rows"
            elif sum(column < at for column in kept) >= rows:
                cause = f"too many terms for only {count(rows, 'training row')}"
            else:
                cause = "a duplicate or combination of earlier terms"
            dropped.setdefault(cause, []).append(f'"{term.name}"')
    return notes + [
        f"Dropped {', '.join(names)} (coefficient 0): {cause}." for cause, names in dropped.items()
    ]
