"""The problem as the optimizer sees it: its coordinates, its objective and where the minimum is."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import lsq_linear

from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.data.design import Design, triangular
from linreg_core.data.features import Array
from linreg_core.model.model import Model
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.settings import Settings

_TOLERANCE = 1e-6  # converged: this share of the best possible objective above it, or less
_ROUNDING_OF_SPREAD = 1e-12  # errors this small beside the target's spread are rounding
_ROUNDING_OF_SIZE = (
    1e-14  # and so are these beside the target's own size, which matters when it is not centred
)
BLOW_UP = 1e6  # diverged: this many times the starting loss or the variance, whichever is larger
_START_STREAM = 8  # with seed 0 this stream starts the opening line well off in both slope and intercept


class Problem:
    """Weights here are the optimizer's own: one for each kept column, the intercept first."""

    def __init__(self, design: Design, settings: Settings) -> None:
        self.design, self.settings = design, settings
        with np.errstate(all="ignore"):
            # Takes a row [1, terms, y] to the optimizer's row [inputs, y].
            self.transform = _transform(design, settings.scaling)
            self.rows = triangular(design.factor @ self.transform)
            if not np.isfinite(np.sum(self.rows**2)):
                raise InputError("Without scaling, these powers are too large to compute. Turn scaling on.")
        self.size = len(design.kept)
        self.penalised = np.array(design.kept) > 0
        self.unit = design.basis.target.scale / self.transform[-1, -1]  # of the target, per scaled unit
        self.variance = design.variance() / self.unit**2

    @property
    def names(self) -> list[str]:
        terms = self.design.basis.terms
        return [terms[column - 1].name if column else "intercept" for column in self.design.kept]

    def vectors(self, weights: Array) -> Array:
        """Weights, or a stack of them, as vectors of the design."""
        return (weights @ self.transform[:-1, :-1].T - self.transform[:-1, -1]) / self.transform[-1, -1]

    def parameters(self, weights: Array) -> Array:
        """Weights, or a stack of them, as a model's [bias, weights]."""
        return self.design.to_model(self.vectors(weights))

    def weights(self, parameters: Array) -> Array:
        """The inverse of `parameters`."""
        kept = self.design.kept
        scaled = self.design.from_model(parameters) * self.transform[-1, -1] + self.transform[:-1, -1]
        return _solve(self.transform[kept, :-1], scaled[..., kept].T).T

    def as_start(self, weights: Array) -> tuple[Any, ...]:
        """These weights as a `Settings.start`, which means the same line under any scaling."""
        return Model(self.design.basis, self.parameters(weights)).as_start()

    @cached_property
    def start(self) -> Array:
        start, basis = self.settings.start, self.design.basis
        if start == "random":
            return _random_start(self.settings.seed, len(basis.terms) + 1)[self.design.kept]
        if isinstance(start, str):
            return np.full(self.size, float(start == "ones"))
        coefficients, intercept, *centres = start
        if len(coefficients) != len(basis.terms):
            raise InputError(
                f"The start has {count(len(coefficients), 'coefficient')}, "
                f"but the model has {count(len(basis.terms), 'term')}."
            )
        given = np.zeros(1 + len(coefficients))
        given[self.design.kept] = np.array([intercept, *coefficients])[self.design.kept]
        if self.settings.scaling == "none" and not centres:
            return given[self.design.kept]
        with np.errstate(all="ignore"):
            return self.weights(basis.from_powers(*centres) @ given)

    def penalty(self, weights: Array) -> Array:
        w = weights[..., self.penalised]
        return self.settings.l1 * np.abs(w).sum(-1) + self.settings.l2 / 2 * (w * w).sum(-1)

    def objective(self, weights: Array) -> Array:
        """Scaled mean squared error plus the penalty."""
        residuals = weights @ self.rows[:, :-1].T - self.rows[:, -1]
        error = np.einsum("...i,...i", residuals, residuals)
        return error + self.penalty(weights) if self.settings.penalised else error

    def gap(self, weights: Array, axes: list[int] | slice = slice(None)) -> Array:
        """The objective's height above its minimum, as a share of the target's variance.

        Measured from the optimum, since subtracting two large objectives would lose the difference.
        Given `axes`, `weights` holds only those, and the others are at the optimum.
        """
        optimum, pull = (part[axes] for part in self._solution)
        away = (weights - optimum) @ self.smooth[:-1, :-1][:, axes].T
        height = np.einsum("...i,...i", away, away)
        if self.settings.l1:
            height = height + (
                self.settings.l1 * self.penalised[axes] * np.abs(weights) - pull * weights
            ).sum(-1)
        return height / self.variance

    @cached_property
    def best(self) -> float:
        """The lowest possible objective, as a share of the target's variance."""
        return float(self.objective(self.optimum)) / self.variance

    @cached_property
    def rounding(self) -> float:
        """A gap that rounding error alone can leave."""
        mean_square = float(self.rows[:, -1] @ self.rows[:, -1])
        return _ROUNDING_OF_SPREAD**2 + _ROUNDING_OF_SIZE**2 * mean_square / self.variance

    @cached_property
    def tolerance(self) -> float:
        """The largest gap of a run that has converged."""
        return max(_TOLERANCE * self.best, self.rounding)

    def gaps_after(self, weights: Array, epochs: Array) -> Array | None:
        """The gap after each number of further `epochs`. None unless this is plain full-batch descent.

        There the distance along each axis of the bowl shrinks by a fixed factor at every step.
        """
        settings = self.settings
        is_plain = settings.optimizer == "sgd" or (settings.optimizer == "proximal_sgd" and not settings.l2)
        if not is_plain or settings.l1 or settings.batch_size is not None:
            return None
        upper = self.smooth[:-1, :-1]
        axes, stiffness, _ = np.linalg.svd(upper)
        heights = (axes.T @ (upper @ (weights - self.optimum))) ** 2
        factors = (1 - 2 * settings.learning_rate * stiffness**2) ** 2
        with np.errstate(all="ignore"):
            return factors ** epochs[:, None] @ heights / self.variance

    @cached_property
    def ceiling(self) -> float:
        """An objective above this has diverged."""
        with np.errstate(all="ignore"):
            ceiling = BLOW_UP * max(float(self.objective(self.start)), self.variance)
            if not np.isfinite(ceiling * self.unit * self.unit):
                raise InputError("The start is so far from the data that its loss overflows. Start nearer.")
        return ceiling

    @cached_property
    def smooth(self) -> Array:
        """The factor of the squared error and the L2 penalty together."""
        if not self.settings.l2:
            return self.rows
        ridge = np.diag(np.append(self.penalised, 0) * np.sqrt(self.settings.l2 / 2))
        return triangular(np.vstack([self.rows, ridge]))

    @property
    def optimum(self) -> Array:
        return self._solution[0]

    @cached_property
    def _solution(self) -> tuple[Array, Array]:
        """The optimum, and how hard the L1 penalty pulls on each weight there."""
        upper, aim = self.smooth[:-1, :-1], self.smooth[:-1, -1]
        pull, free = np.zeros(self.size), self.penalised
        if not (self.settings.l1 and free.any()):
            return _solve(upper, aim), pull
        # The lasso's dual is least squares in a box, which an active-set method solves exactly.
        lever = _solve(upper, np.eye(self.size)).T[:, free] / 2
        size = np.linalg.norm(lever, axis=0)
        norm = np.linalg.norm(aim[free]) or 1.0
        reach = self.settings.l1 * size / norm
        dual = lsq_linear(
            lever / size, aim / norm, (-reach, reach), "bvls", tol=1e-15, max_iter=20 * self.size
        )
        pull[free] = dual.x * norm / size
        active = ~free
        active[free] = dual.active_mask != 0
        optimum = np.zeros(self.size)
        if active.any():
            face = triangular(self.smooth[:, [*np.flatnonzero(active), -1]])
            pulled = face[:-1, -1] - _solve(face[:-1, :-1], pull[active] / 2, transposed=True)
            optimum[active] = _solve(face[:-1, :-1], pulled)
        return optimum, pull

    @cached_property
    def curvatures(self) -> Array:
        """The second derivatives of the smooth objective along its principal axes, steepest first."""
        return 2 * np.linalg.svd(self.smooth[:-1, :-1], compute_uv=False) ** 2

    @cached_property
    def stable_rate(self) -> float | None:
        """The full-batch learning rate above which this optimizer diverges, where theory gives one."""
        optimizer = OPTIMIZERS[self.settings.optimizer]
        if optimizer.stability is None:
            return None
        steepest = self.curvatures[0]
        if optimizer.proximal and self.settings.l2:  # its exact shrinking damps the step instead
            inputs = self.rows[:-1, :-1]
            steepest = np.linalg.eigvalsh(2 * inputs.T @ inputs - np.diag(self.settings.l2 * self.penalised))[
                -1
            ]
        return optimizer.stability(self.settings.momentum) / float(steepest) if steepest > 0 else None


def _transform(design: Design, scaling: str) -> Array:
    basis, factor, kept = design.basis, design.factor, design.kept
    transform = np.zeros((len(factor), len(kept) + 1))
    if scaling == "none":
        transform[:-1, :-1] = basis.from_powers()[:, kept]
        transform[[0, -1], -1] = basis.target.centre, basis.target.scale
        return transform
    # The factor's first row holds each column's mean, and the rest its spread about the mean.
    for at, column in enumerate([*kept, -1]):
        centred = basis.intercept and column != 0
        spread = np.linalg.norm(factor[int(centred) :, column])
        transform[0, at] = -factor[0, column] / spread if centred else 0
        transform[column, at] = 1 / spread
    if scaling == "decorrelate":
        transform[kept, :-1] = _solve(design.kept_factor[:-1, :-1], np.eye(len(kept)))
    return transform


def _solve(upper: Array, values: Array, transposed: bool = False) -> Array:
    return lapack.dtrtrs(upper, values, trans=transposed)[0]


@lru_cache(maxsize=64)
def _random_start(seed: int, size: int) -> Array:
    # NumPy promises never to change RandomState's stream, so a shared link keeps its start.
    return np.random.RandomState([seed, _START_STREAM]).standard_normal(size)
