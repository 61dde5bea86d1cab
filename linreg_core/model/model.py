"""A fitted model: its prediction and its coefficients."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.data.design import blocks
from linreg_core.data.reading import require_settled
from linreg_core.model.basis import Basis
from linreg_core.model.equation import Equation
from linreg_core.model.expression import Prediction


@dataclass(frozen=True, eq=False)
class Model:
    """prediction = bias + Σ weight·term, on the centred and scaled terms of `basis`.

    This form is the one that predicts. Plain coefficients of high powers cancel each other so
    nearly that float64 cannot evaluate them.

    Attributes:
        basis: The columns and features, and the terms that are made of them.
        parameters: The bias, then a weight for each term.
        origin: The settings, epoch, status and metrics of the run, as plain JSON values.
    """

    basis: Basis
    parameters: Array
    origin: Mapping[str, Any] = field(default_factory=dict)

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

    @cached_property
    def expression(self) -> Prediction:
        """What `predict` computes, and what every export format translates."""
        terms = [term.expression for term in self.basis.terms]
        return Prediction(terms, self.parameters[1:], float(self.parameters[0]), len(self.basis.input_names))

    def predict(self, frame: pd.DataFrame) -> Array:
        """The target as written, for each row. NaN where a value is missing or outside a function's domain.

        Args:
            frame: A table with the columns that the features use, by name, as they were for training.

        Raises:
            InputError: A column is missing, of the wrong type, or holds a category that training did not.
        """
        return self.predict_values(self.read(frame))

    def read(self, frame: pd.DataFrame) -> list[Array]:
        """The model's columns in `frame` as numbers, one array for each."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(
                f"Expected a pandas DataFrame with the model's columns, not {type(frame).__name__}."
            )
        kinds = {column.name: column.kind for column in self.basis.columns}
        require_settled(frame, kinds, kinds)
        return self.basis.read(frame)

    def predict_values(self, values: list[Array]) -> Array:
        predictions = np.empty(len(values[0]))
        with np.errstate(all="ignore"):
            for block in blocks(len(predictions), self.basis):
                predictions[block] = self.expression(self.basis.inputs([column[block] for column in values]))
        if self.basis.derived:
            predictions[np.isinf(predictions)] = np.nan
        return predictions

    def as_start(self) -> tuple[Any, ...]:
        """This model as a `Settings.start`, with centres where plain coefficients would lose it."""
        equation = Equation(self.basis)
        intercept, *coefficients = equation.numbers(self.parameters).tolist()
        return (tuple(coefficients), intercept, *([equation.centres] if any(equation.centres) else []))

    def equation(self) -> str:
        return Equation(self.basis).write(self.parameters)


def line_through(first: Sequence[float], second: Sequence[float]) -> tuple[tuple[float], float]:
    """The straight line through two (x, y) points, as a `Settings.start`."""
    if first[0] == second[0]:
        raise InputError("A line needs two points with different x.")
    slope = (second[1] - first[1]) / (second[0] - first[0])
    return (slope,), first[1] - slope * first[0]
