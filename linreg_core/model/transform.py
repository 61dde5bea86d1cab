"""A target that is one invertible function of one column, such as log(mpg), and the way back."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import NEGATE, Step, Tree, columns_in, evaluated, step


@dataclass(frozen=True)
class Transform:
    """`column` is the target's column as it was measured."""

    tree: Tree
    column: Column

    def apply(self, values: Array) -> Array:
        return evaluated(self.tree, {self.column.name: values})

    def undo(self, values: Array) -> Array:
        """A value that the function never takes, such as a negative root, gives the end of its domain."""
        tree = self.tree
        with np.errstate(all="ignore"):
            while isinstance(tree, Step):
                inner, other = _sides(tree)
                usual = Transform(inner, self.column).apply(np.array([self.column.high]))[0]
                values, tree = _undo_step(tree, values, other, usual), inner
        return values

    def stretch(self, values: Array) -> Array:
        """How many times a small error in the column grows, where the function has these values."""
        return np.abs(evaluated(slope_of(self.tree), {self.column.name: self.undo(values)})) * np.ones(
            len(values)
        )

    def takes(self, values: Array) -> np.ndarray:
        """Whether the function ever has each of these values."""
        ends, undone = self.apply(np.array([self.column.low, self.column.high])), self.undo(values)
        return np.isfinite(undone) & np.isclose(self.apply(undone), values, 1e-6, 1e-9 * np.ptp(ends))

    @property
    def is_invertible(self) -> bool:
        """Whether the way back is unique over the column's range. That of y² is, if y keeps its sign."""
        if not _is_chain(self.tree):
            return False
        tried = np.linspace(self.column.low, self.column.high, 7)
        return bool(np.abs(self.undo(self.apply(tried)) - tried).max() <= 1e-6 * np.ptp(tried))


def slope_of(tree: Tree) -> Tree:
    """The derivative, but for its sign, of a function that uses one column once."""
    if not isinstance(tree, Step):
        return 1.0
    inner = next(operand for operand in tree.operands if columns_in(operand))
    factors = [factor for factor in (_slope_of_step(tree, inner), slope_of(inner)) if factor != 1]
    return step("*", *factors) if factors[1:] else factors[0] if factors else 1.0


def _slope_of_step(tree: Step, inner: Tree) -> Tree:
    left, right = tree.operands[0], tree.operands[-1]
    match tree.name, inner is left:
        case "log", _:
            return step("/", 1.0, inner)
        case "log10", _:
            return step("/", step("/", 1.0, inner), step("log", 10.0))
        case "exp", _:
            return tree
        case "sqrt", _:
            return step("/", 0.5, tree)
        case ("sin" | "cos") as name, _:
            return step("cos" if name == "sin" else "sin", inner)
        case "*", is_left:
            return right if is_left else left
        case "/", True:
            return step("/", 1.0, right)
        case "/", False:
            return step("/", left, step("^", inner, 2.0))
        case "^", True:
            return step("*", right, inner if right == 2 else step("^", inner, step("-", right, 1.0)))
        case "^", False:
            return step("*", step("log", left), tree)
    return 1.0  # adding a number, or changing the sign


def uses_its_column_once(tree: Tree) -> bool:
    if not isinstance(tree, Step):
        return isinstance(tree, str)
    inner = [operand for operand in tree.operands if columns_in(operand)]
    return len(inner) == 1 and uses_its_column_once(inner[0])


def _is_chain(tree: Tree) -> bool:
    if not isinstance(tree, Step):
        return True
    return uses_its_column_once(tree) and tree.name not in ("sin", "cos") and _is_chain(_sides(tree)[0])


def _sides(tree: Step) -> tuple[Tree, float]:
    """The operand that holds the column, and the value of the other if there is one."""
    inner, *others = sorted(tree.operands, key=lambda operand: not columns_in(operand))
    return inner, np.float64(evaluated(others[0], {})) if others else math.nan


def _undo_step(tree: Step, values: Array, other: float, usual: float) -> Array:
    """`usual` is a value of the operand in the data. It picks the branch where there are two."""
    sign = -1.0 if usual < 0 else 1.0
    match tree.name, bool(columns_in(tree.operands[0])):
        case "log", _:
            return np.exp(values)
        case "log10", _:
            return 10**values
        case "exp", _:
            return np.log(np.maximum(values, 0))
        case "sqrt", _:
            return np.maximum(values, 0) ** 2
        case "abs", _:
            return sign * np.maximum(values, 0)
        case "+", _:
            return values - other
        case "-", is_left:
            return values + other if is_left else other - values
        case "*", _:
            return values / other
        case "/", True:
            return values * other
        case "/", False:
            return sign / np.maximum(sign * values / other, 0)
        case "^", True if other > 0 and other % 2 == 1:
            return np.sign(values) * np.abs(values) ** (1 / other)
        case "^", True:
            return sign * np.maximum(values * np.sign(usual**other or 1), 0) ** (1 / other)
        case "^", False:
            return np.log(np.maximum(values, 0)) / np.log(other)
    assert tree.name == NEGATE
    return -values
