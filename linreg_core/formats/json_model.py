"""The model as versioned JSON, and back."""

import json
import math
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES, MAX_COLUMNS, MAX_TERMS
from linreg_core.common.stored import build, expect, fields_of, parse, reading
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import Tree, typed
from linreg_core.model.basis import Basis, features_of
from linreg_core.model.model import Model
from linreg_core.model.parsing import parse as parse_arithmetic
from linreg_core.model.terms import Variable
from linreg_core.model.transform import Transform

FORMAT, VERSION = "Linreg Lab model", 1

SNIPPET = """\
import linreg_core as lr

model = lr.load_model("model.json")
print(model.coefficients)  # model.predict(frame) takes the original columns
"""


_PREDICTION = "bias + sum(weight * ((inputs[input] - centre) / scale) ** power for each term)"
_FURTHER_RULES = (
    '. A term with "times" is also multiplied by those factors, which have the same form. The inputs go on '
    'with the values of "derived", whose names are arithmetic on the columns.'
)
_ORIGIN = ("settings", "epoch", "status", "metrics")


def write(model: Model) -> bytes:
    basis = model.basis
    terms = zip(_terms(basis), model.parameters[1:].tolist(), model.coefficients, strict=True)
    written, transform = [feature.text for feature in basis.features], basis.transform
    # Each of these is left out where it has nothing to say.
    further = {
        "written_features": written if written != list(basis.by_name) else None,
        "derived": [fields_of(column) for column in basis.derived.values()],
        "target_column": transform and fields_of(transform.column),
        "target_formula": transform and typed(transform.tree),
        "fitted": model.origin.get("fitted"),
    }
    document = {
        "format": FORMAT,
        "version": VERSION,
        "prediction": _PREDICTION + _FURTHER_RULES * bool(further["written_features"]),
        "target": _column_fields(basis.target, basis),
        "target_spread": basis.spread,
        "features": [_column_fields(column, basis) for column in basis.columns],
        "inputs": basis.input_names,
        **{key: value for key, value in further.items() if value},
        "has_intercept": basis.intercept,
        "intercept": _finite(model.intercept),
        "bias": float(model.parameters[0]),
        "terms": [{**term, "weight": weight, "coefficient": _finite(c)} for term, weight, c in terms],
        **{key: model.origin.get(key) for key in _ORIGIN},
    }
    return json.dumps(document, indent=1, allow_nan=False).encode()


def load_model(source: str | PathLike[str] | bytes) -> Model:
    """Open a model that `export(model, "json")` wrote.

    Args:
        source: The file's path, or its bytes.

    Raises:
        InputError: The file is missing, cut short, edited, or from a newer release.
    """
    try:
        content = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"The model file cannot be read: {error.strerror}.") from None
    with reading("model file"):
        document = parse(content, FORMAT, VERSION)
        basis = _basis(document)
        parameters = np.array([document["bias"], *(term["weight"] for term in document["terms"])], float)
        expect(np.isfinite(parameters).all() and 0 < len(basis.terms) <= MAX_TERMS)
        origin = {key: document[key] for key in _ORIGIN}
        if "fitted" in document:
            origin["fitted"] = list(map(str, document["fitted"]))
        model = Model(basis, parameters, origin)
        # The file says some things twice. An edit to one of them must not be ignored in silence.
        for term, stored, coefficient in zip(
            _terms(basis), document["terms"], model.coefficients, strict=True
        ):
            expect(term.items() <= stored.items() and _agrees(stored["coefficient"], coefficient))
        expect(_agrees(document["intercept"], model.intercept))
        return model


def _column_fields(column: Column, basis: Basis) -> dict[str, Any]:
    return fields_of(column) | {"has_baseline": 0 not in basis.indicated.get(column.name, ())}


def _terms(basis: Basis) -> list[dict[str, Any]]:
    inputs: list[tuple[Tree, int | None]] = [(basis.columns[at].name, lv) for at, lv in basis.input_sources]
    positions = {key: at for at, key in enumerate([*inputs, *((tree, None) for tree in basis.derived)])}

    def factor(variable: Variable, power: int) -> dict[str, Any]:
        at, column = positions[variable.tree, variable.level], variable.column
        return {"input": at, "power": power, "centre": column.centre, "scale": column.scale}

    terms = []
    for term in basis.terms:
        first, *others = (factor(*each) for each in term.factors)
        terms.append(
            {"name": term.name, **first, **({"times": others} if others else {}), "feature": term.feature}
        )
    return terms


def _basis(document: dict[str, Any]) -> Basis:
    columns, target = tuple(map(_column, document["features"])), _column(document["target"])
    names = [column.name for column in columns]
    written = document.get("written_features", names)
    expect(
        0 < len(written) <= MAX_TERMS
        and len(names) <= MAX_COLUMNS
        and isinstance(document["has_intercept"], bool)
    )
    features = features_of(written, columns)
    quantities = dict.fromkeys(
        tree for each in features for tree, _ in each.powers if not isinstance(tree, str)
    )
    derived: dict[Tree, Column] = dict(
        zip(quantities, map(_column, document.get("derived", [])), strict=True)
    )
    expect(all(column.name == typed(tree) for tree, column in derived.items()))
    transform = None
    if "target_column" in document:
        measured = _column(document["target_column"])
        transform = Transform(parse_arithmetic(document["target_formula"], [measured.name]), measured)
        expect(transform.is_invertible)
    spread = float(document["target_spread"])
    return Basis(columns, features, derived, target, document["has_intercept"], transform, spread)


def _column(fields: dict[str, Any]) -> Column:
    # Which levels have an input follows from the features, and is written only for other programs.
    column = build(Column, {name: value for name, value in fields.items() if name != "has_baseline"})
    expect(column.kind in ("number", "date", "time", "category") and column.degree in range(1, 11))
    expect(len(column.levels) <= MAX_CATEGORIES)
    expect(math.isfinite(column.low + column.high + column.centre + column.scale) and column.scale > 0)
    expect(bool(column.levels) == (column.kind == "category"))
    return column


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _agrees(stored: float | None, computed: float) -> bool:
    return stored is None or math.isclose(stored, computed, rel_tol=1e-6, abs_tol=1e-9)
