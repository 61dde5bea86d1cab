"""The minimum of squared error under each of many penalties, all from one factor."""

from dataclasses import replace

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.training.algebra import solve
from linreg_core.training.coordinates import Coordinates
from linreg_core.training.factor import Factor
from linreg_core.training.lasso import lasso
from linreg_core.training.settings import Settings
from linreg_core.training.squared_error import SquaredError

_MOST_GUESSES = 6  # of the active set at one penalty, before the slower solver takes over


def minima(factor: Factor, candidates: list[Settings]) -> Array:
    """A vector of the factor for each. Several must be one path: all L1 or all L2, from the largest down."""
    first = candidates[0]
    if len(candidates) == 1:
        objective = SquaredError(
            Coordinates(factor, first.scaling_used if first.penalised else "decorrelate"), first
        )
        return objective.coordinates.vectors(objective.optimum[None])
    coordinates = Coordinates(factor, first.scaling_used)
    upper = SquaredError(coordinates, replace(first, l1=0, l2=0)).full_batch()
    # Halving the loss is the same as doubling the penalty.
    strengths = np.array([each.l1 or each.l2 for each in candidates]) * 2 / first.shape.curvature
    free = int(not coordinates.is_penalised[0])  # the intercept, which comes first
    inner = upper[free:, free:]
    weights = (
        (_lasso_path if first.l1 else _ridge_path)(inner, strengths)
        if len(inner) > 1
        else np.empty((len(strengths), 0))
    )
    if free:
        weights = np.column_stack([(upper[0, -1] - weights @ upper[0, 1:-1]) / upper[0, 0], weights])
    return coordinates.vectors(weights)


def _ridge_path(upper: Array, strengths: Array) -> Array:
    left, sizes, right = np.linalg.svd(upper[:-1, :-1])
    return sizes * (upper[:-1, -1] @ left) / (sizes**2 + strengths[:, None] / 2) @ right


def _lasso_path(upper: Array, strengths: Array) -> Array:
    """While the same weights are in use with the same signs, each is a straight line in the penalty."""
    inputs, target, size = upper[:-1, :-1], upper[:-1, -1], len(upper) - 1
    path, signs, done, guesses = np.zeros((len(strengths), size)), np.zeros(size), 0, 0
    while done < len(strengths):
        rest, is_active, tried = strengths[done:, None], signs != 0, np.zeros((len(strengths) - done, size))
        if is_active.any():
            orthonormal, own = np.linalg.qr(inputs[:, is_active])
            shrinkage = solve(own, solve(own, signs[is_active] / 2, transposed=True))
            tried[:, is_active] = solve(own, target @ orthonormal) - rest * shrinkage
        pulls = 2 * (target - tried @ inputs.T) @ inputs
        is_flipped, is_missing = tried * signs < 0, ~is_active & (np.abs(pulls) > rest * (1 + 1e-9))
        right = int(np.argmax(np.append((is_flipped | is_missing).any(axis=1), True)))
        path[done : done + right] = tried[:right]
        done, guesses = done + right, 1 if right else guesses + 1
        if done < len(strengths) and guesses > _MOST_GUESSES:
            path[done] = lasso(upper, strengths[done], np.ones(size, bool))[0]
            signs, done, guesses = np.sign(path[done]), done + 1, 0
        elif done < len(strengths):
            signs = np.where(is_missing[right], np.sign(pulls[right]), signs * ~is_flipped[right])
    return path
