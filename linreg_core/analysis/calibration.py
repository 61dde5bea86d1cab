"""Reading a fit backwards: the x that gives a measured y, with its interval."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from linreg_core.analysis.inference import Inference
from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.model.basis import Basis

# Where to look, in training ranges from the lowest x: closely inside the range, and ever more widely outside.
_BEYOND = np.geomspace(1e-4, 1e6, 400)
_PLACES = np.concatenate([-_BEYOND[::-1], np.linspace(0, 1, 2_001), 1 + _BEYOND])


@dataclass(frozen=True)
class Solution:
    """An end of the interval is infinite if the fit is too flat on that side to rule any x out."""

    x: float
    std_error: float
    low: float
    high: float
    extrapolated: bool


def can_find_x(basis: Basis) -> bool:
    return len(basis.columns) == 1 and basis.columns[0].kind != "category"


def find_x(inference: Inference, y: float, repeats: int, level: float, weight: float) -> list[Solution]:
    """Every solution within the training range or, if there is none, the nearest one outside it."""
    basis = inference.model.basis
    if not can_find_x(basis):
        raise InputError("Finding x from y needs a model of one column of numbers.")
    if not (np.isfinite(y) and repeats >= 1):
        raise InputError("Give a finite y, and at least 1 reading.")
    column, critical = basis.columns[0], inference.critical(level)
    span = column.high - column.low
    # A function's domain often ends at 0, which the grid must approach closely.
    near_zero = np.geomspace(1e-12, 1, 200) * max(span, abs(column.low))
    grid = np.unique(np.concatenate([column.low + span * _PLACES, near_zero, -near_zero]))

    def miss(x: Array) -> Array:
        return inference.model.predict_values([x]) - y

    def doubt(x: Array) -> Array:
        """The standard error of `miss`: that of the curve and that of the measurement."""
        return inference.errors([x], weight * repeats)[1]

    def slack(x: Array) -> Array:
        return critical * doubt(x) - np.abs(miss(x))

    def solution(x: float) -> Solution:
        nudge = 1e-5 * (min(span, abs(x) or span) if basis.derived else span)
        slope = np.diff(miss(np.array([x - nudge, x + nudge])))[0] / ((x + nudge) - (x - nudge))
        error = float(doubt(np.array([x]))[0] / abs(slope))
        low, high = (_edge(slack, x, onward, error) for onward in (grid[grid < x][::-1], grid[grid > x]))
        return Solution(x, error, low, high, not column.low <= x <= column.high)

    with np.errstate(all="ignore"):
        misses = miss(grid)
        crossings = np.flatnonzero((misses[:-1] * misses[1:] < 0) | ((misses[:-1] == 0) & (misses[1:] != 0)))
        roots = [_root(miss, grid[at], grid[at + 1]) for at in crossings]
        # The sign also changes across a pole, such as that of 1/x.
        roots = [x for x in roots if abs(miss(np.array([x]))[0]) < 1e-4 * (basis.spread + abs(y))]
        inside = [x for x in roots if column.low <= x <= column.high]
        nearest = sorted(roots, key=lambda x: abs(x - (column.low + column.high) / 2))[:1]
        return list(map(solution, inside or nearest))


def _root(function: Callable[[Array], Array], a: float, b: float) -> float:
    def at(x: float) -> float:
        return float(np.nan_to_num(function(np.array([x]))[0]))

    return float(scipy.optimize.brentq(at, a, b, xtol=1e-13 * abs(b - a), disp=False))


def _edge(slack: Callable[[Array], Array], x: float, onward: Array, error: float) -> float:
    """The first place, going `onward` from x, where y leaves the prediction interval."""
    if np.isnan(error):
        return np.nan
    path = np.append(x, onward)
    slacks = slack(path)
    ends = np.flatnonzero(~(slacks > 0))
    if not len(ends):
        return float(np.copysign(np.inf, path[-1] - x))
    if not ends[0] or np.isnan(slacks[ends[0]]):  # a fit with no error, or the end of a function's domain
        return float(path[max(ends[0] - 1, 0)])
    return _root(slack, path[ends[0] - 1], path[ends[0]])
