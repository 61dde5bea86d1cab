"""Runs -> what the player needs to replay them."""

from dataclasses import asdict
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.declared import declarations
from linreg_core.common.words import number_text
from linreg_core.experiment.experiment import View
from linreg_core.model.equation import Equation
from linreg_core.training.exact import ExactFit
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem
from linreg_core.training.run import Run
from linreg_core.ui.charts.marks import padded, shortened

_MAX_NUMBERS = 90_000  # a history larger than this is sent with some epochs left out
_SECONDS = 4.0
_VIEW_CONTROLS = {
    name: {"label": each.label, "help": each.help, "choices": each.choices}
    for name, each in declarations(View).items()
    if name not in ("hidden", "confidence")
}
_COORDINATES = {"decorrelate": "decorrelated", "standardize": "standardized", "none": "unscaled"}


def single(run: Run, scene: dict[str, Any], view: View) -> dict[str, Any]:
    problem, factor = run.problem, run.problem.factor
    with_weights = view.this_step or run.settings.penalised
    epochs = _epochs_sent(
        run.epochs, 4 + 2 * len(run.model.parameters) + problem.size * (with_weights + 2 * view.this_step)
    )
    parameters = problem.coordinates.parameters(run.weights[epochs])
    equation = Equation(problem.basis)
    model = {
        "parameters": parameters,
        "numbers": equation.numbers(parameters),
        "spreads": problem.factor.term_spreads,
        "variance": factor.variance(),
        "testVariance": factor.variance(held_out=True) if run.data.test and np.ptp(run.data.test.y) else None,
        "names": shortened(problem.data, problem.coordinates.names),
        "weights": run.weights[epochs] if with_weights else None,
        "objective": run.objective[epochs] if run.settings.penalised else None,
    }
    return _shared([run], [run.settings.optimizer_label], epochs, view, scene["key"], equation) | {
        "scene": _with_start_in_view(scene, run),
        "model": model,
        "step": _step(run, epochs) if view.this_step else None,
    }


def race(runs: list[Run], labels: list[str], view: View, data_key: str) -> dict[str, Any]:
    # A run that ends early must end on a frame.
    ends = [run.epochs for run in runs]
    epochs = np.union1d(_epochs_sent(max(ends), 8 * len(runs)), ends)
    return _shared(runs, labels, epochs, view, data_key, Equation(runs[0].problem.basis))


def landscape_axes(problem: Problem, view: View) -> list[int]:
    """The two weights chosen for the landscape, or the only one."""
    across = min(view.across, problem.size - 1)
    up = view.up if view.up < problem.size and view.up != across else int(across == 0)
    return [across, up][: problem.size]


def _shared(
    runs: list[Run], labels: list[str], epochs: np.ndarray, view: View, data_key: str, equation: Equation
) -> dict[str, Any]:
    first = runs[0].problem
    axes = landscape_axes(first, view)
    tracks, paths = [], []
    for run, label in zip(runs, labels, strict=True):
        own = epochs[epochs <= run.epochs]
        weights = run.weights[own]
        if run.settings.scaling != first.settings.scaling:
            weights = first.coordinates.weights(run.problem.coordinates.parameters(weights))
        paths.append(
            weights[:, axes] if first.size > 1 else np.column_stack([weights, first.objective.value(weights)])
        )
        test_loss = None if run.test_loss is None or len(runs) > 1 else run.test_loss[own]
        tracks.append({"label": label, "loss": run.loss[own], "testLoss": test_loss, "path": paths[-1]})
    steady = [run.outcome.status != "diverged" for run in runs]
    writing = {
        "target": shortened(first.data, [first.basis.target.name])[0],
        "hasIntercept": equation.basis.intercept,
        "labels": shortened(first.data, equation.labels),
        "reach": equation.reach,
    }
    return {
        "kind": "player",
        "writing": writing,
        "dataKey": data_key,
        "view": asdict(view),
        "viewControls": _VIEW_CONTROLS,
        "epochs": epochs,
        "lastEpoch": runs[0].settings.epochs if any(steady) else max(1, int(epochs[-1])),
        "times": _pace(runs, epochs),
        "tracks": tracks,
        "loss": _loss_axis(runs, steady),
        "landscape": None if "landscape" in view.hidden else _landscape(first, axes, paths, steady, equation),
    }


