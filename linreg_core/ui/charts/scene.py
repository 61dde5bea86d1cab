"""The part of the fit chart that depends only on the data: which points are drawn, and where."""

import uuid
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import short_names
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.data.features import Feature, Kind
from linreg_core.data.generator import Recipe
from linreg_core.experiment.sources import Source
from linreg_core.training.exact import least_squares

_MAX_POINTS = 5_000
_MAX_CELLS = 30_000


def thin(limit: int, *columns: Array) -> np.ndarray:
    """Positions of about `limit` rows to draw: a random sample, and each column's extremes."""
    row_count = len(columns[0])
    if row_count <= limit:
        return np.arange(row_count)
    ends = max(1, limit // 500)  # many more would draw a false rim around the cloud
    chosen = [np.random.default_rng(0).choice(row_count, limit - 2 * ends * len(columns), replace=False)]
    for column in columns:
        order = np.argpartition(np.nan_to_num(column), [ends, row_count - ends - 1])
        chosen += [order[:ends], order[-ends:]]
    return np.unique(np.concatenate(chosen))


def thinning_note(shown: int, row_count: int) -> str:
    return f"Showing {shown:,} of {row_count:,} points, extremes included. The fit uses all." * (
        shown < row_count
    )


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = share * (high - low) or share * abs(low) or 1.0
    return [float(low - margin), float(high + margin)]


def scale_of(kind: Kind) -> dict[str, bool]:
    return {"date": kind == "date", "time": kind == "time"}


def column_names(data: Dataset) -> dict[str, str]:
    return short_names([str(label) for label in data.frame.columns])


def axis(data: Dataset, column: Feature, low: float, high: float, role: str = "") -> dict[str, Any]:
    """`role` is a word to go before the column's name, such as "predicted"."""
    title = f"{role} {column_names(data)[column.name]}".strip()
    return {"title": title, **scale_of(column.kind), "range": padded(low, high)}


def grid_along(across: dict[str, Any], points: int) -> Array:
    low, high = across["range"]
    return np.linspace(low, high, points)


def curve_feature(data: Dataset) -> Feature | None:
    """The one feature that the model can be drawn against, if there is just one."""
    features = data.basis.features
    return features[0] if len(features) == 1 and features[0].kind != "category" else None


def scene_of(data: Dataset, intercept: bool, source: Source) -> dict[str, Any]:
    """The browser draws a model by multiplying `terms` (and `gridTerms`) by its parameters."""
    exact, feature = least_squares(data, intercept), curve_feature(data)
    parts = [rows for rows in (data.train, data.test) if rows is not None]
    total = sum(map(len, parts))
    limit = int(np.clip(_MAX_CELLS // len(exact.parameters), 400, _MAX_POINTS))

    def drawn(rows: Rows) -> Rows:
        if total <= limit:
            return rows
        fitted = exact.predict_values(rows.values)
        return rows.take(
            thin(
                max(20, limit * len(rows) // total),
                rows.y,
                rows.values[0] if feature else fitted,
                rows.y - fitted,
            )
        )

    parts = [drawn(rows) for rows in parts]
    values = [np.concatenate(columns) for columns in zip(*(rows.values for rows in parts), strict=True)]
    y = np.concatenate([rows.y for rows in parts])
    target = exact.basis.target
    scene = {
        "key": uuid.uuid4().hex[:12],
        "y": y,
        "terms": exact.basis.matrix(values),
        "rowLabels": np.concatenate([data.labels(rows) for rows in parts]),
        "trainCount": len(parts[0]),
        "note": thinning_note(len(y), total),
        "yAxis": axis(data, target, y.min(), y.max()),
    }
    if feature is None:
        return scene | {"xAxis": axis(data, target, y.min(), y.max(), "predicted")}
    across = axis(data, feature, values[0].min(), values[0].max())
    is_straight = feature.degree == 1 and not (isinstance(source, Recipe) and source.curvature)
    grid = grid_along(across, 2 if is_straight else 240)
    scene |= {"x": values[0], "xAxis": across, "grid": grid, "gridTerms": exact.basis.matrix([grid])}
    return scene | {
        "exact": exact.predict_values([grid]),
        "truth": true_line(source, data, grid),
        "isLine": feature.degree == 1,
    }


def true_line(source: Source, data: Dataset, grid: Array) -> Array | None:
    """What generated the points, along the first feature with any others at 0."""
    if isinstance(source, Recipe) and data.target == "y" and data.features[0] == source.feature_names[0]:
        return source.true_y([grid])
    return None
