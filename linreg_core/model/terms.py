"""How features become a model's terms. Only this folder knows that a term is a power of one input."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.data.features import Feature
from linreg_core.model.expression import Expression, Inputs, Operation, write_columns

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_name(base: str, power: int) -> str:
    return base if power == 1 else base + str(power).translate(_SUPERSCRIPTS)


@dataclass(frozen=True)
class Term:
    """((input − centre) / scale) ^ power"""

    name: str
    input: int  # its position among the basis's inputs
    power: int
    centre: float
    scale: float
    feature: int  # its position among the basis's features

    @cached_property
    def expression(self) -> Expression:
        centred = Operation("-", Inputs((self.input,)), (self.centre,))
        return Operation("^", Operation("/", centred, (self.scale,)), (self.power,))

    @property
    def plain_expression(self) -> Expression:
        """The term as its name reads, with no centring or scaling."""
        return Operation("^", Inputs((self.input,)), (self.power,))

    @property
    def is_higher_power(self) -> bool:
        return self.power > 1


@dataclass(frozen=True)
class Basis:
    """Columns -> inputs (raw numbers, days, 0/1 indicators) -> terms (centred, scaled powers)."""

    features: tuple[Feature, ...]
    target: Feature
    intercept: bool
    spread: float = 1.0  # the target's standard deviation over the training rows

    @cached_property
    def input_names(self) -> list[str]:
        return [name for feature in self.features for name in feature.input_names]

    @cached_property
    def terms(self) -> list[Term]:
        inputs = [
            (at, feature, name) for at, feature in enumerate(self.features) for name in feature.input_names
        ]
        return [
            Term(power_name(name, power), position, power, feature.centre, feature.scale, at)
            for position, (at, feature, name) in enumerate(inputs)
            for power in range(1, feature.degree + 1)
        ]

    @property
    def has_constant(self) -> bool:
        """An indicator for every level of a category adds up to a constant, just as an intercept does."""
        return self.intercept or not all(feature.has_baseline for feature in self.features)

    @property
    def notes(self) -> list[str]:
        """How the columns that are not plain numbers are read."""
        notes = []
        for column in (*self.features, self.target):
            name, has_baseline = f'"{column.name}"', column.kind == "category" and column.has_baseline
            if has_baseline and len(column.levels) == 1:
                notes.append(f'{name} is constant (always "{column.levels[0]}"), so it adds no term.')
            elif has_baseline:
                notes.append(f'{name} is text: its terms compare with the baseline "{column.levels[0]}".')
            elif column.kind == "date":
                notes.append(f"{name} is a date, counted in days since 1970-01-01.")
            elif column.kind == "time":
                notes.append(f"{name} is a time, counted in seconds (since midnight, for a time of day).")
        return notes

    def rounding_gains(self, sizes: Array) -> Array:
        """How far each column of [1, terms] moves when its input is off by a relative error of 1.

        A value near 1e9 was rounded before it was centred, and that error stays. `sizes` are the columns'
        root mean squares: the derivative of a power is the power below it.
        """
        gains = np.zeros(len(sizes))
        for at, term in enumerate(self.terms, start=1):
            gains[at] = abs(term.centre) / term.scale * term.power * (sizes[at - 1] if term.power > 1 else 1)
        return gains

    def read(self, frame: pd.DataFrame) -> list[Array]:
        return [feature.read(frame) for feature in self.features]

    def inputs(self, values: Sequence[Array]) -> list[Array]:
        """One array for each name in `input_names`, from one for each feature."""
        return [
            x for feature, column in zip(self.features, values, strict=True) for x in feature.inputs(column)
        ]

    def matrix(self, values: Sequence[Array], target: Array | None = None) -> Array:
        """Columns [1, terms], followed by the centred and scaled target if there is one."""
        matrix = np.empty((len(values[0]), 1 + len(self.terms) + (target is not None)), order="F")
        matrix[:, 0] = 1
        expressions = [term.expression for term in self.terms]
        write_columns(expressions, self.inputs(values), matrix[:, 1 : 1 + len(expressions)])
        if target is not None:
            matrix[:, -1] = (target - self.target.centre) / self.target.scale
        return matrix

    def to_powers(self, centres: Sequence[float] | None = None) -> Array:
        """The matrix that takes [bias, weights] to [intercept, coefficients of (x - centre)ᵏ].

        `centres` has one value for each term. Without it the coefficients are those of plain xᵏ.
        """
        return self._substitute(centres, inverse=False)

    def from_powers(self, centres: Sequence[float] | None = None) -> Array:
        """The inverse of `to_powers`."""
        return self._substitute(centres, inverse=True)

    def _substitute(self, centres: Sequence[float] | None, inverse: bool) -> Array:
        """Expand each (a·u + b)ᵏ by the binomial theorem."""
        change = np.eye(1 + len(self.terms))
        with np.errstate(all="ignore"):
            for at, term in enumerate(self.terms, start=1):
                shift = np.float64(term.centre - (0.0 if centres is None else centres[at - 1]))
                scale = np.float64(term.scale)
                a, b = (scale, shift) if inverse else (1 / scale, -shift / scale)
                for k in range(term.power + 1):
                    row = at - term.power + k if k else 0
                    change[row, at] = math.comb(term.power, k) * a**k * b ** (term.power - k)
        return change
