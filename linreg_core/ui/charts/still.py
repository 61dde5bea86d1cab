"""Charts that do not move, as plain descriptions for static/plots/still.js."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.sources import Source
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import Run
from linreg_core.ui.charts.scene import (
    axis,
    curve_feature,
    grid_along,
    padded,
    thin,
    thinning_note,
    true_line,
)
from linreg_core.ui.widgets.components import pack

Chart = dict[str, Any]

_MAX_POINTS = 3_000


def packed(*charts: Chart) -> bytes:
    return pack({"kind": "still", "charts": charts})


def scatter(data: Dataset, source: Source) -> Chart:
    """The target against the first feature."""
    feature, rows = data.basis.features[0], data.all_rows
    x = rows.values[0]
    across = axis(data, feature, x.min(), x.max())
    if feature.kind == "category":
        across |= {"ticks": feature.levels, "range": [-0.5, len(feature.levels) - 0.5]}
        x = x + np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
    chart = _points(
        "scatter",
        "",
        x,
        rows.y,
        data.labels(rows),
        across,
        axis(data, data.basis.target, rows.y.min(), rows.y.max()),
    )
    grid = grid_along(across, 100)
    if (truth := true_line(source, data, grid)) is not None:
        label = "true line" + ", other features at 0" * (len(data.basis.features) > 1)
        chart["series"].append(_series(grid, truth, "truth", "dot", label))
    return chart


def diagnostics(evaluation: Evaluation) -> list[Chart]:
    data, residuals, influence = evaluation.run.data, evaluation.residuals, evaluation.influence
    labels, fitted = data.labels(data.train), data.train.y - residuals
    across = axis(data, data.basis.target, fitted.min(), fitted.max(), "fitted")
    unit = data.basis.target.unit
    up = _axis(f"residual in {unit}s" if unit else "residual", residuals)
    against_fit = _points("residuals", "Residuals", fitted, residuals, labels, across, up)
    against_fit["series"].append(_series(np.array(across["range"]), np.zeros(2), "ink", "dash"))

    shown = thin(_MAX_POINTS, residuals)
    ranks = (
        np.searchsorted(np.sort(residuals), residuals[shown])
        if len(shown) < len(residuals)
        else residuals.argsort().argsort()
    )
    expected = scipy.special.ndtri((ranks + 0.5) / len(residuals))
    scaled = (residuals[shown] - residuals.mean()) / (residuals.std() or 1)
    normal = _points(
        "qq",
        "Q-Q plot",
        expected,
        scaled,
        labels[shown],
        _axis("normal quantile", expected),
        _axis("standardized residual", scaled),
    )
    normal["series"].append(_series(np.array([-7.0, 7]), np.array([-7.0, 7]), "ink", "dash", "normal errors"))
    normal["note"] = thinning_note(len(shown), len(residuals))

    leverage, cooks = influence.leverage, np.nan_to_num(influence.cooks_distance, posinf=0)
    pull = _points(
        "influence",
        "Influence on least squares",
        leverage,
        cooks,
        labels,
        _axis("leverage", leverage),
        _axis("Cook's distance", cooks),
    )
    if np.isnan(influence.cooks_distance).any():
        pull["note"] += " Where Cook's distance is undefined, as at leverage 1, it is drawn at 0."
    return [against_fit, normal, pull]


def bands(evaluation: Evaluation) -> Chart | None:
    data = evaluation.run.data
    feature = curve_feature(data)
    if feature is None or not evaluation.is_least_squares or not evaluation.inference.degrees_of_freedom:
        return None
    across = axis(data, feature, feature.low, feature.high)
    grid = grid_along(across, 150)
    curve = evaluation.run.model.predict_values([grid])
    middle = evaluation.inference.model.predict_values([grid])
    inner, outer = evaluation.inference.margins([grid])
    seen = (grid >= feature.low) & (grid <= feature.high)
    heights = np.concatenate(
        [(middle - outer)[seen], (middle + outer)[seen], [data.train.y.min(), data.train.y.max()]]
    )
    up = axis(data, data.basis.target, heights.min(), heights.max())
    chart = _points(
        "bands", "95% bands", data.train.values[0], data.train.y, data.labels(data.train), across, up
    )
    outline = np.concatenate([grid, grid[::-1]])
    chart["series"] += [
        _series(outline, np.concatenate([middle - margin, (middle + margin)[::-1]]), role, "band", label)
        for margin, role, label in (
            (outer, "outer", "prediction (one new row)"),
            (inner, "inner", "confidence (the mean)"),
        )
    ] + [_series(grid, curve, "model", "solid", "model")]
    return chart


def sweep(results: pd.DataFrame, run: Run) -> Chart:
    """Final loss against learning rate. Crosses along the top mark the rates that diverge."""
    results = results.assign(loss=results.loss.mask(results.diverged))
    losses, start_loss = results.loss.dropna(), max(run.loss[0], run.problem.factor.variance())
    top = np.log10(4 * start_loss)
    bottom = np.log10(max(losses.min() if len(losses) else 0, 1e-14 * start_loss))
    bottom = min(bottom, top - 1)
    series: list[dict[str, Any]] = []
    for number, (name, runs) in enumerate(results.groupby("optimizer", sort=False)):
        rates, role, label = runs.learning_rate.to_numpy(), f"run{number % 7}", OPTIMIZERS[name].label
        curve = _series(rates, runs.loss.to_numpy(), role, "solid" if number < 7 else "dot", label)
        lane = 10 ** (top + (top - bottom) * 0.045 * sum(each["shape"] == "cross" for each in series))
        series.append(curve | {"name": label})
        if runs.diverged.any():
            blown = rates[runs.diverged.to_numpy()]
            series.append(_series(blown, np.full(len(blown), lane), role, "cross") | {"name": label})
    lanes = sum(each["shape"] == "cross" for each in series)
    series.append(_series(np.empty(0), np.empty(0), "ink", "cross", "diverges"))
    across = {
        "title": "learning rate",
        "log": True,
        "range": padded(np.log10(rates[0]), np.log10(rates[-1]), 0.02),
    }
    up = {
        "title": "final loss",
        "log": True,
        "range": padded(bottom, top + (top - bottom) * 0.045 * lanes, 0.03),
    }
    return {
        "name": "sweep",
        "title": "",
        "xAxis": across,
        "yAxis": up,
        "series": series,
        "note": "",
        "hover": True,
    }


def _axis(title: str, values: Array) -> dict[str, Any]:
    return {"title": title, "range": padded(values.min(), values.max())}


def _series(x: Array, y: Array, role: str, shape: str, label: str = "") -> dict[str, Any]:
    return {"x": x, "y": y, "role": role, "shape": shape, "label": label}


def _points(
    name: str, title: str, x: Array, y: Array, row_labels: pd.Index, across: Chart, up: Chart
) -> Chart:
    shown = thin(_MAX_POINTS, x, y)
    series = _series(x[shown], y[shown], "points", "points") | {"rowLabels": row_labels[shown].to_numpy()}
    return {
        "name": name,
        "title": title,
        "xAxis": across,
        "yAxis": up,
        "series": [series],
        "note": thinning_note(len(shown), len(x)),
    }
