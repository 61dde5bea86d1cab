"""Arithmetic as a tree. Prediction and every export format translate the same one.

An expression stands for one or more columns side by side. A term is one column. Terms of the same shape
are stacked, so that a format needs a handful of operations on matrices however many terms there are.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from linreg_core.common.arrays import Array

T = TypeVar("T")

# Every step that an expression may take. A format maps these names to its own operations.
SIGNS: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
FUNCTIONS: dict[str, np.ufunc] = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
FUNCTIONS |= {"sin": np.sin, "cos": np.cos}
UFUNCS = SIGNS | FUNCTIONS
_NEUTRAL = {"+": 0, "-": 0, "*": 1, "/": 1, "^": 1}  # the right side that changes nothing


@dataclass(frozen=True)
class Inputs:
    """Columns of the matrix of raw inputs."""

    positions: tuple[int, ...]


@dataclass(frozen=True)
class Numbers:
    """A constant for each column."""

    values: tuple[float, ...]


@dataclass(frozen=True)
class Operation:
    """A sign between two operands, or a function of one."""

    step: str
    operands: tuple["Expression", ...]


Expression = Inputs | Numbers | Operation


def operate(step: str, *operands: Expression | float) -> Operation:
    return Operation(
        step, tuple(each if isinstance(each, Expression) else Numbers((float(each),)) for each in operands)
    )


def translate(
    expression: Expression,
    inputs: Callable[[tuple[int, ...]], T],
    numbers: Callable[[Array], T],
    operation: Callable[..., T],
) -> T:
    """The expression in another language. `operation` is called with a step and its translated operands."""
    match expression:
        case Inputs(positions):
            return inputs(positions)
        case Numbers(values):
            return numbers(np.array(values))
        case Operation(step, (left, Numbers(values))) if set(values) == {_NEUTRAL[step]}:
            return translate(left, inputs, numbers, operation)
    operands = (translate(each, inputs, numbers, operation) for each in expression.operands)
    return operation(expression.step, *operands)


def stacked(terms: Iterable[Expression]) -> list[Expression]:
    """The same columns in the same order, with neighbours of one shape joined into one expression."""
    return [_joined(list(alike)) for _, alike in groupby(terms, _shape)]


def _shape(expression: Expression) -> Hashable:
    if isinstance(expression, Operation):
        return (expression.step, *map(_shape, expression.operands))
    return type(expression).__name__


def _joined(alike: Sequence[Any]) -> Expression:
    if isinstance(alike[0], Inputs):
        return Inputs(tuple(position for each in alike for position in each.positions))
    if isinstance(alike[0], Numbers):
        return Numbers(tuple(value for each in alike for value in each.values))
    sides = zip(*(each.operands for each in alike), strict=True)
    return Operation(alike[0].step, tuple(map(_joined, sides)))


def width(expression: Expression) -> int:
    if isinstance(expression, Operation):
        return width(expression.operands[0])
    return len(expression.positions if isinstance(expression, Inputs) else expression.values)


def values_of(expression: Expression, inputs: Sequence[Array]) -> Array:
    """One column, given one array for each input. It is NaN or infinite outside a function's domain."""
    with np.errstate(all="ignore"):
        return _values(expression, inputs, {}, None)


def write_columns(terms: Sequence[Expression], inputs: Sequence[Array], out: Array) -> None:
    """Write each term's values into its column of `out`. A term reuses any earlier one that is part of it."""
    done: dict[Expression, Array] = {}
    for term, column in zip(terms, out.T, strict=True):
        if (result := _values(term, inputs, done, column)) is not column:
            column[:] = result
        done[term] = column


def _values(
    expression: Expression, inputs: Sequence[Array], done: dict[Expression, Array], out: Array | None
) -> Any:
    if isinstance(expression, Inputs):
        return inputs[expression.positions[0]]
    if isinstance(expression, Numbers):
        return expression.values[0]
    step, (left, *others) = expression.step, expression.operands
    if step == "^" and (known := done.get(expression)) is not None:
        return known
    number = others[0].values[0] if others and isinstance(others[0], Numbers) else None
    if step == "^" and number is not None:
        # One multiplication by an earlier term is many times quicker than taking a power.
        lower, first = (done.get(operate("^", left, power)) for power in (number - 1, 1))
        if lower is not None and first is not None:
            return np.multiply(lower, first, out=out)
    operand = _values(left, inputs, done, out)
    if number is not None and number == _NEUTRAL[step]:
        return operand
    if step == "/" and number and math.frexp(number)[0] == 0.5:  # a power of two: quicker, and as exact
        return np.multiply(operand, 1 / number, out=out)
    return UFUNCS[step](operand, *(_values(each, inputs, done, None) for each in others), out=out)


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
