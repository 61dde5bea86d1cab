"""Evaluate's charts: residuals, their distribution and influence, and confidence bands."""

import numpy as np
import scipy

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.common.arrays import Array
from linreg_core.common.words import percent
from linreg_core.data.dataset import HELD_OUT, TRAINING
from linreg_core.figures.marks import (
    Chart,
    axis,
    chart,
    cloud,
    drawn_rows,
    series,
    span_of,
    thin,
    thinning_note,
)
from linreg_core.figures.picture import Picture

_MAX_POINTS = 3_000


def diagnostics(evaluation: Evaluation, key: str) -> list[Chart]:
    """`key` keeps their zoom. Rows that are set aside stay in the first, so that they can be brought back."""
    data, influence, target = evaluation.run.data, evaluation.influence, evaluation.run.model.basis.target
    rows, training = data.complete, np.flatnonzero(data.parts == TRAINING)
    is_whole = len(training) == len(rows)
    fitted = rows.y - evaluation.residuals if is_whole else evaluation.run.model.predict_values(rows.values)
    with np.errstate(all="ignore"):
        errors = np.where(data.parts == HELD_OUT, np.nan, rows.weighted(rows.y - fitted))
    name = f"residual in {target.unit}s" if target.unit else "residual"
    name = "residual / σ" if data.sigma else "weighted residual" if data.weights else name
    across = axis(data, target, fitted[~np.isnan(errors)], "fitted")
    shown = drawn_rows(data, _MAX_POINTS, np.where(np.isnan(errors), np.nan, fitted), errors)
    shown = shown[~np.isnan(errors[shown])]
    points = cloud(data, shown, errors[shown]) | {"x": fitted[shown]}
    note = thinning_note(len(shown), int(np.isfinite(errors).sum()))
    against_fit = chart("residuals", "Residuals", across, _axis(name, errors), points, note)
    against_fit["series"] = [series(np.array(across["range"]), np.zeros(2), "ink", "dash")]

    def of_training(name: str, title: str, shown: np.ndarray, *sides: tuple[str, Array]) -> Chart:
        points = cloud(data, training[shown], sides[1][1]) | {"x": sides[0][1]}
        note = thinning_note(len(shown), len(training))
        return chart(name, title, _axis(*sides[0]), _axis(*sides[1]), points, note)

    residuals = errors[training]
    shown = thin(_MAX_POINTS, residuals)
    ranks = (
        np.searchsorted(np.sort(residuals), residuals[shown])
        if len(shown) < len(residuals)
        else residuals.argsort().argsort()
    )
    expected = scipy.special.ndtri((ranks + 0.5) / len(residuals))
    scaled = (residuals[shown] - residuals.mean()) / (residuals.std() or 1)
    normal = of_training(
        "qq", "Q-Q plot", shown, ("normal quantile", expected), ("standardized residual", scaled)
    )
    normal["series"] = [series(np.array([-7.0, 7]), np.array([-7.0, 7]), "ink", "dash", "normal errors")]

    leverage, cooks = influence.leverage, np.nan_to_num(influence.cooks_distance, posinf=0)
    shown = thin(_MAX_POINTS, leverage, cooks)
    sides = ("leverage", leverage[shown]), ("Cook's distance", cooks[shown])
    pull = of_training("influence", "Influence on least squares", shown, *sides)
    if np.isnan(influence.cooks_distance).any():
        pull["note"] += " Where Cook's distance is undefined, as at leverage 1, it is drawn at 0."
    return [each | {"key": key} for each in (against_fit, normal, pull)]


def bands(evaluation: Evaluation, picture: Picture, level: float) -> Chart | None:
    inference = evaluation.inference
    if picture.along is None or not evaluation.is_least_squares or not inference.degrees_of_freedom:
        return None
    described = picture.chart("bands", f"{percent(level)} bands")
    lines, reach = list[Chart](), [np.array(described["yAxis"]["range"])]
    # With weights, a new row's interval depends on its own weight. With groups, those bands would overlap.
    has_outer = picture.by is None and evaluation.run.data.train.weights is None
    for path in picture.paths(is_curved=True):
        middle, margins = inference.model.predict_values(path.values), inference.margins(path.values, level)
        kinds = [("inner", "confidence (the mean)"), *[("outer", "prediction (one new row)")] * has_outer]
        for margin, (role, label) in zip(margins, kinds, strict=False):
            outline = picture.on_y_axis(np.concatenate([middle - margin, (middle + margin)[::-1]]))
            x = np.concatenate([path.x, path.x[::-1]])
            lines.append(
                series(x, outline, "grid" if picture.by else role, "band", label * (len(lines) < len(kinds)))
            )
            if not picture.undone:  # which can reach without bound
                reach.append(
                    outline[(x >= described["cloud"]["x"].min()) & (x <= described["cloud"]["x"].max())]
                )
    low, high = span_of(np.concatenate(reach))
    for line in lines:
        line["y"] = np.clip(line["y"], low - 50 * (high - low), high + 50 * (high - low))
    lines += [*picture.references(), *picture.curves(evaluation.run.model, "solid", "model")]
    return described | {"series": lines, "yAxis": described["yAxis"] | {"range": [low, high]}}


def _axis(title: str, values: Array) -> Chart:
    return {"title": title, "range": span_of(values)}
