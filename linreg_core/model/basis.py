"""What a model is made of: columns -> inputs (raw numbers, 0/1 indicators) -> terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_TERMS
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import Tree, as_expression, columns_in, is_tight, raised, typed
from linreg_core.model.expression import Inputs, write_columns
from linreg_core.model.features import Feature, levels_with_terms
from linreg_core.model.parsing import parse, unquoted
from linreg_core.model.terms import CONSTANT, Term, Variable, centred_where_possible, change_of_terms
from linreg_core.model.transform import Transform

_MOST_TERMS_COUNTED = 20_000  # a product of large categories has too many even to list


@dataclass(frozen=True)
class Basis:
    columns: tuple[Column, ...]  # those that the features use
    features: tuple[Feature, ...]
    derived: Mapping[Tree, Column]  # the quantities that are not plain columns
    target: Column  # as written
    intercept: bool = True
    transform: Transform | None = None  # if the target is a function of a column, and can be undone
    spread: float = 1.0  # the target's standard deviation over the training rows

    def __hash__(self) -> int:
        return hash((self.columns, self.features, self.target, self.intercept))

    @property
    def measured_target(self) -> Column:
        """What a prediction is of, once any transform is undone."""
        return self.transform.column if self.transform else self.target

    def through_origin(self) -> "Basis":
        """Centring would smuggle an intercept in."""
        columns = tuple(column.centred_on(0.0) for column in self.columns)
        return replace(self, columns=columns, target=self.target.centred_on(0.0), intercept=False)

    def with_spread(self, spread: float) -> "Basis":
        basis = replace(self, spread=spread)
        vars(basis).update({name: value for name, value in vars(self).items() if name != "spread"})
        return basis  # with the terms that have been worked out already

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _quantities(self) -> dict[Tree, Column]:
        return {**self.derived, **{c.name: c for c in self.columns if c.kind != "category"}}

    @cached_property
    def _levels(self) -> list[list[tuple[int, ...]]]:
        sizes = {column.name: len(column.levels) for column in self.columns}
        degrees = {tree: column.degree for tree, column in self._quantities.items()}
        found = levels_with_terms(self.features, sizes, degrees, self.intercept)
        levels = [list(islice(combinations, _MOST_TERMS_COUNTED)) for combinations in found]
        total = sum(len(own) * self._degree(each) for each, own in zip(self.features, levels, strict=True))
        if total > MAX_TERMS:
            raise InputError(
                f"These features make {'at least ' * (total >= _MOST_TERMS_COUNTED)}{total:,} model terms; "
                f"the limit is {MAX_TERMS} terms. Choose fewer features or a lower degree."
            )
        return levels

    def _degree(self, feature: Feature) -> int:
        return 1 if feature.quantity is None else self._quantities[feature.quantity].degree

    @cached_property
    def indicated(self) -> dict[str, range]:
        """By category, the levels that have an input: all but the baseline, unless a term needs that too."""
        needed = {
            (name, level)
            for feature, combinations in zip(self.features, self._levels, strict=True)
            for levels in combinations
            for name, level in zip(feature.categories, levels, strict=True)
        }
        return {c.name: range((c.name, 0) not in needed, len(c.levels)) for c in self.columns if c.levels}

    @cached_property
    def input_sources(self) -> list[tuple[int, int | None]]:
        """For each input, the position of its column and, for an indicator, its level."""
        return [
            (at, level)
            for at, column in enumerate(self.columns)
            for level in self.indicated.get(column.name, [None])
        ]

    @cached_property
    def input_names(self) -> list[str]:
        return [self.columns[at].input_name(level) for at, level in self.input_sources]

    @cached_property
    def terms(self) -> list[Term]:
        terms = [term for at in range(len(self.features)) for term in self._terms_of(at)]
        return centred_where_possible(terms, self.intercept)

    @cached_property
    def _input_positions(self) -> dict[tuple[str, int | None], int]:
        return {(self.columns[at].name, level): i for i, (at, level) in enumerate(self.input_sources)}

    def _terms_of(self, at: int) -> Iterator[Term]:
        feature, positions = self.features[at], self._input_positions
        quantities = [
            (Variable(q, self._quantities[q], as_expression(q, lambda name: positions[name, None])), power)
            for q, power in feature.powers
        ]
        if feature.quantity is not None:
            base = feature.text if is_tight(feature.quantity) else f"({feature.text})"
            for power in range(1, self._degree(feature) + 1):
                yield Term(
                    raised(base, power) if power > 1 else feature.text, ((quantities[0][0], power),), at
                )
            return
        for combination in self._levels[at]:
            levels = dict(zip(feature.categories, combination, strict=True))
            indicators = [
                (Variable(name, self.by_name[name], Inputs((positions[name, level],)), level), 1)
                for name, level in levels.items()
            ]
            yield Term(self._name(feature, levels), (*quantities, *indicators), at)

    def _name(self, feature: Feature, levels: dict[str, int]) -> str:
        """The feature as written, with each category replaced by one of its levels."""
        names: dict[Tree, str] = {name: self.by_name[name].input_name(at) for name, at in levels.items()}
        if not names or len(feature.factors) == 1:
            return names.get(feature.factors[0], feature.text)
        return "*".join(
            f"[{names[each]}]" if each in names else typed(each) if is_tight(each) else _bracketed(each)
            for each in feature.factors
        )

    @cached_property
    def fitting_order(self) -> list[int]:
        """The columns of [1, terms] as written, except that each follows the lower ones it builds on."""
        positions = {term.powers: at for at, term in reversed(list(enumerate(self.terms, start=1)))}
        order = dict.fromkeys([0] * self.intercept)

        def place(at: int) -> None:
            if at not in order:
                term = self.terms[at - 1]
                for lower in filter(None, (positions.get(term.lowered(each)) for each, _ in term.factors)):
                    place(lower)
                order[at] = None

        for at in range(1, len(self.terms) + 1):
            place(at)
        return list(order)

    @cached_property
    def term_columns(self) -> list[frozenset[str]]:
        """The names of the columns that each term is made of."""
        return [
            frozenset(n for each, _ in term.factors for n in columns_in(each.tree)) for term in self.terms
        ]

    @property
    def shown_names(self) -> list[str]:
        """Each term's name for a table, with no backticks around its columns."""
        return [term.name if term.name in self.by_name else unquoted(term.name) for term in self.terms]

    @property
    def has_constant(self) -> bool:
        """An indicator for every level of a category adds up to a constant, just as an intercept does."""
        return self.intercept or any(not feature.powers for feature in self.features)

    @property
    def notes(self) -> list[str]:
        """How the columns that are not plain numbers are read."""
        notes = []
        for column in (*self.columns, self.measured_target):
            name, has_baseline = f'"{column.name}"', 0 not in self.indicated.get(column.name, [0])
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
        """How far each column of [1, terms] moves when its inputs are off by a relative error of 1.

        A value near 1e9 was rounded before it was centred, and that error stays. `sizes` are the columns'
        root mean squares: the derivative of a power is the power below it.
        """
        size_of = dict(zip([CONSTANT, *(term.powers for term in self.terms)], sizes, strict=True))
        gains = np.zeros(len(sizes))
        for at, term in enumerate(self.terms, start=1):
            for variable, power in term.factors:
                if centre := abs(variable.column.centre):
                    gains[at] += centre / variable.column.scale * power * size_of[term.lowered(variable)]
        return gains

    def read(self, frame: pd.DataFrame) -> list[Array]:
        return [column.read(frame) for column in self.columns]

    def inputs(self, values: Sequence[Array]) -> list[Array]:
        """One array for each name in `input_names`, from one for each column."""
        return [
            values[at] if level is None else np.where(np.isnan(values[at]), np.nan, values[at] == level)
            for at, level in self.input_sources
        ]

    def matrix(self, values: Sequence[Array], target: Array | None = None) -> Array:
        """Columns [1, terms], followed by the centred and scaled target if there is one."""
        matrix = np.empty((len(values[0]), 1 + len(self.terms) + (target is not None)), order="F")
        matrix[:, 0] = 1
        expressions = [term.expression for term in self.terms]
        with np.errstate(all="ignore"):
            write_columns(expressions, self.inputs(values), matrix[:, 1 : 1 + len(expressions)])
            if target is not None:
                matrix[:, -1] = (target - self.target.centre) / self.target.scale
        return matrix

    def to_powers(self, centres: Sequence[float] | None = None) -> Array:
        """The matrix that takes [bias, weights] to [intercept, coefficients], with (x − centre) for each x.

        `centres` has a value for each term, which applies to its quantity if it has just one. Without it the
        coefficients are those of the terms as written.
        """
        return change_of_terms(self.terms, self.centres_by_variable(centres), inverse=False)

    def from_powers(self, centres: Sequence[float] | None = None) -> Array:
        """The inverse of `to_powers`."""
        return change_of_terms(self.terms, self.centres_by_variable(centres), inverse=True)

    def centres_by_variable(self, centres: Sequence[float] | None) -> dict[Variable, float]:
        return {
            variable: centre
            for term, centre in zip(self.terms, centres or (), strict=False)
            for variable, _ in term.quantities
            if len(term.quantities) == 1 and variable.column.centre
        }


def features_of(texts: Sequence[str], columns: Sequence[Column]) -> tuple[Feature, ...]:
    names, categories = [c.name for c in columns], {c.name for c in columns if c.kind == "category"}
    return tuple(Feature.of(text, parse(text, names), categories) for text in texts)


def _bracketed(tree: Tree) -> str:
    return typed(tree) if getattr(tree, "name", "") == "^" else f"({typed(tree)})"
