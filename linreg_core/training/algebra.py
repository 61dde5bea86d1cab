"""The two LAPACK routines that the rest is built on: QR, and solving a triangular system."""

import numpy as np
import scipy  # loads `scipy.linalg` only when it is first used

from linreg_core.common.arrays import Array

NARROW = 32  # columns. LAPACK's blocked QR is quicker only on wider matrices.


def qr_upper(matrix: Array) -> Array:
    """R of `matrix` = Q·R, with no more rows than it needs."""
    width = matrix.shape[1]
    if width > NARROW and len(matrix) > width:
        return np.triu(scipy.linalg.lapack.dgeqrt(NARROW, matrix)[0][:width])
    return np.triu(scipy.linalg.lapack.dgeqrf(matrix)[0][:width])


def triangular(matrix: Array) -> Array:
    """R of `matrix` = Q·R, made square, and with no negative number on its diagonal."""
    width = matrix.shape[1]
    upper = np.zeros((width, width))
    upper[: len(matrix)] = qr_upper(matrix)
    return upper * np.where(np.diag(upper) < 0, -1.0, 1.0)[:, None]


def solve(upper: Array, values: Array, transposed: bool = False) -> Array:
    """x such that R·x = values, or Rᵀ·x = values."""
    return scipy.linalg.lapack.dtrtrs(upper, values, trans=transposed)[0]


def inverse(upper: Array) -> Array:
    return solve(upper, np.eye(len(upper)))
