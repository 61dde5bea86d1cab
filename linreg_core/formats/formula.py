"""One spreadsheet formula over the original columns, which sit in A2, B2, … in the features' order."""

import re

from linreg_core.common.errors import InputError
from linreg_core.model.expression import Expression, Sign, translate
from linreg_core.model.model import Model

_MAX_LENGTH = 8_192  # Excel's limit
_FIRST_DAY = "DATE(1970,1,1)"  # a model counts days from here, and a sheet from 1900 or 1904
_DAY = 86_400  # a model counts a time in seconds, and a sheet in days


def cell_of(position: int) -> str:
    return (chr(64 + position // 26) if position >= 26 else "") + chr(65 + position % 26) + "2"


def write(model: Model, decimal: str = ".") -> bytes:
    """A blank cell or an unseen category gives #N/A, where a spreadsheet would quietly use 0."""
    basis, expression = model.basis, model.expression
    parts, numeric = [_number(expression.bias), *[_FIRST_DAY] * (basis.target.kind == "date")], []
    for position, feature in enumerate(basis.features):
        cell = cell_of(position)
        own = [at for at, term in enumerate(basis.terms) if term.feature == position]
        weights = expression.weights[own].tolist()
        if feature.kind == "category":  # one lookup in place of its indicators
            effects = zip(feature.levels, [0.0] * feature.has_baseline + weights, strict=True)
            parts.append(
                f"IFS({','.join(f'EXACT({cell},{_text(level)}),{_number(w)}' for level, w in effects)})"
            )
        else:
            numeric.append(cell)
            value = {"date": f"({cell}-{_FIRST_DAY})", "time": f"({cell}*{_DAY})"}.get(feature.kind, cell)
            parts += [_weighted(expression.terms[at], w, value) for at, w in zip(own, weights, strict=True)]
    total = "+".join(parts)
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


def _weighted(term: Expression, weight: float, value: str) -> str:
    """weight × term, given the text of the term's input."""
    steps: list[tuple[Sign, float]] = translate(
        term, lambda _: [], lambda sign, left, right: [*left, (sign, right[0])]
    )
    if steps and steps[-1][0] == "/":  # dividing the weight instead keeps the formula short
        weight /= steps.pop()[1]
    for at, (sign, number) in enumerate(steps):
        value = f"{value}{sign}{_number(number)}".replace("--", "+")
        value = value if sign == "^" and at == len(steps) - 1 else f"({value})"
    return f"{_number(weight)}*{value}"


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").upper()


def _text(value: str) -> str:
    """A string literal. Control characters are spelled out, so that the formula stays on one line."""
    pieces = re.findall(r"[\x00-\x1f]|[^\x00-\x1f]{1,120}", value) or [""]
    return "&".join(f"CHAR({ord(p)})" if "" < p < " " else '"' + p.replace('"', '""') + '"' for p in pieces)
