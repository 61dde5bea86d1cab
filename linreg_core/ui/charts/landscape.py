"""The objective's contours on a slice through its minimum, for the player."""

from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.experiment.experiment import View
from linreg_core.model.equation import Equation
from linreg_core.training.problem import Problem
from linreg_core.ui.charts.marks import padded, shortened

COORDINATES = {"decorrelate": "decorrelated", "standardize": "standardized", "none": "unscaled"}


def landscape_axes(problem: Problem, view: View) -> list[int]:
    """The two weights chosen for the landscape, or the only one."""
    across = min(view.across, problem.size - 1)
    up = view.up if view.up < problem.size and view.up != across else int(across == 0)
    return [across, up][: problem.size]


def landscape_of(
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
    scaling = COORDINATES[problem.settings.scaling]
    names = [
        f"weight of {name}" if penalised else name
        for name, penalised in zip(
            shortened(problem.data, problem.coordinates.names), problem.coordinates.is_penalised, strict=True
        )
    ]
    # The equation is linear in the weights, so three points give it everywhere on the slice.
    probes = problem.objective.on_slice(axes, optimum + np.vstack([np.zeros(len(axes)), np.eye(len(axes))]))
    landscape = {
        "key": f"{scaling} {axes} {problem.coordinates.target}",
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
        return landscape | {"curves": [np.column_stack([weights, heights])], "creases": [], "optimum": bottom}
    corners = np.array([[across, up] for across in (low[0], high[0]) for up in (low[1], high[1])])
    levels = np.linspace(1.4, 0.04, 12) ** 2 * np.geomspace(2, 0.15, 12)
    # A bowl rises with the square of the distance, and the other losses in step with it.
    gaps = problem.objective.gap(corners, axes).max() * (
        levels if problem.settings.is_quadratic else np.sqrt(levels)
    )
    curves = problem.objective.contours(axes, np.maximum(gaps, 1e-300), float((high - low).max()))
    creases = problem.objective.creases(axes, float((high - low).max()))
    return landscape | {"curves": list(curves), "creases": list(creases), "optimum": optimum.tolist()}
