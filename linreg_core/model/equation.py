"""A model written out for a person to read."""

import math
from functools import cached_property

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import number_text
from linreg_core.model.basis import Basis
from linreg_core.model.terms import Term, Variable

_NEGLIGIBLE = 1e-12  # of the target's range
# An input this many of its own spreads from zero is written as (x − centre). Plain coefficients would need
# too many digits there, and powers need them much sooner than a line does.
_FAR_FOR_A_LINE, _FAR_FOR_A_CURVE = 1_000, 2


class Equation:
    """How to write models of one basis so that the digits on screen reproduce the curve."""

    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self.centres = tuple(map(self._centre, basis.terms))
        centres = basis.centres_by_variable(self.centres)
        self.labels = ["", *(term.label(centres) for term in basis.terms)]
        self._change = basis.to_powers(self.centres)
        with np.errstate(all="ignore"):
            sizes = np.array([1.0, *(_largest(term, centres) for term in basis.terms)])
            # How far a coefficient of 1 can move the prediction, as a share of the target's range.
            self.reach = np.nan_to_num(sizes / (basis.target.high - basis.target.low))

    @cached_property
    def _curved(self) -> set[Variable]:
        return {variable for term in self.basis.terms for variable, power in term.factors if power > 1}

    def _centre(self, term: Term) -> float:
        if len(term.quantities) != 1:
            return 0.0
        [(variable, _)] = term.quantities
        far = _FAR_FOR_A_CURVE if variable in self._curved else _FAR_FOR_A_LINE
        return variable.column.centre if abs(variable.column.centre) > far * variable.column.scale else 0.0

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

    def pieces(self, parameters: Array) -> list[str]:
        """The target and then each term with its sign. A line may break between these, and nowhere else."""
        written, pieces = self.written(parameters), [f"{self.basis.target.name} ="]
        for at in [*range(1, len(written)), *([0] if self.basis.intercept else [])]:
            is_negative = written[at].startswith("−")
            sign = ("− " if is_negative else "+ ") if len(pieces) > 1 else "−" * is_negative
            pieces.append(f"{sign}{written[at].removeprefix('−')}{'·' * bool(at)}{self.labels[at]}")
        return pieces

    def write(self, parameters: Array) -> str:
        return " ".join(self.pieces(parameters))


def _largest(term: Term, centres: dict[Variable, float]) -> float:
    """A bound on the term's size, as it is written, over the training rows."""
    size = np.float64(1)
    for variable, power in term.factors:
        column, centre = variable.column, centres.get(variable, 0.0)
        size *= np.float64(max(abs(column.low - centre), abs(column.high - centre))) ** power
    return float(size)
