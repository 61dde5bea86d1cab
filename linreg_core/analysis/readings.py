"""What each coefficient says, in a sentence."""

import math

from linreg_core.common.words import joined, number_text
from linreg_core.model.arithmetic import Step, columns_in, readable, step
from linreg_core.model.basis import Basis
from linreg_core.model.model import Model
from linreg_core.model.terms import Term


def readings(model: Model, kept: list[int]) -> list[str]:
    """For the intercept and then each term. `kept` are the positions among those that were fitted."""
    return [_intercept(model)] + [
        _coefficient(model.basis, at, value)
        if at + 1 in kept
        else "Dropped: it adds nothing to the other terms."
        for at, value in enumerate(model.coefficients)
    ]


def _intercept(model: Model) -> str:
    basis, target = model.basis, model.basis.target
    quantities = list({each.tree: each for term in basis.terms for each, _ in term.quantities}.values())
    kinds = {each.column.kind for each in quantities} | {c.kind for c in basis.columns if c.levels}
    names = [readable(each.tree) for each in quantities if each.column.kind == "number"]
    numbers = f"{names[0]} is 0" if len(names) == 1 else f"every {'term' if basis.derived else 'number'} is 0"
    conditions = {
        "number": numbers,
        "date": "the date is 1970-01-01",
        "time": "the time is 0:00:00",
        "category": "each category is its baseline",
    }
    origin = " and ".join(words for kind, words in conditions.items() if kind in kinds)
    outside = any(not each.column.low <= 0 <= each.column.high for each in quantities)
    start = f"Predicted {target.name} is {target.write(model.intercept)}"
    return f"{start} where {origin}{', outside the data' * outside}."


def _coefficient(basis: Basis, at: int, value: float) -> str:
    term, own = basis.terms[at], basis.term_columns[at]
    related = [each for each, columns in zip(basis.terms, basis.term_columns, strict=True) if columns & own]
    shared = own.union(*(columns for columns in basis.term_columns if columns & own))
    reading = _as_slope if term.quantities else _as_offset
    if sentence := reading(basis, term, related, value):
        start = sentence[0].upper() if term.quantities else sentence[0]  # a column's name keeps its case
        return f"{start}{sentence[1:]}{', other things equal' * (len(basis.columns) > len(shared))}."
    adds = f"Adds {basis.target.write_amount(value)} × {basis.shown_names[at]} to {basis.target.name}."
    if len(related) == 1:
        return adds
    names = joined([column.name for column in basis.columns if column.name in shared])
    how = "read them as one curve" if len(shared) == 1 else "it cannot be read by itself"
    return f"{adds} The terms in {names} act together, so {how}."


def _as_slope(basis: Basis, term: Term, related: list[Term], value: float) -> str:
    """Empty unless the model is a straight line in this quantity, or one for each level of a category."""
    variable = term.quantities[0][0]
    slopes = [each for each in related if variable.tree in (v.tree for v, _ in each.quantities)]
    categories = list({level.column.name: level.column for each in slopes for level in each.levels}.values())
    is_straight = all(each.degree - len(each.levels) == 1 for each in slopes)
    own = set(columns_in(variable.tree))
    is_elsewhere = any(
        own.intersection(columns_in(v.tree))
        for each in related
        if each not in slopes
        for v, _ in each.factors
    )
    if not is_straight or is_elsewhere or len(categories) > 1:
        return ""
    name, level = readable(variable.tree), term.levels[0].level if term.levels else 0
    where = f"where {categories[0].input_name(level)}, " if categories else ""
    if term.levels and not all(each.levels for each in slopes):
        difference = f"{number_text(abs(value))} {'lower' if value < 0 else 'higher'}"
        return f"{where}the slope of {name} is {difference} than for {categories[0].levels[0]}"
    match variable.tree:
        case Step("log" | "log10" as function, (str(column),)):
            return f"{where}doubling {column} goes with {_change(basis, value * getattr(math, function)(2))}"
    return f"{where}one {variable.column.unit or 'unit'} more of {name} goes with {_change(basis, value)}"


def _as_offset(basis: Basis, term: Term, related: list[Term], value: float) -> str:
    """Empty if the category is multiplied by another."""
    if any(len(each.levels) > 1 for each in related):
        return ""
    if any(each.degree == 1 and each.levels[0].level == 0 for each in related):
        return f"{term.name} has its own intercept, {basis.target.write(value)}"
    zeros = list(dict.fromkeys(readable(v.tree) for each in related for v, _ in each.quantities))
    where = f" where {joined(zeros)} {'are' if zeros[1:] else 'is'} 0" if zeros else ""
    return f"{term.name} goes with {_change(basis, value)} than {term.levels[0].column.levels[0]}{where}"


def _change(basis: Basis, value: float) -> str:
    target, direction = basis.target, "less" if value < 0 else "more"
    amount = target.write_amount(abs(value))
    if (transform := basis.transform) and abs(value) < 5:
        name = transform.column.name
        for function, base in (("log", math.e), ("log10", 10)):
            if transform.tree == step(function, name):
                return f"{number_text(100 * abs(base**value - 1), 3)}% {direction} {name}"
    if target.kind == "date":
        return f"{target.name} being {amount} {'earlier' if value < 0 else 'later'}"
    if target.kind == "time":
        return f"{target.name} being {amount} {direction}"
    return f"{amount} {direction} {target.name}"