def _epochs_sent(last: int, numbers_an_epoch: int) -> np.ndarray:
    frames = max(200, _MAX_NUMBERS // numbers_an_epoch)
    if last < frames:
        return np.arange(last + 1)
    stride = (2 * last // frames) | 1  # odd, so that a zigzag still shows both sides
    return np.unique([*range(frames // 2), *range(frames // 2, last, stride), last])


def _pace(runs: list[Run], epochs: np.ndarray) -> Array:
    """When each frame is due, in seconds: slowly while the line moves, quickly through a flat tail."""
    span = np.diff(epochs).astype(float)
    descent, movement = np.zeros((2, len(span)))
    for run in runs:
        weights = run.weights[epochs[epochs <= run.epochs]]
        distance = np.sqrt(np.maximum(run.problem.objective.gap(weights), 0))
        moved = run.problem.objective.movement(np.diff(weights, axis=0))
        # Movement far outside the picture earns no more time than movement across it.
        moved = np.minimum(moved, 2 * max(distance[0], 1))
        descent[: len(moved)] += _shares(np.abs(np.diff(np.minimum.accumulate(distance))) ** 0.7)
        movement[: len(moved)] += _shares(moved**0.7)
    shares = 0.45 * _shares(descent) + 0.4 * _shares(movement) + 0.15 * _shares(span)
    # A single leap should not take the whole show.
    return np.concatenate([[0], np.cumsum(np.minimum(_SECONDS * _shares(shares), 1.2))])


def _shares(amounts: Array) -> Array:
    return amounts / (amounts.sum() or 1)


def _loss_axis(runs: list[Run], steady: list[bool]) -> dict[str, Any]:
    exact = ExactFit(runs[0].problem.factor)
    shown = [run for run, is_steady in zip(runs, steady, strict=True) if is_steady] or runs
    curves = [
        curve
        for run in shown
        for curve in (run.loss, run.test_loss if len(runs) == 1 else None)
        if curve is not None
    ]
    best = float(exact.mean_squared_error)
    start = max(float(runs[0].loss[0]), 1e-9 * exact.target_variance)
    top = min(max(start, *(float(curve.max()) for curve in curves)), 1e290)
    bottom = max(min(best, *(float(curve.min()) for curve in curves)), 1e-14 * start)
    return {
        "best": best,
        "linear": [0, 1.06 * top],
        "log": padded(np.log10(bottom), np.log10(top * (1 if all(steady) or not any(steady) else 100))),
        "needsLog": top > 100 * start or not all(steady),
    }


def _with_start_in_view(scene: dict[str, Any], run: Run) -> dict[str, Any]:
    """Widen the axis of the predictions for the starting line, by at most the data's own range."""
    name = "yAxis" if scene["curves"] else "xAxis"
    low, high = scene[name]["range"]
    start = np.nanquantile(scene["terms"] @ run.problem.coordinates.parameters(run.weights[0]), [0.1, 0.9])
    if scene["wayBack"] is not None:
        start = np.sort(np.interp(start, *scene["wayBack"]))
    lowest, highest = np.clip(start, 2 * low - high, 2 * high - low)
    return scene | {name: scene[name] | {"range": padded(min(low, lowest), max(high, highest), 0.02)}}


def _step(run: Run, epochs: np.ndarray) -> dict[str, Any]:
    settings = run.settings
    optimizer = OPTIMIZERS[settings.optimizer]
    symbols = {"momentum": "μ", "beta_1": "β₁", "beta_2": "β₂", "rho": "ρ"}
    values = [
        f"η = {number_text(settings.learning_rate)}",
        *(f"{symbols[n]} = {settings.extras[n]:g}" for n in optimizer.uses),
    ]
    which = "Each epoch is one step on all rows."
    if settings.batch_size is not None:
        steps = run.problem.steps_an_epoch
        which = f"This is the last of the epoch's {steps:,} mini-batch steps."
    penalty = " The gradient g includes the penalty." * (settings.penalised and not optimizer.proximal)
    return {
        "formula": optimizer.formula,
        "context": (
            f"{', '.join(values)}. In the optimizer's {_COORDINATES[settings.scaling]} coordinates. "
            f"{which}{penalty}"
        ),
        "gradients": run.gradients[epochs],
        "steps": run.steps[epochs],
    }


def _landscape(
    problem: Problem, axes: list[int], paths: list[Array], steady: list[bool], equation: Equation
) -> dict[str, Any]:
    optimum, start = problem.objective.optimum[axes], problem.start[axes]
    distance = float(np.abs(start - optimum).max()) or max(1e-3, float(np.abs(optimum).max()))
    # Keep the whole of a steady path in view, and the first swings of a diverging one.
    seen = np.vstack(
        [optimum, start]
        + [
            np.clip(path[:, : len(axes)], optimum - 3 * distance, optimum + 3 * distance)[
                : None if is_steady else 4
            ]
            for path, is_steady in zip(paths, steady, strict=True)
        ]
    )
    low = np.minimum(seen.min(axis=0), optimum - 0.45 * distance) - 0.15 * distance
    high = np.maximum(seen.max(axis=0), optimum + 0.45 * distance) + 0.15 * distance
    scaling = _COORDINATES[problem.settings.scaling]
    names = [
        f"weight of {name}" if penalised else name
        for name, penalised in zip(
            shortened(problem.data, problem.coordinates.names), problem.coordinates.is_penalised, strict=True
        )
    ]
    # The equation is linear in the weights, so three points give it everywhere on the slice.
    probes = problem.objective.on_slice(axes, optimum + np.vstack([np.zeros(len(axes)), np.eye(len(axes))]))
    landscape = {
        "key": f"{scaling} {axes}",
        "axes": axes,
        "names": names,
        "coordinates": scaling,
        "ranges": np.column_stack([low, high]).tolist(),
        "equations": equation.numbers(problem.coordinates.parameters(probes)),
    }
    if problem.size == 1:
        weights = np.linspace(low, high, 101)
        heights = problem.objective.value(weights)
        landscape["ranges"].append(padded(heights.min(), heights.max()))
        bottom = [optimum[0], problem.objective.value(optimum)]
        return landscape | {"curves": [np.column_stack([weights, heights])], "optimum": bottom}
    corners = np.array([[across, up] for across in (low[0], high[0]) for up in (low[1], high[1])])
    gaps = (
        problem.objective.gap(corners, axes).max()
        * np.linspace(1.4, 0.04, 12) ** 2
        * np.geomspace(2, 0.15, 12)
    )
    curves = problem.objective.contours(axes, np.maximum(gaps, 1e-300), float((high - low).max()))
    return landscape | {"curves": list(curves), "optimum": optimum.tolist()}
