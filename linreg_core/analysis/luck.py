"""What many samples say: which intervals miss, bias against variance, a bootstrap interval and a p-value."""

import numpy as np
import scipy

from linreg_core.analysis.resampling import Resamples
from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.data.generator import Recipe
from linreg_core.model.basis import Basis

_PROBED_ROWS = 500


def true_coefficients(data: Dataset, basis: Basis, recipe: Recipe) -> Array | None:
    """The intercept and coefficients that made the data. None if the model cannot be that rule."""
    if (probes := _probes(data, recipe)) is None:
        return None
    terms = basis.matrix(probes.values) * np.append(basis.intercept, np.ones(len(basis.terms)))
    parameters, _, rank, _ = np.linalg.lstsq(terms, probes.y)
    is_exact = np.abs(terms @ parameters - probes.y).max() <= 1e-9 * (np.abs(probes.y).max() or 1)
    if not is_exact or rank < len(parameters) - (not basis.intercept) or rank >= len(terms):
        return None
    coefficients = basis.to_powers() @ parameters
    return np.where(np.abs(coefficients) < 1e-9 * np.abs(coefficients).max(), 0.0, coefficients)


def bias_and_variance(data: Dataset, recipe: Recipe, found: Resamples) -> tuple[float, float] | None:
    """The squared bias and the variance of the predictions, averaged over the training rows' places."""
    if (probes := _probes(data, recipe)) is None or found.is_usable.sum() < 2:
        return None
    heights = found.heights(probes.values)[found.is_usable]
    variance = float(heights.var(axis=0, ddof=1).mean())
    # The mean of a few fits is itself off by chance, which is no bias.
    return max(
        0.0, float(np.mean((heights.mean(axis=0) - probes.y) ** 2)) - variance / len(heights)
    ), variance


def intervals(found: Resamples, at: int, level: float) -> Array:
    """Each sample's textbook interval for one coefficient, as [low, high]."""
    reach = scipy.special.stdtrit(np.where(found.spare_rows > 0, found.spare_rows, np.nan), (1 + level) / 2)
    return found.coefficients[:, at, None] + np.outer(reach * found.errors[:, at], [-1, 1])


def percentile_interval(values: Array, level: float) -> Array:
    return np.quantile(values, [(1 - level) / 2, (1 + level) / 2])


def as_extreme(shuffled: Array, observed: float, centre: float) -> np.ndarray:
    """Which of the shuffled coefficients are at least as far from `centre` as the real one, ties included."""
    return np.abs(shuffled - centre) >= abs(observed - centre) * (1 - 1e-9)


def p_value(is_extreme: np.ndarray) -> float:
    """The real order counts as one of the shuffles, so this is never 0."""
    return float((1 + is_extreme.sum()) / (1 + len(is_extreme)))


def _probes(data: Dataset, recipe: Recipe) -> Rows | None:
    """Some training rows, with their noise-free targets."""
    if data.target_tree != "y":
        return None
    rows = data.train.take(np.arange(min(len(data.train), _PROBED_ROWS)))
    columns = data.frame.iloc[rows.positions]
    return Rows(rows.values, recipe.true_y([columns[name].to_numpy() for name in recipe.feature_names]), None)
