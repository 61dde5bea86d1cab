"""How a model is drawn over its points: as a curve, as one for each group, or as predicted against actual."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.column import Column
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.data.generator import Recipe
from linreg_core.experiment.sources import Source
from linreg_core.figures.marks import (
    MAX_GROUPS,
    Chart,
    aside_legend,
    axis,
    chart,
    cloud,
    drawn_rows,
    group_colours,
    series,
    thinning_note,
)
from linreg_core.model.arithmetic import Tree, evaluated, readable, step
from linreg_core.model.model import Model
from linreg_core.model.terms import Variable
from linreg_core.training.exact import least_squares

_MAX_POINTS = 5_000
_MAX_CELLS = 30_000
_GRID_POINTS = 240


@dataclass(frozen=True)
class Path:
    """Where one curve is drawn."""

    x: Array  # on the axis
    values: list[Array]  # of the model's columns
    role: str
    level: str = ""  # its group


class Picture:
    """With `transformed`, the axes show the columns as the model sees them, and not as they were measured."""

    def __init__(
        self, data: Dataset, intercept: bool, transformed: bool, reach: list[float] | None = None
    ) -> None:
        self.reach = reach  # how far across to draw curves, if not to the edges of the points' own axis
        self.data, self.intercept, self.exact = data, intercept, least_squares(data, intercept)
        basis = self.exact.basis
        numbers = [column for column in basis.columns if column.kind != "category"]
        categories = [column for column in basis.columns if column.kind == "category"]
        is_curve = len(numbers) == 1 and len(categories) <= 1
        is_curve = is_curve and all(len(category.levels) <= MAX_GROUPS for category in categories)
        self.along = numbers[0] if is_curve else None  # the column that runs across
        self.by = categories[0] if is_curve and categories else None
        seen = self._as_the_model_sees(self.along.name) if self.along else ""
        self.can_transform = self.along is not None and (seen != self.along.name or bool(basis.transform))
        self.across: Tree = self.along.name if self.along and not transformed else seen
        self.undone = basis.transform if self.along and not transformed else None
        # The terms are linear in what runs across, and the target is drawn as it was fitted.
        self.is_straight = (
            not self.undone
            and all(_power_of(*factor) == self.across for term in basis.terms for factor in term.quantities)
            and all(len(term.quantities) <= 1 for term in basis.terms)
        )

        rows = data.complete
        limit = int(np.clip(_MAX_CELLS // len(self.exact.parameters), 400, _MAX_POINTS))
        self._shown = np.arange(len(rows))
        if len(rows) > limit:
            fitted = self.exact.predict_values(rows.values)
            across = self._own(rows.values) if self.along else fitted
            self._shown = drawn_rows(data, limit, rows.y, across, rows.y - fitted)
        self.rows = rows.take(self._shown)

    def _as_the_model_sees(self, name: str) -> Tree:
        """The one function of the column that the terms are made of, or else the column itself."""
        factors = {factor for term in self.exact.basis.terms for factor in term.quantities}
        for trees in ({_power_of(*factor) for factor in factors}, {each.tree for each, _ in factors}):
            if len(trees) == 1:
                return trees.pop()
        return name

    def _own(self, values: list[Array], column: Column | None = None) -> Array:
        """The values of `column`, or of the one that runs across, among those of all the model's columns."""
        wanted = column or self.along
        assert wanted is not None
        return values[self.exact.basis.columns.index(wanted)]

    def _on_x_axis(self, raw: Array) -> Array:
        assert self.along is not None
        return evaluated(self.across, {self.along.name: raw})

    def on_y_axis(self, written: Array) -> Array:
        """Values of the target as written."""
        return self.undone.undo(written) if self.undone else written

    def chart(self, name: str, title: str = "") -> Chart:
        """The points and the axes. Without a column to run across, the points have no x."""
        data, rows, basis = self.data, self.rows, self.exact.basis
        y, errors = self.on_y_axis(rows.y), self._errors()
        reach = np.concatenate([y, *([] if errors is None else [y - errors, y + errors])])
        target = self.undone.column if self.undone else basis.target
        up = axis(data, target, reach)
        points = cloud(data, self._shown, y) | ({} if errors is None else {"errors": errors})
        if self.along is None:
            across = axis(data, target, reach, "predicted")
        else:
            points["x"], across = self._on_x_axis(self._own(rows.values)), self._x_axis
        if self.by:
            points |= group_colours(data, self.by, self._own(rows.values, self.by))
        note = thinning_note(len(rows), len(data.complete))
        return chart(name, title, across, up, points, note) | {
            "aside": aside_legend(data, bool(self.along and data.with_rows_back()))
        }

    @cached_property
    def _x_axis(self) -> Chart:
        assert self.along is not None
        column = self.along if self.across == self.along.name else Column(readable(self.across), "number")
        return axis(self.data, column, self._on_x_axis(self._own(self.rows.values)))

    @property
    def axes_names(self) -> tuple[Tree, str]:
        return self.across, (self.undone.column if self.undone else self.exact.basis.target).name

    def cloud_of(self, rows: Rows) -> Chart:
        """Other rows of the model's columns, as points on these axes."""
        points = {
            "x": self._on_x_axis(self._own(rows.values)),
            "y": self.on_y_axis(rows.y),
            "parts": np.zeros(len(rows)),
        }
        return points | (
            group_colours(self.data, self.by, self._own(rows.values, self.by)) if self.by else {}
        )

    def _errors(self) -> Array | None:
        """Each drawn row's standard deviation, on the y axis."""
        if self.data.sigma is None or self.rows.weights is None:
            return None
        with np.errstate(all="ignore"):
            errors = self.rows.weights**-0.5 / (self.undone.stretch(self.rows.y) if self.undone else 1)
        return np.nan_to_num(errors, posinf=0)

    def paths(self, is_curved: bool = False) -> list[Path]:
        """One for each group. A group's spans its own points."""
        if self.along is None:
            return []
        raw = self._own(self.rows.values)
        if self.by is None:
            return [self._path(raw, is_curved, self.reach or self._x_axis["range"], 0, "model")]
        codes, paths = self._own(self.rows.values, self.by), []
        colours = group_colours(self.data, self.by, np.arange(len(self.by.levels), dtype=float))["groups"]
        for level, colour in enumerate(colours):
            own = raw[codes == level] if (codes == level).any() else raw
            paths.append(self._path(own, is_curved, [own.min(), own.max()], level, f"group{colour:.0f}"))
        return paths

    def _path(self, raw: Array, is_curved: bool, ends: list[float], level: int, role: str) -> Path:
        basis = self.exact.basis
        points = _GRID_POINTS // (3 if self.by else 1)
        if basis.derived or not isinstance(self.across, str):
            # A function may have a pole just beyond the data, and bends most where the data is dense.
            places = np.linspace(0, 1, points // 2)
            grid = np.union1d(np.quantile(raw, places), raw.min() + np.ptp(raw) * places)
        else:
            grid = np.linspace(ends[0], ends[1], points)
        x = self._on_x_axis(grid)
        order = np.argsort(x)
        order = order[np.isfinite(x[order])]
        order = order[[0, -1]] if self.is_straight and not is_curved else order
        values = [
            grid[order] if each == self.along else np.full(len(order), float(level)) for each in basis.columns
        ]
        return Path(x[order], values, role, self.by.levels[level] if self.by else "")

    def curves(
        self, model: Model, shape: str, label: str, role: str = "", is_curved: bool = False
    ) -> list[Chart]:
        """The model as still lines, each in its group's colour unless there is a `role`."""
        lines: list[Chart] = []
        for path in self.paths(is_curved):
            # Another model of these columns may number a category's levels differently.
            values = [
                np.full(len(x), float(column.levels.index(path.level))) if column.levels else x
                for column, x in zip(model.basis.columns, path.values, strict=True)
            ]
            heights = self.on_y_axis(model.predict_values(values))
            is_named = not lines and (role or not self.by)  # the legend names each group by its points
            lines.append(series(path.x, heights, role or path.role, shape, label if is_named else ""))
        return lines

    def references(self, source: Source | None = None) -> list[Chart]:
        """The lines to compare a fit with: the one that made the data, and the fit with no row set aside."""
        lines, data = [], self.data
        if self.along and (whole := data.with_rows_back()):
            lines += self.curves(least_squares(whole, self.intercept), "solid", "", "faint")
        if isinstance(source, Recipe) and self.along and self.axes_names == (source.feature_names[0], "y"):
            low, high = self._x_axis["range"]
            grid = np.linspace(low, high, _GRID_POINTS if source.curvature else 2)
            lines.append(series(grid, source.true_y([grid]), "truth", "dot", "true"))
        return lines

    def way_back(self) -> Array | None:
        """A table of the target as written, in rising order, and as measured. The browser draws by it."""
        if self.undone is None:
            return None
        beyond, written = np.linspace(-2, 3, 500), self.rows.y
        measured = self.undone.undo(written)
        measured = np.append(
            measured.min() + np.ptp(measured) * beyond,
            self.undone.undo(written.min() + np.ptp(written) * beyond),
        )
        written = self.undone.apply(measured)
        is_true = (
            np.isfinite(written) & np.isfinite(measured) & np.isclose(self.undone.undo(written), measured)
        )
        written, firsts = np.unique(written[is_true], return_index=True)
        return np.array([written, measured[is_true][firsts]])


def _power_of(variable: Variable, power: int) -> Tree:
    return variable.tree if power == 1 else step("^", variable.tree, float(power))
