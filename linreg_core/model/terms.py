"""A term is a product of powers of variables. Each is centred and scaled, to keep the model's digits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import product

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import Tree, is_tight, raised, readable
from linreg_core.model.expression import Expression, operate


@dataclass(frozen=True)
class Variable:
    """A quantity or, if it has a `level`, the 0 or 1 that says whether a row has that level of a category."""

    tree: Tree
    column: Column  # its range, centre and scale; for a level, the category
    expression: Expression  # its raw values, from the inputs
    level: int | None = None

    def __hash__(self) -> int:
        return hash((self.tree, self.level))  # a category's column is slow to hash


Powers = frozenset[tuple[Variable, int]]
CONSTANT: Powers = frozenset()  # the intercept's term


@dataclass(frozen=True)
class Term:
    """Π ((variable − centre) / scale) ^ power"""

    name: str
    factors: tuple[tuple[Variable, int], ...]  # the quantities first
    feature: int  # its position among the basis's features

    @cached_property
    def powers(self) -> Powers:
        return frozenset(self.factors)

    @property
    def quantities(self) -> list[tuple[Variable, int]]:
        return [factor for factor in self.factors if factor[0].level is None]

    @property
    def levels(self) -> list[Variable]:
        return [variable for variable, _ in self.factors if variable.level is not None]

    @property
    def degree(self) -> int:
        return sum(power for _, power in self.factors)

    @cached_property
    def expression(self) -> Expression:
        return scaled_product(self.factors)

    @property
    def plain_expression(self) -> Expression:
        """The term as its name reads, with no centring or scaling."""
        powers = (operate("^", variable.expression, power) for variable, power in self.factors)
        return reduce(partial(operate, "*"), powers)

    def label(self, centres: Mapping[Variable, float]) -> str:
        """As in a book. A variable that has one of these `centres` is written as (x − centre)."""

        def factor(variable: Variable, power: int) -> str:
            if variable.level is not None:
                return f"[{variable.column.input_name(variable.level)}]"
            name, centre = readable(variable.tree), centres.get(variable)
            if centre:
                return raised(f"({name} {'−' if centre > 0 else '+'} {abs(centre):.15g})", power)
            return raised(name if is_tight(variable.tree) else f"({name})", power)

        return "·".join(factor(*each) for each in self.factors)

    def split_last_level(self) -> tuple[Expression | None, Variable]:
        """For a term with a category: the product of its other factors if it has any, and the level."""
        *others, (last, _) = self.factors
        return scaled_product(others) if others else None, last

    def lowered(self, variable: Variable) -> Powers:
        """Its factors, with one power fewer of `variable`."""
        powers = ((each, power - (each == variable)) for each, power in self.factors)
        return frozenset(factor for factor in powers if factor[1])


def scaled_product(factors: Sequence[tuple[Variable, int]]) -> Expression:
    def scaled(variable: Variable, power: int) -> Expression:
        centred = operate("-", variable.expression, variable.column.centre)
        return operate("^", operate("/", centred, variable.column.scale), power)

    return reduce(partial(operate, "*"), (scaled(*factor) for factor in factors))


def centred_where_possible(terms: list[Term], intercept: bool) -> list[Term]:
    """Centring x in x·z subtracts a multiple of z. That is the same model only if z is a term as well."""
    while True:
        present = {term.powers for term in terms} | ({CONSTANT} if intercept else set())
        checked = [_uncentred_unless(present, term) for term in terms]
        if checked == terms:
            return terms
        terms = checked  # a term that has changed may have been another's lower one


def _uncentred_unless(present: set[Powers], term: Term) -> Term:
    lacking = [each for each, _ in term.factors if each.column.centre and term.lowered(each) not in present]
    if not lacking:
        return term
    uncentred = {each: replace(each, column=each.column.centred_on(0.0)) for each in lacking}
    return replace(term, factors=tuple((uncentred.get(each, each), power) for each, power in term.factors))


def change_of_terms(terms: Sequence[Term], centres: Mapping[Variable, float], inverse: bool) -> Array:
    """The matrix that takes [bias, weights] to the coefficients of products of (variable − its centre)."""
    positions: dict[Powers, int] = {CONSTANT: 0}
    for at, term in enumerate(terms, start=1):
        positions.setdefault(term.powers, at)
    change = np.eye(1 + len(terms))
    with np.errstate(all="ignore"):
        for at, term in enumerate(terms, start=1):
            sums = (_expanded(each, power, centres.get(each, 0.0), inverse) for each, power in term.factors)
            for parts in product(*sums):
                powers = frozenset((variable, k) for variable, k, _ in parts if k)
                row = at if powers == term.powers else positions[powers]
                change[row, at] = math.prod(coefficient for _, _, coefficient in parts)
    return change


def _expanded(
    variable: Variable, power: int, centre: float, inverse: bool
) -> Iterator[tuple[Variable, int, float]]:
    """(a·u + b) ^ power by the binomial theorem: each power of u with its coefficient."""
    shift, scale = np.float64(variable.column.centre - centre), np.float64(variable.column.scale)
    a, b = (scale, shift) if inverse else (1 / scale, -shift / scale)
    for k in range(0 if shift else power, power + 1):
        yield variable, k, math.comb(power, k) * a**k * b ** (power - k)
