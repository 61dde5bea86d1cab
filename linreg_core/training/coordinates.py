"""The optimizer's coordinates: what scaling does to the rows, and how its weights become a model."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.data.design import Rows, blocks
from linreg_core.model.model import Model
from linreg_core.training.algebra import inverse, solve, triangular
from linreg_core.training.factor import Factor

TOO_LARGE_UNSCALED = "Without scaling, these powers are too large to compute. Turn scaling on."
_START_STREAM = 8  # with seed 0 this stream starts the opening line well off in both slope and intercept


class TargetScale(NamedTuple):
    """In place of the target's mean and standard deviation."""

    centre: float
    unit: float
    spread: float  # the data's, in that unit. A random start, or one of ones, is of this size.


class Coordinates:
    """Weights here are the optimizer's own: one for each kept column, the intercept first."""

    def __init__(self, factor: Factor, scaling: str, target: TargetScale | None = None) -> None:
        self.factor, self.basis, self.scaling = factor, factor.basis, scaling
        with np.errstate(all="ignore"):
            # Takes a row [1, terms, y] to the optimizer's row [inputs, y].
            self.transform = _transform(factor, scaling)
        self.target = None if scaling == "none" else target
        if self.target:
            own = self.basis.target
            self.transform[[0, -1], -1] = (
                np.array([own.centre - self.target.centre, own.scale]) / self.target.unit
            )
        self.size = len(factor.kept)
        self.is_penalised = np.array(factor.kept) > 0  # all but the intercept
        self.unit = self.basis.target.scale / self.transform[-1, -1]  # one scaled unit in the target's units

    @property
    def names(self) -> list[str]:
        names = ["intercept", *self.basis.shown_names]
        return [names[column] for column in self.factor.kept]

    @cached_property
    def factor_of_inputs(self) -> Array:
        """R of the optimizer's inputs, without y."""
        with np.errstate(all="ignore"):
            upper = triangular(self.factor.upper @ self.transform[:, :-1])
            if not np.isfinite(np.sum(upper**2)):
                raise InputError(TOO_LARGE_UNSCALED)
        return upper

    def scale_rows(self, rows: Rows, out: Array) -> Array:
        """Write [inputs, y] for each row, times the root of any weight, into `out`. The rest gets zeros."""
        transform = np.zeros((len(self.transform), out.shape[1]))
        transform[:, : self.size + 1] = self.transform
        for block in blocks(len(rows), self.basis):
            if out.strides[0] < out.strides[1]:  # NumPy writes quickly only into rows that are contiguous
                np.matmul(transform.T, rows.matrix(self.basis, block).T, out=out[block].T)
            else:
                np.matmul(rows.matrix(self.basis, block), transform, out=out[block])
        return out

    def vectors(self, weights: Array) -> Array:
        """Weights, or a stack of them, as vectors of the factor."""
        return (weights @ self.transform[:-1, :-1].T - self.transform[:-1, -1]) / self.transform[-1, -1]

    def parameters(self, weights: Array) -> Array:
        """Weights, or a stack of them, as a model's [bias, weights]."""
        return self.factor.to_model(self.vectors(weights))

    def weights(self, parameters: Array) -> Array:
        """The inverse of `parameters`."""
        kept = self.factor.kept
        scaled = self.factor.from_model(parameters) * self.transform[-1, -1] + self.transform[:-1, -1]
        return solve(self.transform[kept, :-1], scaled[..., kept].T).T

    def as_start(self, weights: Array) -> tuple[Any, ...]:
        """These weights as a `Settings.start`, which means the same line under any scaling."""
        return Model(self.basis, self.parameters(weights)).as_start()

    def from_start(self, start: str | tuple[Any, ...], seed: int) -> Array:
        """The weights that a `Settings.start` stands for."""
        basis, kept, spread = self.basis, self.factor.kept, self.target.spread if self.target else 1.0
        if start == "random":
            return spread * _random_start(seed, len(basis.terms) + 1)[kept]
        if isinstance(start, str):
            return np.full(self.size, spread * (start == "ones"))
        coefficients, intercept, *centres = start
        if len(coefficients) != len(basis.terms):
            raise InputError(
                f"The start has {count(len(coefficients), 'coefficient')}, "
                f"but the model has {count(len(basis.terms), 'term')}."
            )
        given = np.zeros(1 + len(coefficients))
        given[kept] = np.array([intercept, *coefficients])[kept]
        if self.scaling == "none" and not centres:
            return given[kept]
        with np.errstate(all="ignore"):
            return self.weights(basis.from_powers(*centres) @ given)


def stretches(size: int) -> Array:
    """How much longer the bowl is made along each weight. Any two neighbours make a ravine."""
    return np.resize([1.0, 3.0], size)


def _transform(factor: Factor, scaling: str) -> Array:
    basis, upper, kept = factor.basis, factor.upper, factor.kept
    transform = np.zeros((len(upper), len(kept) + 1))
    if scaling == "none":  # undo the centring and scaling that the model's terms have built in
        transform[:-1, :-1] = basis.from_powers()[:, kept]
        transform[[0, -1], -1] = basis.target.centre, basis.target.scale
        return transform
    for at, column in enumerate([*kept, -1]):
        is_centred = basis.intercept and column != 0
        mean, spread = upper[0, column], np.linalg.norm(upper[int(is_centred) :, column])
        transform[0, at] = -mean / spread if is_centred else 0
        transform[column, at] = 1 / spread
    if scaling != "standardize":
        transform[kept, :-1] = inverse(factor.kept_upper[:-1, :-1])
    if scaling == "stretch":
        transform[:, :-1] /= stretches(len(kept))
    return transform


@lru_cache(maxsize=64)
def _random_start(seed: int, size: int) -> Array:
    # NumPy promises never to change RandomState's stream, so a shared link keeps its start.
    return np.random.RandomState([seed, _START_STREAM]).standard_normal(size)
