"""One spreadsheet formula over the original columns, which sit in A2, B2, … in the model's order."""

import re
from collections.abc import Iterator

from linreg_core.common.errors import InputError
from linreg_core.data.column import Column
from linreg_core.model.expression import FUNCTIONS, Expression, translate
from linreg_core.model.model import Model

_MAX_LENGTH = 8_192  # Excel's limit
_FIRST_DAY = "DATE(1970,1,1)"  # a model counts days from here, and a sheet from 1900 or 1904
_DAY = 86_400  # a model counts a time in seconds, and a sheet in days


def cell_of(position: int) -> str:
    return (chr(64 + position // 26) if position >= 26 else "") + chr(65 + position % 26) + "2"


def write(model: Model, decimal: str = ".") -> bytes:
    """A blank cell or an unseen category gives #N/A, where a spreadsheet would quietly use 0."""
    basis = model.basis
    cells = {column.name: cell_of(at) for at, column in enumerate(basis.columns)}
    numeric = [cells[column.name] for column in basis.columns if column.kind != "category"]
    parts = [_number(model.expression.bias), *[_FIRST_DAY] * (basis.target.kind == "date")]
    total = "+".join([*parts, *_weighted_terms(model, cells)])
    if basis.target.kind == "time":
        total = f"({total})/{_DAY}"
    formula = f"=IF(COUNT({','.join(numeric)})={len(numeric)},{total},NA())" if numeric else f"={total}"
    if len(formula) > _MAX_LENGTH:
        raise InputError(
            f"The formula would be {len(formula):,} characters long, and spreadsheets allow {_MAX_LENGTH:,}. "
            "Use fewer terms or another format."
        )
    if decimal == ",":
        pieces = formula.split('"')  # every second piece is inside quotation marks, and so is the user's text
        pieces[::2] = [piece.translate(str.maketrans(",.", ";,")) for piece in pieces[::2]]
        formula = '"'.join(pieces)
    return formula.encode()


def _weighted_terms(model: Model, cells: dict[str, str]) -> Iterator[str]:
    """Terms that differ only in their last category's level share one lookup of their weights."""
    basis = model.basis

    def lookup(category: Column, values: dict[int | None, float]) -> str:
        cell, levels = cells[category.name], enumerate(category.levels)
        cases = (f"EXACT({cell},{_text(name)}),{_number(values.get(at, 0))}" for at, name in levels)
        return f"IFS({','.join(cases)})"

    def raw(positions: tuple[int, ...]) -> str:
        at, level = basis.input_sources[positions[0]]
        column, cell = basis.columns[at], cell_of(at)
        if level is not None:
            return lookup(column, {level: 1})
        return {"date": f"({cell}-{_FIRST_DAY})", "time": f"({cell}*{_DAY})"}.get(column.kind, cell)

    groups: dict[tuple[Expression | None, Column | None], dict[int | None, float]] = {}
    terms = zip(basis.terms, model.expression.terms, model.expression.weights.tolist(), strict=True)
    for term, expression, weight in terms:
        rest, last = term.split_last_level() if term.levels else (expression, None)
        category, level = (last.column, last.level) if last else (None, None)
        weights = groups.setdefault((rest, category), {})
        weights[level] = weights.get(level, 0) + weight
    for (rest, category), weights in groups.items():
        weight_text = lookup(category, weights) if category else _number(weights[None])
        if rest is None:
            yield weight_text
        else:
            yield f"{weight_text}*{translate(rest, raw, lambda numbers: _operand(numbers[0]), _operation)}"


def _operation(step: str, *operands: str) -> str:
    if step in FUNCTIONS:
        return f"{'LN' if step == 'log' else step.upper()}({operands[0]})"
    return f"({step.join(operands)})"


def _operand(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").upper()


def _text(value: str) -> str:
    """A string literal. Control characters are spelled out, so that the formula stays on one line."""
    pieces = re.findall(r"[\x00-\x1f]|[^\x00-\x1f]{1,120}", value) or [""]
    return "&".join(f"CHAR({ord(p)})" if "" < p < " " else '"' + p.replace('"', '""') + '"' for p in pieces)
