"""The objective over two of the optimizer's weights, with the others held at the optimum."""

import numpy as np

from linreg_core.data.design import triangular
from linreg_core.data.features import Array
from linreg_core.training.problem import Problem

_ANGLES = np.linspace(0, 2 * np.pi, 73)


def point_on_slice(problem: Problem, axes: list[int], coordinates: Array) -> Array:
    """Full weights for a point, or a stack of points, given by its coordinates along `axes`."""
    weights = np.broadcast_to(problem.optimum, (*coordinates.shape[:-1], problem.size)).copy()
    weights[..., axes] = coordinates
    return weights


def contours(problem: Problem, axes: list[int], gaps: Array, reach: float) -> Array:
    """A closed curve around the optimum for each height in `gaps`, indexed by [curve, point, axis].

    The curves are traced outward from the optimum. A grid would miss a narrow ravine altogether.
    `reach` is the size of the view; a curve much longer than that gets extra points inside it.
    """
    upper = triangular(problem.smooth[:, axes])
    _, stiffness, frame = np.linalg.svd(upper)
    radii = np.sqrt(gaps * problem.variance)[:, None] / np.maximum(stiffness, 1e-300)
    aspect = np.minimum(radii, 3 * reach)
    rays = (np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * aspect[:, None, :]) @ frame
    rise = np.sum((rays @ upper.T) ** 2, axis=-1)
    with np.errstate(all="ignore"):
        outer = np.minimum(np.sqrt(gaps[:, None] * problem.variance / rise), 1e3)
    centre = problem.optimum[axes]
    if problem.settings.l1:  # the penalty only adds height, so the curve lies inside that ellipse
        inner = np.zeros_like(outer)
        for _ in range(14):
            middle = (inner + outer) / 2
            above = problem.gap(centre + middle[..., None] * rays, axes) > gaps[:, None]
            inner, outer = np.where(above, inner, middle), np.where(above, middle, outer)
    return centre + outer[..., None] * rays
