"""The exact minimum of ½·wᵀ·Q·w − gᵀ·w + Σ loss(yᵢ − xᵢ·w), for losses whose slope has limits.

At the minimum each row has a slope aᵢ within its limits, and the slopes balance: Q·w − g = Xᵀ·a. A row whose
slope is at neither limit has the error aᵢ·softness, which for a kink is 0. Mehrotra's predictor-corrector
method solves those conditions by Newton steps that keep every slope strictly inside its limits.
"""

from typing import NamedTuple

import numpy as np

from linreg_core.common.arrays import Array

_MOST_STEPS = 100
_STOP_SHORT = 0.9995  # of the way to the nearest limit


class Terms(NamedTuple):
    """One entry, or one row of `x`, for each loss in the sum."""

    x: Array
    y: Array
    softness: Array  # 1 / curvature
    low: Array
    high: Array


def minimum(terms: Terms, quadratic: Array, linear: Array, start: Array, precision: float) -> Array:
    """`precision` is how far each term may leave the sum above its minimum."""
    x, y, softness, low, high = terms
    w, errors = start.copy(), y - x @ start
    # Row 0 is for the upper limits and row 1 for the lower: how far each slope is from its limit, and how
    # much of the error that limit takes up. At the minimum, one of the two is 0.
    sides = np.array([[1.0], [-1.0]])
    room = np.array([high, -low])
    taken = np.maximum(sides * errors, 0) + (
        np.median(np.abs(errors)) + 1e3 * precision / np.mean(high - low)
    )
    for _ in range(_MOST_STEPS):
        slopes = np.where(room[0] < room[1], high - room[0], low + room[1])
        duality_gap = np.vdot(room, taken) / room.size
        unexplained = y - x @ w - softness * slopes
        imbalance = x.T @ slopes + linear - quadratic @ w
        if duality_gap < precision:
            break
        ratios = taken / room
        give = 1 / (softness + ratios[0] + ratios[1])  # how readily each slope follows its error
        normal = quadratic + (x.T * give) @ x
        normal[np.diag_indices_from(normal)] += 1e-14 * np.trace(normal)  # where the minimum is not unique

        wanted = np.zeros_like(room)  # what room·taken should become, over room
        for is_corrector in (False, True):
            pull = unexplained - wanted[0] + wanted[1]
            w_step = np.linalg.solve(normal, x.T @ (give * pull) + imbalance)
            room_step = sides * (give * (x @ w_step - pull))
            taken_step = wanted - taken - ratios * room_step
            shrinkage = max(-(room_step / room).min(), -(taken_step / taken).min())
            length = _STOP_SHORT / max(shrinkage, _STOP_SHORT)
            if not is_corrector:
                reached = np.vdot(room + length * room_step, taken + length * taken_step) / room.size
                wanted = (duality_gap * (reached / duality_gap) ** 3 - room_step * taken_step) / room
        w += length * w_step
        room += length * room_step
        taken += length * taken_step
    return w
