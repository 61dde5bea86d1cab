"""The model as versioned JSON, and back."""

import json
import math
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES, MAX_TERMS
from linreg_core.common.stored import build, expect, fields_of, parse, reading
from linreg_core.data.features import Feature
from linreg_core.model.model import Model
from linreg_core.model.terms import Basis

FORMAT, VERSION = "Linreg Lab model", 1

SNIPPET = """\
import linreg_core as lr

model = lr.load_model("model.json")
print(model.coefficients)  # model.predict(frame) takes the original columns
"""


def write(model: Model) -> bytes:
    basis = model.basis
    terms = zip(basis.terms, model.parameters[1:].tolist(), model.coefficients, strict=True)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "prediction": "bias + sum(weight * ((inputs[input] - centre) / scale) ** power for each term)",
        "target": fields_of(basis.target),
        "target_spread": basis.spread,
        "features": [fields_of(feature) for feature in basis.features],
        "inputs": basis.input_names,
        "has_intercept": basis.intercept,
        "intercept": _finite(model.intercept),
        "bias": float(model.parameters[0]),
        "terms": [{**fields_of(term), "weight": w, "coefficient": _finite(c)} for term, w, c in terms],
        **{key: model.origin.get(key) for key in ("settings", "epoch", "status", "metrics")},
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
        features = tuple(map(_feature, document["features"]))
        expect(0 < len(features) <= MAX_TERMS and isinstance(document["has_intercept"], bool))
        basis = Basis(
            features,
            _feature(document["target"]),
            document["has_intercept"],
            float(document["target_spread"]),
        )
        parameters = np.array([document["bias"], *(term["weight"] for term in document["terms"])], float)
        expect(np.isfinite(parameters).all() and 0 < len(basis.terms) <= MAX_TERMS)
        model = Model(
            basis, parameters, {key: document[key] for key in ("settings", "epoch", "status", "metrics")}
        )
        # The file says some things twice. An edit to one of them must not be ignored in silence.
        for term, stored, coefficient in zip(basis.terms, document["terms"], model.coefficients, strict=True):
            expect(fields_of(term).items() <= stored.items() and _agrees(stored["coefficient"], coefficient))
        expect(_agrees(document["intercept"], model.intercept))
        return model


def _feature(fields: dict[str, Any]) -> Feature:
    feature = build(Feature, fields)
    expect(feature.kind in ("number", "date", "time", "category") and feature.degree in range(1, 11))
    expect(len(feature.levels) <= MAX_CATEGORIES)
    expect(math.isfinite(feature.low + feature.high + feature.centre + feature.scale) and feature.scale > 0)
    expect(bool(feature.levels) == (feature.kind == "category"))
    return feature


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _agrees(stored: float | None, computed: float) -> bool:
    return stored is None or math.isclose(stored, computed, rel_tol=1e-6, abs_tol=1e-9)
