"""Tests of the least-squares residuals for a bend, a missing product and an uneven spread."""

from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.common.arrays import Array
from linreg_core.data.design import Rows
from linreg_core.model.arithmetic import Tree, columns_in, readable
from linreg_core.model.expression import values_of
from linreg_core.model.terms import scaled_product

_SAMPLE_CELLS = 600_000  # a pattern too faint to show in this much data is too faint to report
_MOST_PAIRED = 8  # of the features that matter most, since the pairs grow with the square
_MOST_PAIRED_LEVELS = 12


class Axis(NamedTuple):
    """Something that the residuals may depend on. The fitted value has no `quantity`."""

    name: str
    quantity: Tree | None
    values: Array  # centred and scaled
    degree: int  # its highest power in the model


class Gain(NamedTuple):
    """What some further terms would do."""

    share: float  # of the remaining error, which they remove
    chance: float  # the p-value of that
    left: Array  # the residuals with them


class Patterns:
    def __init__(self, rows: Rows, inference: Inference, influence: Influence) -> None:
        self.basis = basis = inference.exact.basis
        wanted = max(5_000, _SAMPLE_CELLS // (len(basis.terms) + 2))
        # Without repeats, which would pass for more evidence than there is.
        is_whole = len(rows) <= wanted
        sample = (
            np.arange(len(rows)) if is_whole else np.random.default_rng(0).choice(len(rows), wanted, False)
        )
        self._rows, self._inference = rows.take(sample), inference
        self._fitted, self._leverage = influence.fitted[sample], influence.leverage[sample]
        self.residuals = self._rows.weighted(influence.residuals[sample])
        self._roots = self._rows.weighted(np.ones(len(sample)))[:, None]
        self._explained = inference.exact.orthonormal(self._rows.values)
        if not is_whole or rows.weights is not None:
            self._explained = np.linalg.qr(self._explained * self._roots)[0]

    @cached_property
    def axes(self) -> list[Axis]:
        inputs, axes = self.basis.inputs(self._rows.values), dict[Tree, Axis]()
        for variable, power in (factor for term in self.basis.terms for factor in term.quantities):
            if known := axes.get(variable.tree):
                axes[variable.tree] = known._replace(degree=max(power, known.degree))
            elif variable.column.low < variable.column.high:
                values = values_of(scaled_product([(variable, 1)]), inputs)
                axes[variable.tree] = Axis(f'"{readable(variable.tree)}"', variable.tree, values, power)
        found, fitted = list(axes.values()), self._fitted
        if len(self.basis.columns) > 1 and np.ptp(fitted):
            found.append(Axis("the fitted value", None, (fitted - fitted.mean()) / np.ptp(fitted), 1))
        return found

    def bends(self) -> list[tuple[Gain, Axis]]:
        """What each axis's next two powers would do, the best first."""
        found = []
        for axis in self.axes:
            power = axis.values ** (axis.degree + 1)
            found.append((self._gain(np.column_stack([power, power * axis.values])), axis))
        return sorted(found, key=lambda bend: -bend[0].share)

    def products(self) -> list[tuple[Gain, Tree, Tree]]:
        """What each product of two features would do, if the model lacks it. The most evident is first."""
        present = set(self.basis.term_columns)
        found = [
            (self._gain((a[:, :, None] * b[:, None, :]).reshape(len(a), -1)), first, second)
            for (first, a), (second, b) in combinations(self._strongest_features(), 2)
            if frozenset(columns_in(first) + columns_in(second)) not in present
            and a.shape[1] * b.shape[1] <= _MOST_PAIRED_LEVELS
        ]
        return sorted(found, key=lambda product: (product[0].chance, -product[0].share))

    def fans(self, residuals: Array) -> list[tuple[float, float, Axis]]:
        """For each axis, the ratio of the errors' typical size in its outer thirds, and its p-value."""
        # The fit leans toward a row of high leverage, which makes its residual look smaller than its error.
        sizes = np.abs(residuals) / np.sqrt(np.maximum(1 - self._leverage, 1e-6))
        return [(*_fan(sizes, axis.values), axis) for axis in self.axes]

    def _strongest_features(self) -> list[tuple[Tree, Array]]:
        """Those that are one quantity or one category, as written, each with its first-degree terms."""
        basis, matrix = self.basis, self.basis.matrix(self._rows.values)[:, 1:]
        effects = np.abs(self._inference.model.parameters[1:]) * matrix.std(axis=0)
        own: dict[int, list[int]] = {}
        for at, term in enumerate(basis.terms):
            if term.degree == 1:
                own.setdefault(term.feature, []).append(at)
        strongest = sorted(own, key=lambda feature: -effects[own[feature]].max())[:_MOST_PAIRED]
        return [(basis.features[feature].tree, matrix[:, own[feature]]) for feature in sorted(strongest)]

    def _gain(self, terms: Array) -> Gain:
        """An F test."""
        explained, residuals, terms = self._explained, self.residuals, terms * self._roots
        new, sizes, _ = np.linalg.svd(terms - explained @ (explained.T @ terms), full_matrices=False)
        new = new[:, sizes > 1e-7 * np.linalg.norm(terms)]
        added, spare = new.shape[1], len(residuals) - explained.shape[1]
        if not 0 < added < spare:
            return Gain(0.0, 1.0, residuals)
        removed = new @ (new.T @ residuals)
        share = min(1.0, float(removed @ removed / (residuals @ residuals)))
        chance = float(scipy.special.betaincc(added / 2, (spare - added) / 2, share))
        return Gain(share, chance, residuals - removed)


def _fan(sizes: Array, x: Array) -> tuple[float, float]:
    low, high = np.quantile(x, [1 / 3, 2 / 3])
    # Square roots of the sizes are nearly normal, so a t test suits them and an outlier cannot sway it.
    ends = [np.sqrt(sizes[x <= low]), np.sqrt(sizes[x >= high if low < high else x > high])]
    counts = np.array(list(map(len, ends)))
    if counts.min() < 4:
        return 1.0, 1.0
    narrow, wide = sorted(float(end.mean()) for end in ends)
    variance = sum(end.var() * len(end) for end in ends) / (counts.sum() - 2) * (1 / counts).sum()
    if not (narrow and variance):
        return 1.0, 1.0
    return (wide / narrow) ** 2, float(
        2 * scipy.special.stdtr(counts.sum() - 2, (narrow - wide) / np.sqrt(variance))
    )
