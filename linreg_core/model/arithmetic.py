"""Arithmetic on named columns, such as 1/(T + 273.15): its tree, its text and its values."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from linreg_core.common.arrays import Array
from linreg_core.model.expression import FUNCTIONS, Expression, Inputs, Numbers, operate, values_of

FUNCTION_NAMES = ("log", "log10", *list(FUNCTIONS)[1:])
BARE_NAME = re.compile(r"[^\W\d][\w.]*")  # any other name needs backticks
NEGATE = "negate"
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, NEGATE: 3, "^": 4}  # how tightly each sign holds its operands
_TIGHTEST = 5
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_READABLE_SIGNS = {"+": " + ", "-": " − ", "*": "·", NEGATE: "−"}
_TYPED_SIGNS = {"+": " + ", "-": " - ", NEGATE: "-"}


@dataclass(frozen=True)
class Step:
    """A sign, a function or `NEGATE`, with its operands."""

    name: str
    operands: tuple["Tree", ...]


Tree = Step | str | float  # text is a column's name


def step(name: str, *operands: Tree) -> Step:
    return Step(name, operands)


def columns_in(tree: Tree) -> list[str]:
    """Each column once, in the order written."""
    if isinstance(tree, Step):
        return list(dict.fromkeys(name for operand in tree.operands for name in columns_in(operand)))
    return [tree] if isinstance(tree, str) else []


def substituted(tree: Tree, changes: Mapping[Tree, Tree]) -> Tree:
    """The tree with each part that is a key of `changes` replaced."""
    if tree in changes or not isinstance(tree, Step):
        return changes.get(tree, tree)
    return Step(tree.name, tuple(substituted(operand, changes) for operand in tree.operands))


def as_expression(tree: Tree, position_of: Callable[[str], int]) -> Expression:
    """The tree on numbered inputs, in the steps that every format has. Constants are worked out."""
    if not isinstance(tree, Step):
        return Inputs((position_of(tree),)) if isinstance(tree, str) else Numbers((tree,))
    operands = [as_expression(operand, position_of) for operand in tree.operands]
    if tree.name == "log10":
        expression = operate("/", operate("log", *operands), math.log(10))
    else:
        expression = operate("*", *operands, -1) if tree.name == NEGATE else operate(tree.name, *operands)
    if all(isinstance(operand, Numbers) for operand in operands):
        return Numbers((float(values_of(expression, [])),))
    return expression


def evaluated(tree: Tree, columns: Mapping[str, Array]) -> Array:
    """A value for each row. It is NaN or infinite outside a function's domain."""
    return values_of(as_expression(tree, list(columns).index), list(columns.values()))


def typed(tree: Tree) -> str:
    """Text that parses to this tree."""

    def quoted(name: str) -> str:
        return name if BARE_NAME.fullmatch(name) else "`" + name.replace("`", "``") + "`"

    return tree if isinstance(tree, str) else _written(tree, 0, quoted, _TYPED_SIGNS)


def readable(tree: Tree) -> str:
    """As in a book, with no backticks."""
    return _written(tree, 0, str, _READABLE_SIGNS)


def raised(base: str, power: int) -> str:
    return base if power == 1 else base + str(power).translate(_SUPERSCRIPTS)


def is_tight(tree: Tree) -> bool:
    """Whether it needs no brackets anywhere: a name, a number or a function."""
    return not (isinstance(tree, Step) and tree.name in BINDING)


def _written(tree: Tree, needed: int, name: Callable[[str], str], signs: dict[str, str]) -> str:
    """It is bracketed unless it binds at least as tightly as `needed`."""
    if not isinstance(tree, Step):
        return name(tree) if isinstance(tree, str) else repr(tree).removesuffix(".0")

    def part(at: int, needed: int) -> str:
        return _written(tree.operands[at], needed, name, signs)

    if is_tight(tree):
        return f"{tree.name}({part(0, 0)})"
    binding, sign, last = BINDING[tree.name], signs.get(tree.name, tree.name), tree.operands[-1]
    if tree.name == NEGATE:
        text, binding = sign + part(0, binding), 1
    elif tree.name != "^":
        text = part(0, binding) + sign + part(1, binding + 1)
    elif signs is _READABLE_SIGNS and isinstance(last, float) and last.is_integer() and 1 < last < 100:
        text = raised(part(0, _TIGHTEST), int(last))
    else:
        text = part(0, _TIGHTEST) + sign + part(1, _TIGHTEST)
    return text if binding >= needed else f"({text})"
