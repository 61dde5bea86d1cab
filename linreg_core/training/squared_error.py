"""The objective of squared error, worked out on the factor so that it costs nothing per row."""

from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.training.algebra import solve, triangular
from linreg_core.training.coordinates import TOO_LARGE_UNSCALED, Coordinates
from linreg_core.training.lasso import lasso
from linreg_core.training.objective import Objective
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.settings import Settings

_ROUNDING_OF_SPREAD = 1e-12  # errors this small beside the target's spread are rounding
_ROUNDING_OF_SIZE = 1e-14  # and so are these beside its size, which matters when it is not centred
_ANGLES = np.linspace(0, 2 * np.pi, 73)
_BISECTIONS = 14  # places a point of a contour to within a pixel


class SquaredError(Objective):
    def __init__(self, coordinates: Coordinates, settings: Settings) -> None:
        super().__init__(coordinates, settings)
        self.shape, self.unit = settings.shape, coordinates.unit**2
        self._share = self.shape.curvature / 2  # of the squared error
        with np.errstate(all="ignore"):
            self._rows = triangular(coordinates.factor.upper @ coordinates.transform)  # of [inputs, y]
            self._upper = self._rows * np.sqrt(self._share)
            if not np.isfinite(np.sum(self._upper**2)):
                raise InputError(TOO_LARGE_UNSCALED)
        self.scale = self._share * coordinates.factor.variance() / self.unit
        mean_square = float(self._upper[:, -1] @ self._upper[:, -1])
        self.rounding = _ROUNDING_OF_SPREAD**2 + _ROUNDING_OF_SIZE**2 * mean_square / self.scale

    def error(self, weights: Array) -> Array:
        residuals = weights @ self._upper[:, :-1].T - self._upper[:, -1]
        return np.einsum("...i,...i", residuals, residuals)

    def loss(self, weights: Array, held_out: bool = False) -> Array:
        return self._share * self.coordinates.factor.loss(self.coordinates.vectors(weights), held_out)

    def full_batch(self) -> Array:
        return self._rows

    def strongest_pull(self) -> float:
        rest = self._upper[int(not self.coordinates.is_penalised[0]) :]  # what the intercept leaves
        return float(np.abs(2 * rest[:, -1] @ rest[:, :-1]).max())

    def movement(self, steps: Array) -> Array:
        return np.linalg.norm(steps @ self._upper[:, :-1].T, axis=-1) / np.sqrt(self.scale)

    @cached_property
    def _smooth(self) -> Array:
        """The factor of the squared error and the L2 penalty together. The penalty acts as extra rows."""
        if not self.settings.l2:
            return self._upper
        ridge = np.diag(np.append(self.coordinates.is_penalised, 0) * np.sqrt(self.settings.l2 / 2))
        return triangular(np.vstack([self._upper, ridge]))

    @cached_property
    def _solution(self) -> tuple[Array, Array]:
        """The optimum, and the L1 penalty's subgradient there."""
        if self.settings.l1 and self.coordinates.is_penalised.any():
            return lasso(self._smooth, self.settings.l1, self.coordinates.is_penalised)
        return solve(self._smooth[:-1, :-1], self._smooth[:-1, -1]), np.zeros(self.coordinates.size)

    @property
    def optimum(self) -> Array:
        return self._solution[0]

    def gap(self, weights: Array, axes: list[int] | slice = slice(None)) -> Array:
        # Measured from the optimum, since subtracting two large objectives would lose the difference.
        optimum, subgradient = (part[axes] for part in self._solution)
        away = (weights - optimum) @ self._smooth[:-1, :-1][:, axes].T
        height = np.einsum("...i,...i", away, away)
        if self.settings.l1:
            strengths = self.settings.l1 * self.coordinates.is_penalised[axes]
            height = height + (strengths * np.abs(weights) - subgradient * weights).sum(-1)
        return height / self.scale

    @cached_property
    def _curvatures(self) -> Array:
        """The second derivatives of the smooth part along the axes of its bowl, steepest first."""
        return 2 * np.linalg.svd(self._smooth[:-1, :-1], compute_uv=False) ** 2

    @property
    def elongation(self) -> float:
        with np.errstate(all="ignore"):
            return float(self._curvatures[0] / self._curvatures[-1])

    @cached_property
    def stable_rate(self) -> float | None:
        settings, optimizer = self.settings, OPTIMIZERS[self.settings.optimizer]
        if optimizer.stability is None:
            return None
        steepest = self._curvatures[0]
        if optimizer.proximal and settings.l2:
            # A proximal rule divides by (1 + rate·L2), which damps each step where a gradient would add to
            # it.
            hessian = 2 * self._upper[:-1, :-1].T @ self._upper[:-1, :-1]
            steepest = np.linalg.eigvalsh(hessian - np.diag(settings.l2 * self.coordinates.is_penalised))[-1]
        return optimizer.stability(settings.momentum) / float(steepest) if steepest > 0 else None

    def gaps_after(self, weights: Array, epochs: Array) -> Array | None:
        """Each step of plain descent shrinks the distance along each axis of the bowl by a fixed ratio."""
        settings = self.settings
        is_plain = settings.optimizer == "sgd" or (settings.optimizer == "proximal_sgd" and not settings.l2)
        if not is_plain or settings.l1 or settings.batch_size is not None or settings.decays:
            return None
        upper = self._smooth[:-1, :-1]
        directions, singular_values, _ = np.linalg.svd(upper)
        heights = (directions.T @ (upper @ (weights - self.optimum))) ** 2
        ratios = (1 - 2 * settings.learning_rate * singular_values**2) ** 2
        with np.errstate(all="ignore"):
            return ratios ** epochs[:, None] @ heights / self.scale

    def contours(self, axes: list[int], gaps: Array, view_size: float) -> Array:
        """Traced along rays from the optimum, since a grid would miss a narrow ravine altogether."""
        upper = triangular(self._smooth[:, axes])
        _, singular_values, directions = np.linalg.svd(upper)
        radii = np.sqrt(gaps * self.scale)[:, None] / np.maximum(singular_values, 1e-300)
        # An ellipse far longer than the view is aimed at as a shorter one, so that more points fall in view.
        aspect = np.minimum(radii, 3 * view_size)
        rays = (np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * aspect[:, None, :]) @ directions
        rise = np.sum((rays @ upper.T) ** 2, axis=-1)
        with np.errstate(all="ignore"):
            outer = np.minimum(np.sqrt(gaps[:, None] * self.scale / rise), 1e3)
        centre = self.optimum[axes]
        if self.settings.l1:  # the penalty only adds height, so the curve lies inside that ellipse
            inner = np.zeros_like(outer)
            for _ in range(_BISECTIONS):
                middle = (inner + outer) / 2
                above = self.gap(centre + middle[..., None] * rays, axes) > gaps[:, None]
                inner, outer = np.where(above, inner, middle), np.where(above, middle, outer)
        return centre + outer[..., None] * rays
