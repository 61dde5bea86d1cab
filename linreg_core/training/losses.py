"""The loss of one row, given its residual. Both training loops differentiate this."""

from __future__ import annotations

from linreg_core.common.lazy_tensorflow import tf


def squared(residuals: tf.Tensor) -> tf.Tensor:
    return residuals * residuals
