"""The exact minimum of a loss on rows, with any penalty.

Only rows near a bend of the loss need the solver. The others stay on their straight or quadratic piece, and
so can be added up beforehand. A sample says which rows those are, and the result is checked against them all
(Portnoy and Koenker, 1997).
"""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.training.interior_point import Terms, minimum
from linreg_core.training.losses import Shape

_FEW_ROWS = 2_500


@dataclass(frozen=True, eq=False)
class RowProblem:
    """Minimise mean(loss(y − x·w)) + Σ l1·|w| + Σ l2·w²/2. Each row comes times the root of its weight."""

    x: Array
    y: Array
    roots: Array
    shape: Shape
    l1: Array
    l2: Array
    whitening: Array  # x times this has orthogonal columns, which the solver needs for its accuracy
    precision: float

    def solve(self) -> Array:
        weights = self.whitening @ self._whitened_minimum()
        # The solver only approaches L1's zeros.
        return np.where((self.l1 > 0) & (np.abs(weights) * self.l1 < 1e3 * self.precision), 0.0, weights)

    def _whitened_minimum(self) -> Array:
        row_count, size = self.x.shape
        sample_size = int(0.35 * (row_count * size) ** (2 / 3))
        if row_count < max(_FEW_ROWS, 6 * sample_size):
            start = (
                self.whitening.T @ (self.x.T @ np.clip(self.y, *np.quantile(self.y, [0.1, 0.9]))) / row_count
            )
            return self._reduced_minimum(np.ones(row_count, bool), np.zeros(row_count), start)
        sample = np.sort(np.random.default_rng(0).choice(row_count, sample_size, replace=False))
        rough = replace(
            self, x=self.x[sample], y=self.y[sample], roots=self.roots[sample], precision=1e6 * self.precision
        )
        found, is_near, band = rough._whitened_minimum(), np.zeros(row_count, bool), 2 * sample_size
        pieces, clearance = self._pieces(found)
        is_near[np.argpartition(clearance, band)[:band]] = True
        while True:
            tried = self._reduced_minimum(is_near, pieces, found)
            is_wrong = (self._pieces(tried)[0] != pieces) & ~is_near
            if not is_wrong.any():
                return tried
            if is_wrong.sum() < band / 2:
                is_near |= is_wrong
            else:  # the band was far too narrow, so that result says little
                band = min(2 * band, row_count)
                is_near[np.argpartition(clearance, band - 1)[:band]] = True

    def _pieces(self, whitened: Array) -> tuple[Array, Array]:
        """For each row, 1 past the upper bend, −1 past the lower and else 0; and its distance from a bend."""
        errors = (self.y - self.x @ (self.whitening @ whitened)) / self.roots
        above, below = (errors - limit / self.shape.curvature for limit in (self.shape.high, self.shape.low))
        return 1.0 * (above >= 0) - (below < 0), np.minimum(np.abs(above), np.abs(below))

    def _reduced_minimum(self, is_near: np.ndarray, pieces: Array, start: Array) -> Array:
        """The minimum if each row that is not near stays on its piece of the loss."""
        (curvature, low, high), whitening, row_count = self.shape, self.whitening, len(self.y)
        near = np.flatnonzero(is_near)
        roots = self.roots[near]
        parts = [
            Terms(self.x[near], self.y[near], np.full(len(near), 1 / curvature), low * roots, high * roots)
        ]
        for piece, limit in ((1, high), (-1, low)):
            # The rows on a straight piece act as their mean would, with a kink to keep the minimum finite.
            roots = self.roots * ((pieces == piece) & ~is_near)
            if total := roots @ roots:
                mean_x, mean_y = roots @ self.x / total, roots @ self.y / total - limit / curvature
                parts.append(Terms(mean_x[None], *np.array([[mean_y], [0], [low * total], [high * total]])))
        strengths = row_count * self.l1[self.l1 > 0]
        parts.append(
            Terms(np.eye(len(start))[self.l1 > 0], 0 * strengths, 0 * strengths, -strengths, strengths)
        )
        terms = Terms(*map(np.concatenate, zip(*parts, strict=True)))

        quadratic, linear = np.diag(row_count * self.l2), np.zeros(len(start))
        if (is_inside := (pieces == 0) & ~is_near).any():
            inside = self.x.T * is_inside
            quadratic, linear = quadratic + curvature * (inside @ self.x), curvature * (inside @ self.y)
        whitened = terms._replace(x=np.asfortranarray(terms.x @ whitening))
        return minimum(
            whitened, whitening.T @ quadratic @ whitening, whitening.T @ linear, start, self.precision
        )
