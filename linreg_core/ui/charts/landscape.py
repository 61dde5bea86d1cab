"""The objective's contours on a slice through the best fit, on axes that read as the equation does."""

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.experiment.experiment import View
from linreg_core.figures.marks import Chart, padded, shortened
from linreg_core.model.equation import Equation
from linreg_core.training.problem import Problem

_LEVELS = np.linspace(1.4, 0.04, 12) ** 2 * np.geomspace(2, 0.15, 12)  # of the highest corner in view


class Landscape:
    """Two of the optimizer's weights, or the only one, with the others at the best fit's.

    A weight is shown as its coefficient. The intercept's weight is shown as the model's height at the mean of
    the data, which is what scaling makes of it. So the bowl keeps the shape that the optimizer meets.
    """

    def __init__(self, problem: Problem, view: View) -> None:
        across = min(view.across, problem.size - 1)
        up = view.up if view.up < problem.size and view.up != across else int(across == 0)
        self.problem, self.axes, self.equation = (
            problem,
            [across, up][: problem.size],
            Equation(problem.basis),
        )
        self._best = problem.objective.optimum[self.axes]
        # The numbers are linear in the weights, so the best fit and one step along each axis give them all.
        at_best, *steps = self._numbers(self._best + np.eye(len(self.axes) + 1, len(self.axes), -1))
        self._origin, self._units = at_best, np.array(steps) - at_best

    def _numbers(self, points: Array) -> Array:
        problem = self.problem
        parameters = problem.coordinates.parameters(problem.objective.on_slice(self.axes, points))
        numbers = parameters @ problem.basis.to_powers(self.equation.centres).T
        if problem.settings.scaling != "none":
            numbers[:, 0] = parameters @ problem.factor.term_means
        return numbers[:, np.array(problem.factor.kept)[self.axes]]

    def shown(self, points: Array) -> Array:
        """From the optimizer's weights along the axes."""
        return self._origin + (points - self._best) @ self._units

    def weights_at(self, place: list[float]) -> Array:
        """All the optimizer's weights, at a place on the chart."""
        away = np.linalg.solve(self._units.T, np.array(place[: len(self.axes)], float) - self._origin)
        return self.problem.objective.on_slice(self.axes, self._best + away)

    def path(self, weights: Array) -> Array:
        """With only one weight, the objective runs up."""
        places, objective = self.shown(weights[:, self.axes]), self.problem.objective
        return (
            places
            if len(self.axes) > 1
            else np.column_stack([places, objective.unit * objective.value(weights)])
        )

    def describe(self, histories: list[Array], steady: list[bool]) -> Chart:
        """It keeps the whole of a steady run's weights in view, and the first swings of a diverging one's."""
        objective, axes, best = self.problem.objective, self.axes, self._best
        distance = float(np.abs(self.problem.start[axes] - best).max()) or max(
            1e-3, float(np.abs(best).max())
        )
        reach = (best - 3 * distance, best + 3 * distance)
        paths = [
            np.clip(each[: None if is_steady else 4, axes], *reach)
            for each, is_steady in zip(histories, steady, strict=True)
        ]
        seen = np.vstack([best + 0.2 * distance, best - 0.2 * distance, *paths])
        low, high = seen.min(axis=0) - 0.1 * distance, seen.max(axis=0) + 0.1 * distance
        described = {
            "key": f"{self.problem.settings.scaling} {axes} {self.problem.coordinates.target}",
            "axes": axes,
            "names": self._names(),
            "equations": self._equations(),
            "aspect": float(abs(self._units[0, 0] / self._units[-1, -1])),
        }
        if len(axes) == 1:
            curve = self.path(np.linspace(low, high, 101))
            ranges = [padded(values.min(), values.max(), 0.02) for values in curve.T]
            return described | {
                "ranges": ranges,
                "curves": [curve],
                "creases": [],
                "best": self.path(best[None])[0].tolist(),
            }
        corners = np.array([[across, up] for across in (low[0], high[0]) for up in (low[1], high[1])])
        # A bowl rises with the square of the distance, and the other losses in step with it.
        gaps = objective.gap(corners, axes).max() * _LEVELS ** (
            1 if self.problem.settings.is_quadratic else 0.5
        )
        size = float((high - low).max())
        return described | {
            "ranges": [[values.min(), values.max()] for values in self.shown(corners).T],
            "curves": list(self.shown(objective.contours(axes, np.maximum(gaps, 1e-300), size))),
            "creases": list(self.shown(objective.creases(axes, size))),
            "best": self._origin.tolist(),
        }

    def _equations(self) -> Array:
        """The equation's numbers at the best fit, and then how they change for one unit along each axis."""
        problem = self.problem
        points = self._best + np.eye(len(self.axes) + 1, len(self.axes), -1)
        at_best, *steps = self.equation.numbers(
            problem.coordinates.parameters(problem.objective.on_slice(self.axes, points))
        )
        return np.vstack([at_best, np.linalg.solve(self._units, np.array(steps) - at_best)])

    def _names(self) -> list[str]:
        problem, terms = self.problem, self.problem.basis.terms
        labels = shortened(problem.data, self.equation.labels)
        is_line = len(terms) == 1 and terms[0].degree == len(terms[0].quantities)
        height = f"height at the mean {labels[1]}" if is_line else "height at the mean"
        names = ["intercept" if problem.settings.scaling == "none" else height]
        names += ["slope"] if is_line else [f"coefficient of {label}" for label in labels[1:]]
        return [names[column] for column in problem.factor.kept]
