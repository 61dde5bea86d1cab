"""The objective of any loss but squared error. It has no shortcut, so it is summed over the rows."""

import weakref
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.training.algebra import inverse
from linreg_core.training.compiled.memory import column_table
from linreg_core.training.coordinates import Coordinates
from linreg_core.training.losses import Shape, losses_of, slopes_of
from linreg_core.training.objective import Objective
from linreg_core.training.row_minimum import RowProblem
from linreg_core.training.settings import Settings
from linreg_core.training.yardstick import Yardstick

_CACHED_CELLS = 32_000  # errors that are worked on without leaving the processor's cache
_KINK_TOLERANCE = 1e-4
_KINK_FLOOR, _ROUNDING = 1e-6, 1e-12  # errors this small beside the target's spread count as none
_CAPPED_SPREADS = 10
_CONTOUR_ROWS, _CONTOUR_CELLS = 1_000, 500_000
_RADII = np.append(0, np.geomspace(0.004, 2.5, 19))  # as shares of the view
_MOST_CREASES = 60


class RowTable:
    """Rows [inputs, y], each times the root of its weight, and those roots. Runs on one data set share it."""

    def __init__(self, coordinates: Coordinates, rows: Rows) -> None:
        self.padded = column_table(len(rows), coordinates.size)
        table = coordinates.scale_rows(rows, self.padded[: coordinates.size + 1, : len(rows)].T)
        self.padded[-1, : len(rows)] = rows.roots()
        self.x, self.y, self.roots = table[:, :-1], table[:, -1], self.padded[-1, : len(rows)]
        self.is_weighted = rows.weights is not None

    def mean_losses(self, weights: Array, shape: Shape) -> Array:
        """For each row of `weights`."""
        totals, height = np.zeros(len(weights)), min(len(self.y), max(512, _CACHED_CELLS // len(weights)))
        at_once = max(1, _CACHED_CELLS // height)
        for first in range(0, len(self.y), height):
            rows = slice(first, first + height)
            for at in range(0, len(weights), at_once):
                errors = self.y[rows] - weights[at : at + at_once] @ self.x[rows].T
                roots = self.roots[rows] if self.is_weighted else 1.0
                totals[at : at + at_once] += losses_of(errors, shape, roots).sum(axis=1)
        return totals / len(self.y)


class RowLoss(Objective):
    """With scaling, the loss is divided by its typical slope, so that one learning rate suits every loss."""

    def __init__(
        self, coordinates: Coordinates, settings: Settings, data: Dataset, yardstick: Yardstick
    ) -> None:
        super().__init__(coordinates, settings)
        shape, self._data = settings.shape, data
        self.unit = 1.0 if settings.scaling == "none" else coordinates.unit * yardstick.typical_slope(shape)
        self.shape = shape.scaled(coordinates.unit, self.unit)
        self._spread = yardstick.spread / coordinates.unit
        self.scale = self._mean_of_both_signs(self._spread)
        self.rounding = (
            self._mean_of_both_signs(self._spread * (_KINK_FLOOR if shape.has_kink else _ROUNDING))
            / self.scale
        )
        self.margin = _KINK_TOLERANCE if shape.has_kink else self.margin
        self._key = (coordinates.basis.intercept, coordinates.transform.tobytes())
        # By the bytes of their weights. The verdict and the charts ask for the same epochs again and again.
        self._known: dict[bool, dict[bytes, float]] = {False: {}, True: {}}
        self._tables: dict[bool, RowTable] = {}

    def _mean_of_both_signs(self, error: float) -> float:
        return float(losses_of(np.array([-error, error]), self.shape).mean())

    def table(self, held_out: bool = False) -> RowTable:
        if held_out not in self._tables:
            alive = self._data.derived("row tables", weakref.WeakValueDictionary[object, RowTable])
            rows = self._data.test if held_out else self._data.train
            assert rows is not None
            table = alive.get((self._key, held_out)) or RowTable(self.coordinates, rows)
            self._tables[held_out] = alive[self._key, held_out] = table
        return self._tables[held_out]

    def remember(self, weights: Array, errors: Array) -> None:
        self._known[False].update(zip(_keys(weights), errors.ravel().tolist(), strict=True))

    def error(self, weights: Array, held_out: bool = False) -> Array:
        known, keys = self._known[held_out], _keys(weights)
        if new := [at for at, key in enumerate(keys) if key not in known]:
            found = self.table(held_out).mean_losses(weights.reshape(len(keys), -1)[new], self.shape)
            known.update(zip((keys[at] for at in new), found.tolist(), strict=True))
        return np.array([known[key] for key in keys]).reshape(weights.shape[:-1])[()]

    def loss(self, weights: Array, held_out: bool = False) -> Array:
        return self.error(weights, held_out) * self.unit

    def full_batch(self) -> Array:
        return self.table().padded

    @property
    def optimum(self) -> Array:
        def solve() -> Array:
            table, knobs = self.table(), self.settings.knobs(self.coordinates.is_penalised)
            whitening = inverse(self.coordinates.factor_of_inputs)
            return RowProblem(
                table.x, table.y, table.roots, self.shape, knobs.l1, knobs.l2, whitening, 1e-13 * self.scale
            ).solve()

        return self._data.derived(
            ("optimum", self._key, self.shape, self.settings.l1, self.settings.l2), solve
        )

    @cached_property
    def tolerance(self) -> float:
        """One gross outlier would otherwise make up most of the best loss, and so excuse any other error."""
        table, cap = self.table(), _CAPPED_SPREADS * self._spread
        errors = table.y - table.x @ self.optimum
        capped = losses_of(
            np.clip(errors, -cap * table.roots, cap * table.roots), self.shape, table.roots
        ).mean()
        return max(self.margin * float(capped + self.penalty(self.optimum)) / self.scale, self.rounding)

    def gap(self, weights: Array, axes: list[int] | slice = slice(None)) -> Array:
        whole = weights if isinstance(axes, slice) else self.on_slice(axes, weights)
        return np.maximum(self.value(whole) / self.scale - self.best, 0)

    def strongest_pull(self) -> float:
        table, shape, is_penalised = self.table(), self.shape, self.coordinates.is_penalised
        level = np.quantile(table.y / table.roots, shape.high / (shape.high - shape.low)) * (
            not is_penalised[0]
        )
        slopes = slopes_of(table.y - level * table.roots, shape, table.roots)
        return float(np.abs(slopes @ table.x)[is_penalised].max() / len(slopes))

    def movement(self, steps: Array) -> Array:
        return np.linalg.norm(steps @ self.coordinates.factor_of_inputs.T, axis=-1) / self._spread

    def contours(self, axes: list[int], gaps: Array, view_size: float) -> Array:
        """Read off the heights along rays from the optimum. On large data a sample of rows gives those."""
        table = self.table()
        rows = slice(None, None, -(-len(table.y) // _CONTOUR_ROWS))
        x, roots, errors = (
            table.x[rows][:, axes],
            table.roots[rows],
            table.y[rows] - table.x[rows] @ self.optimum,
        )
        angles = np.linspace(
            0, 2 * np.pi, int(np.clip(_CONTOUR_CELLS // (len(x) * len(_RADII)), 48, 360)) + 1
        )
        # The rays are spread as the slice's ravine is, or few would run along it.
        _, sizes, directions = np.linalg.svd(self.coordinates.factor_of_inputs[:, axes])
        rays = np.column_stack([np.cos(angles), np.sin(angles)]) * (sizes[-1] / sizes) @ directions
        radii = view_size * (_RADII if len(x) > _MOST_CREASES else np.append(0, np.geomspace(0.002, 2.5, 90)))
        curves = np.empty((len(gaps), len(rays), 2))
        heights = self.penalty(self.on_slice(axes, self.optimum[axes] + radii[:, None, None] * rays)).T
        for at, ray in enumerate(rays):
            along = heights[at] + losses_of(
                errors - radii[:, None] * (x @ ray), self.shape, roots if table.is_weighted else 1.0
            ).mean(axis=1)
            rise = np.maximum.accumulate(along - along[0]) / self.scale
            # Far out, the height grows in a straight line.
            reach = np.interp(gaps, np.append(rise, 1e3 * rise[-1]), np.append(radii, 1e3 * radii[-1]))
            curves[:, at] = self.optimum[axes] + reach[:, None] * ray
        return curves

    def creases(self, axes: list[int], view_size: float) -> Array:
        """Where one row's error is 0. With many rows they would only be a haze."""
        table = self.table()
        if not self.shape.has_kink or len(table.y) > _MOST_CREASES:
            return super().creases(axes, view_size)
        x, errors = table.x[:, axes], table.y - table.x @ self.optimum
        sizes = np.linalg.norm(x, axis=1)
        is_seen = np.abs(errors) < 3 * view_size * sizes
        normals = x[is_seen] / sizes[is_seen, None]
        nearest = self.optimum[axes] + normals * (errors[is_seen] / sizes[is_seen])[:, None]
        along = 3 * view_size * normals[:, ::-1] * [1, -1]
        return np.stack([nearest - along, nearest + along], axis=1)


def _keys(weights: Array) -> list[bytes]:
    return np.ascontiguousarray(weights).view(f"V{8 * weights.shape[-1]}").ravel().tolist()
