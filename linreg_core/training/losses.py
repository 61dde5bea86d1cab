"""The losses. Each says what one row costs, given its error e = y − prediction.

All are of one family: the cost's slope grows in step with the error, until it reaches a limit on either side.
So a loss is three numbers, and one training loop and one exact solver serve them all.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.lazy_tensorflow import tf

SHARP = 1e300  # a curvature so large that the slope jumps from one limit to the other: a kink


class Shape(NamedTuple):
    """slope(e) = curvature·e, kept between `low` and `high`."""

    curvature: Any
    low: Any = -math.inf
    high: Any = math.inf

    @property
    def has_kink(self) -> bool:
        return bool(self.curvature >= SHARP)

    def scaled(self, unit: float, divisor: float) -> Shape:
        """The same loss for errors that are measured in `unit`s, and divided by `divisor`."""
        curvature = SHARP if self.has_kink else self.curvature * unit * (unit / divisor)
        return Shape(curvature, self.low * (unit / divisor), self.high * (unit / divisor))


def row_losses(errors: tf.Tensor, shape: Shape, roots: tf.Tensor = 1.0) -> tf.Tensor:
    """Both training loops differentiate this. A weighted row's error comes times the root of its weight."""
    slopes = tf.stop_gradient(_slopes(tf, errors, shape, roots))
    return slopes * (errors - slopes * (0.5 / shape.curvature))


def losses_of(errors: Array, shape: Shape, roots: Array | float = 1.0) -> Array:
    """As `row_losses`, for NumPy."""
    slopes = slopes_of(errors, shape, roots)
    return slopes * (errors if shape.has_kink else errors - slopes * (0.5 / shape.curvature))


def slopes_of(errors: Array, shape: Shape, roots: Array | float = 1.0) -> Array:
    with np.errstate(over="ignore"):
        slopes: Array = _slopes(np, errors, shape, roots)
    return slopes


def _slopes(library: Any, errors: Any, shape: Shape, roots: Any) -> Any:
    return library.minimum(library.maximum(errors * shape.curvature, shape.low * roots), shape.high * roots)


@dataclass(frozen=True)
class Loss:
    label: str
    measure: str  # what its mean is called
    shape: Callable[..., Shape]  # takes the settings in `uses`
    code: str  # the same in plain TensorFlow, for the exported script
    uses: tuple[str, ...] = ()

    @property
    def is_quadratic(self) -> bool:
        """If so, its minimum is least squares."""
        return not self.uses and self.shape().high == math.inf


LOSSES = {
    "squared": Loss("Squared", "mean squared error", lambda: Shape(2.0), "e**2"),
    "half_squared": Loss("Half squared", "half the mean squared error", lambda: Shape(1.0), "e**2 / 2"),
    "absolute": Loss("Absolute", "mean absolute error", lambda: Shape(SHARP, -1.0, 1.0), "tf.abs(e)"),
    "huber": Loss(
        "Huber",
        "mean Huber loss",
        lambda huber_delta: Shape(1.0, -huber_delta, huber_delta),
        "tf.where(tf.abs(e) <= {huber_delta}, e**2 / 2, {huber_delta} * (tf.abs(e) - {huber_delta} / 2))",
        uses=("huber_delta",),
    ),
    "quantile": Loss(
        "Quantile",
        "mean pinball loss",
        lambda quantile: Shape(SHARP, quantile - 1, quantile),
        "{quantile} * tf.nn.relu(e) + (1 - {quantile}) * tf.nn.relu(-e)",
        uses=("quantile",),
    ),
}
