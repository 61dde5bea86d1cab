"""What an optimizer minimises: a mean loss in its own coordinates, plus the penalty.

The verdict, the sweep and the charts know an objective only through this interface.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.training.coordinates import Coordinates
from linreg_core.training.losses import Shape
from linreg_core.training.settings import Settings


class Objective(ABC):
    """Each method takes one set of weights or a stack of them."""

    shape: Shape  # of the loss in the optimizer's coordinates
    unit: float  # `error` times this is the loss in the data's units
    scale: float  # the objective of errors as large as the target's spread. Gaps are shares of it.
    margin = 1e-6  # converged: this share of the best possible objective above it, or less
    rounding: float  # a gap that rounding error alone can leave

    def __init__(self, coordinates: Coordinates, settings: Settings) -> None:
        self.coordinates, self.settings = coordinates, settings

    @abstractmethod
    def error(self, weights: Array) -> Array:
        """The mean loss of the training rows, in the optimizer's coordinates."""

    @abstractmethod
    def loss(self, weights: Array, held_out: bool = False) -> Array:
        """The mean loss in the data's units."""

    @property
    @abstractmethod
    def optimum(self) -> Array:
        """The weights at the minimum."""

    @abstractmethod
    def gap(self, weights: Array, axes: list[int] | slice = slice(None)) -> Array:
        """The height above the minimum, as a share of `scale`.

        Given `axes`, `weights` holds only those, and the others are at the optimum.
        """

    @abstractmethod
    def movement(self, steps: Array) -> Array:
        """How far each step moves the predictions, as a share of the target's spread."""

    @abstractmethod
    def full_batch(self) -> Array:
        """The rows that the loop trains on, when a batch is all of them."""

    @abstractmethod
    def contours(self, axes: list[int], gaps: Array, view_size: float) -> Array:
        """A closed curve around the optimum for each of `gaps`, indexed by [curve, point, axis]."""

    @abstractmethod
    def strongest_pull(self) -> float:
        """About the least L1 penalty that holds every penalised weight at 0."""

    def creases(self, axes: list[int], view_size: float) -> Array:
        """Straight lines along which the slope jumps, indexed by [line, end, axis]."""
        return np.empty((0, 2, 2))

    def remember(self, weights: Array, errors: Array) -> None:  # noqa: B027
        """Told each `error` that the training loop finds. Only one that is costly to find need keep it."""

    @property
    def elongation(self) -> float | None:
        """The steepest curvature over the flattest: 1 for a round bowl. None if curvature varies."""
        return None

    @property
    def stable_rate(self) -> float | None:
        """The full-batch learning rate above which the optimizer diverges, where theory gives one."""
        return None

    def gaps_after(self, weights: Array, epochs: Array) -> Array | None:
        """The gap after each number of further `epochs`, where theory gives it."""
        return None

    def value(self, weights: Array) -> Array:
        return self.error(weights) + self.penalty(weights) if self.settings.penalised else self.error(weights)

    def penalty(self, weights: Array) -> Array:
        w = weights[..., self.coordinates.is_penalised]
        return self.settings.l1 * np.abs(w).sum(-1) + self.settings.l2 / 2 * (w * w).sum(-1)

    def on_slice(self, axes: list[int], points: Array) -> Array:
        """Full weights for points given along `axes` only. The other weights are at the optimum."""
        weights = np.broadcast_to(self.optimum, (*points.shape[:-1], len(self.optimum))).copy()
        weights[..., axes] = points
        return weights

    @cached_property
    def best(self) -> float:
        """The lowest possible value, as a share of `scale`."""
        return float(self.value(self.optimum)) / self.scale

    @cached_property
    def tolerance(self) -> float:
        """The largest gap of a run that has converged."""
        return max(self.margin * self.best, self.rounding)
