"""The sizes of a target and of its errors, measured so that an outlier cannot sway them."""

from dataclasses import dataclass

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.training.coordinates import Coordinates, TargetScale
from linreg_core.training.factor import Factor
from linreg_core.training.losses import LOSSES, Shape
from linreg_core.training.row_minimum import RowProblem

_SAMPLE_ROWS = 1_000
_NORMAL_MAD = 0.6745  # the median size of a normal error, in standard deviations
_HUBER_DELTA = 1.345  # standard deviations: on normal errors this loses only 5% of least squares' efficiency
# With a slope of 1, a step is as long as the learning rate. In this unit the usual rate crosses the data at
# once.
_SPREADS_IN_A_UNIT = 20
_LAST_STEP_OF_NOISE, _LAST_STEP_OF_SPREAD = 3e-4, 1e-3
_USUAL_RATE = 0.1


@dataclass(frozen=True, eq=False)
class Yardstick:
    """From a least-absolute-error fit to a sample of the training rows. All are in the target's units."""

    targets: Array  # of the sample
    spread: float  # of the target about its median, as a standard deviation
    reach: float  # the spread or, if that is more, how far the fit strays from the median (or from 0)
    noise: float  # the errors' spread

    @property
    def huber_delta(self) -> float:
        return float(f"{_HUBER_DELTA * max(self.noise, 1e-4 * self.spread):.3g}")

    @property
    def final_share(self) -> float:
        """How far the usual rate must fall for its steps to be lost in the noise."""
        last_step = min(_LAST_STEP_OF_NOISE * self.noise, _LAST_STEP_OF_SPREAD * self.spread)
        return float(f"{max(1e-7, last_step / (_USUAL_RATE * _SPREADS_IN_A_UNIT * self.reach)):.0e}")

    def target_scale(self, shape: Shape, intercept: bool) -> TargetScale:
        centre = np.quantile(self.targets, shape.high / (shape.high - shape.low)) if intercept else 0.0
        return TargetScale(float(centre), float(_SPREADS_IN_A_UNIT * self.reach), 1 / _SPREADS_IN_A_UNIT)

    def typical_slope(self, shape: Shape) -> float:
        return float(min(np.sqrt(-shape.low) * np.sqrt(shape.high), shape.curvature * self.reach))


def yardstick_of(data: Dataset, factor: Factor) -> Yardstick:
    return data.derived(("yardstick", factor.basis.intercept), lambda: _measure(data, factor))


def _measure(data: Dataset, factor: Factor) -> Yardstick:
    rows, size = data.train, len(factor.kept)
    if len(rows) > (wanted := max(_SAMPLE_ROWS, 10 * size)):
        # NumPy promises never to change RandomState's stream, so a shared link keeps its numbers.
        rows = rows.take(np.unique(np.random.RandomState(0).randint(len(rows), size=wanted)))
    median = float(np.median(rows.y))
    spread = _typical_size(rows.y - median) or factor.basis.spread
    centre = median if factor.basis.intercept else 0.0
    coordinates = Coordinates(factor, "decorrelate", TargetScale(centre, spread, 1))
    table = coordinates.scale_rows(rows, np.empty((len(rows), size + 1)))
    x, y, roots, no_penalty = table[:, :-1], table[:, -1], rows.roots(), np.zeros(size)
    # A faint L2 penalty holds still any term that the sample happens to lack.
    problem = RowProblem(
        x, y, roots, LOSSES["absolute"].shape(), no_penalty, no_penalty + 1e-12, np.eye(size), 1e-9
    )
    fitted = x @ problem.solve()
    # Such a fit passes through as many rows as it has weights, and those say nothing about the noise.
    sizes = np.sort(np.abs(y - fitted) / roots)[size:]
    noise = float(np.median(sizes)) / _NORMAL_MAD * spread if len(sizes) else 0.0
    return Yardstick(rows.y, spread, spread * max(1.0, float(np.sqrt(np.mean(fitted**2)))), noise)


def _typical_size(deviations: Array) -> float:
    """The median size, as a standard deviation. If most are 0, that of the others."""
    sizes = np.abs(deviations)
    return float(np.median(sizes) or (np.median(sizes[sizes > 0]) if sizes.any() else 0)) / _NORMAL_MAD
