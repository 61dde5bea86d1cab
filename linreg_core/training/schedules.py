"""How the learning rate falls over a run. Each function gives an epoch's share of the first rate.

Epochs count from 0 here, `epochs` is their number, and `end` is the share that the schedule falls toward.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_core.common.arrays import Array

_DROPS = 3


def constant(epoch: Array, epochs: int, end: float) -> Array:
    return np.ones(len(epoch))


def exponential(epoch: Array, epochs: int, end: float) -> Array:
    return end ** (epoch / epochs)


def cosine(epoch: Array, epochs: int, end: float) -> Array:
    return end + (1 - end) * (1 + np.cos(np.pi * epoch / epochs)) / 2


def step(epoch: Array, epochs: int, end: float) -> Array:
    return end ** (epoch // math.ceil(epochs / (_DROPS + 1)) / _DROPS)


@dataclass(frozen=True)
class Schedule:
    label: str
    shares: Callable[[Array, int, float], Array]
    reference: str  # Keras's own version, called with the epoch


SCHEDULES = {
    "constant": Schedule("Constant", constant, ""),
    "exponential": Schedule("Exponential", exponential, "ExponentialDecay({rate}, {epochs}, {end})"),
    "cosine": Schedule("Cosine", cosine, "CosineDecay({rate}, {epochs}, alpha={end})"),
    "step": Schedule(
        "Step", step, "ExponentialDecay({rate}, -(-{epochs} // 4), {end} ** (1 / 3), staircase=True)"
    ),
}
