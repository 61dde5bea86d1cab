"""A fitted model: prediction, coefficients and the equation on screen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.words import number_text
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Design, blocks
from linreg_core.data.features import Array, Basis, power_name
from linreg_core.data.reading import require_settled

_NEGLIGIBLE = 1e-12  # of the target's range


@dataclass(frozen=True, eq=False)
class Model:
    """prediction = bias + Σ weight·term, on the centred and scaled terms of `basis`.

    This form is the one that predicts. Plain coefficients of high powers cancel each other so
    nearly that float64 cannot evaluate them.
    """

    basis: Basis
    parameters: Array  # [bias, weights]
    origin: Mapping[str, Any] = field(default_factory=dict)  # settings and metrics, as plain JSON values

    @property
    def intercept(self) -> float:
        return float(self._plain[0])

    @property
    def coefficients(self) -> pd.Series:
        return pd.Series(self._plain[1:], index=[term.name for term in self.basis.terms], name="coefficient")

    @cached_property
    def _plain(self) -> Array:
        with np.errstate(all="ignore"):
            return self.basis.to_powers() @ self.parameters

    def predict(self, frame: pd.DataFrame) -> Array:
        """One prediction for each row of a frame with the original columns; NaN where a value is missing."""
        return self.predict_values(self.read(frame))

    def read(self, frame: pd.DataFrame) -> list[Array]:
        """The features of `frame` as numbers, one array for each."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(
                f"Expected a pandas DataFrame with the model's columns, not {type(frame).__name__}."
            )
        require_settled(frame, [feature.name for feature in self.basis.features])
        return self.basis.read(frame)

    def predict_values(self, values: list[Array]) -> Array:
        predictions = np.empty(len(values[0]))
        with np.errstate(all="ignore"):
            for block in blocks(len(predictions), self.basis):
                terms = self.basis.matrix([column[block] for column in values])[:, 1:]
                predictions[block] = terms @ self.parameters[1:] + self.parameters[0]
        return predictions

    def as_start(self) -> tuple[Any, ...]:
        """This model as a `Settings.start`, with centres where plain coefficients would lose it."""
        equation = Equation(self.basis)
        intercept, *coefficients = equation.numbers(self.parameters).tolist()
        return (tuple(coefficients), intercept, *([equation.centres] if any(equation.centres) else []))

    def equation(self) -> str:
        return Equation(self.basis).write(self.parameters)


def least_squares(data: Dataset, intercept: bool = True) -> Model:
    """The exact least-squares model of the training rows."""
    return exact_model(data.design(intercept))


def exact_model(design: Design) -> Model:
    return Model(design.basis, design.to_model(design.exact))


def line_through(first: Sequence[float], second: Sequence[float]) -> tuple[tuple[float], float]:
    """The straight line through two (x, y) points, as a `Settings.start`."""
    if first[0] == second[0]:
        raise InputError("A line needs two points with different x.")
    slope = (second[1] - first[1]) / (second[0] - first[0])
    return (slope,), first[1] - slope * first[0]


class Equation:
    """How to write models of one basis so that the digits on screen reproduce the curve."""

    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        centres, self.labels, reach = [], [""], [1.0]
        for term in basis.terms:
            feature = basis.features[term.feature]
            far = abs(term.centre) > term.scale * (1_000 if feature.degree == 1 else 2)
            centre = term.centre if far else 0.0
            name = basis.input_names[term.input]
            if far:
                name = f"({name} {'−' if centre > 0 else '+'} {abs(centre):.15g})"
            elif feature.kind == "category":
                name = f"[{name}]"
            centres.append(centre)
            self.labels.append(power_name(name, term.power))
            reach.append(max(abs(feature.low - centre), abs(feature.high - centre)))
        self.centres = tuple(centres)
        self._change = basis.to_powers(self.centres)
        with np.errstate(all="ignore"):
            powers = np.array(reach) ** [1, *(term.power for term in basis.terms)]
            # How far a coefficient of 1 can move the prediction, as a share of the target's range.
            self.reach = np.nan_to_num(powers / (basis.target.high - basis.target.low))

    def numbers(self, parameters: Array) -> Array:
        """The intercept and coefficients as written, for one model's parameters or a stack of them.

        One that moves no prediction by more than rounding error is written as 0.
        """
        with np.errstate(all="ignore"):
            numbers = parameters @ self._change.T
            return np.where(np.abs(numbers) * self.reach < _NEGLIGIBLE, 0.0, numbers)

    def written(self, parameters: Array) -> list[str]:
        """Each number with the digits that hold its term to about 0.1% of the target's range."""
        numbers = self.numbers(parameters)
        with np.errstate(all="ignore"):
            effects = np.nan_to_num(np.abs(numbers) * self.reach)
        digits = [min(15, 4 + math.ceil(math.log10(max(effect / 2, 1)))) for effect in effects.tolist()]
        return list(map(number_text, numbers.tolist(), digits))

    def write(self, parameters: Array) -> str:
        written, text = self.written(parameters), ""
        for at in [*range(1, len(written)), *([0] if self.basis.intercept else [])]:
            is_negative = written[at].startswith("−")
            sign = (" − " if is_negative else " + ") if text else "−" * is_negative
            text += f"{sign}{written[at].removeprefix('−')}{'·' * bool(at)}{self.labels[at]}"
        return f"{self.basis.target.name} = {text}"
