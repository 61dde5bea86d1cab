"""A model written out for a person to read."""

import math

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import number_text
from linreg_core.model.terms import Basis, power_name

_NEGLIGIBLE = 1e-12  # of the target's range
# An input this many of its own spreads from zero is written as (x − centre). Plain coefficients would need
# too many digits there, and powers need them much sooner than a line does.
_FAR_FOR_A_LINE, _FAR_FOR_A_CURVE = 1_000, 2


class Equation:
    """How to write models of one basis so that the digits on screen reproduce the curve."""

    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        centres, self.labels, reach = [], [""], [1.0]
        for term in basis.terms:
            feature = basis.features[term.feature]
            far = abs(term.centre) > term.scale * (
                _FAR_FOR_A_LINE if feature.degree == 1 else _FAR_FOR_A_CURVE
            )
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
