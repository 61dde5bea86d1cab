"""A model as one expression of its raw inputs. Prediction and every export format translate it.

An expression stands for one or more columns side by side. A term is one column. Terms of the same shape
are stacked, so that a format needs a handful of operations on matrices however many terms there are.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, TypeVar

import numpy as np

from linreg_core.common.arrays import Array

T = TypeVar("T")
Sign = Literal["-", "/", "^"]

UFUNCS: dict[Sign, np.ufunc] = {"-": np.subtract, "/": np.divide, "^": np.power}
_NEUTRAL: dict[Sign, float] = {"-": 0, "/": 1, "^": 1}  # the right side that changes nothing


@dataclass(frozen=True)
class Inputs:
    """Columns of the matrix of raw inputs."""

    positions: tuple[int, ...]


@dataclass(frozen=True)
class Operation:
    """Each column of `left` combined with its own number from `right`."""

    sign: Sign
    left: "Expression"
    right: tuple[float, ...]


Expression = Inputs | Operation


def translate(
    expression: Expression, inputs: Callable[[tuple[int, ...]], T], operation: Callable[[Sign, T, Array], T]
) -> T:
    """The expression in another language, given how that language takes inputs and does an operation."""
    if isinstance(expression, Inputs):
        return inputs(expression.positions)
    left = translate(expression.left, inputs, operation)
    if all(number == _NEUTRAL[expression.sign] for number in expression.right):
        return left
    return operation(expression.sign, left, np.array(expression.right, float))


def stacked(terms: Iterable[Expression]) -> list[Expression]:
    """The same columns in the same order, with neighbours of one shape joined into one expression."""
    return [_joined(list(alike)) for _, alike in groupby(terms, _shape)]


def _shape(expression: Expression) -> tuple[Sign, ...]:
    return () if isinstance(expression, Inputs) else (*_shape(expression.left), expression.sign)


def _joined(alike: list) -> Expression:
    if isinstance(alike[0], Inputs):
        return Inputs(tuple(position for each in alike for position in each.positions))
    right = tuple(number for each in alike for number in each.right)
    return Operation(alike[0].sign, _joined([each.left for each in alike]), right)


def width(expression: Expression) -> int:
    return len(expression.positions if isinstance(expression, Inputs) else expression.right)


def write_columns(terms: Sequence[Expression], inputs: Sequence[Array], out: Array) -> None:
    """Write each term's values into its column of `out`, with no temporary arrays."""
    done: dict[Expression, Array] = {}
    for term, column in zip(terms, out.T, strict=True):
        if (result := _values(term, inputs, done, column)) is not column:
            column[:] = result
        done[term] = column


def _values(
    expression: Expression, inputs: Sequence[Array], done: dict[Expression, Array], out: Array
) -> Array:
    if isinstance(expression, Inputs):
        return inputs[expression.positions[0]]
    sign, left, [number] = expression.sign, expression.left, expression.right
    if sign == "^":
        # One multiplication by an earlier term is many times quicker than taking a power.
        lower, first = (done.get(Operation("^", left, (power,))) for power in (number - 1, 1))
        if lower is not None and first is not None:
            return np.multiply(lower, first, out=out)
    operand = _values(left, inputs, done, out)
    if number == _NEUTRAL[sign]:
        return operand
    if sign == "/" and math.frexp(number)[0] == 0.5:  # for a power of two this is quicker, and no less exact
        return np.multiply(operand, 1 / number, out=out)
    return UFUNCS[sign](operand, number, out=out)


@dataclass(frozen=True, eq=False)
class Prediction:
    """bias + Σ weight·term"""

    terms: Sequence[Expression]
    weights: Array
    bias: float
    input_count: int

    @cached_property
    def parts(self) -> list[tuple[Expression, Array]]:
        """The stacked terms, each stack with its weights."""
        stacks = stacked(self.terms)
        ends = np.cumsum([width(stack) for stack in stacks])
        return list(zip(stacks, np.split(self.weights, ends[:-1]), strict=True))

    def __call__(self, inputs: Sequence[Array]) -> Array:
        """The prediction for each row, given one array for each input."""
        terms = np.empty((len(inputs[0]), len(self.terms)), order="F")
        write_columns(self.terms, inputs, terms)
        return terms @ self.weights + self.bias
