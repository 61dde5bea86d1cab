"""Whether float32 can hold a model."""

import numpy as np

from linreg_core.errors import InputError
from linreg_core.export.graph import Constants
from linreg_core.training.model import Model
from linreg_core.words import figure

_ALLOWED = 1e-4  # of the target's standard deviation
_TRIALS = 500
_MARGIN = 2  # a runtime may round in another order, and at points that were not tried


def require_float32(model: Model) -> None:
    if cause := float32_fault(model):
        raise InputError(
            f"This format computes in float32, which keeps about 7 digits and cannot hold this model: "
            f"{cause}. Keras, SavedModel and ONNX use float64."
        )


def float32_fault(model: Model) -> str | None:
    """Run the model in float32 across the training range. If that changes its predictions, say why."""
    random = np.random.default_rng(0)
    values = [
        random.integers(len(feature.levels), size=_TRIALS).astype(float)
        if feature.kind == "category"
        else feature.low + (feature.high - feature.low) * np.sin(2 * np.pi * random.random(_TRIALS)) ** 2
        for feature in model.basis.features
    ]
    single = Constants.of(model, np.float32)
    with np.errstate(all="ignore"):
        inputs = np.array(model.basis.inputs(values), np.float32).reshape(-1, _TRIALS).T
        terms = ((inputs - single.centre) * single.inverse_scale)[:, single.source] ** single.power
        error = np.abs((terms @ single.weights + single.bias)[:, 0] - model.predict_values(values)).max()
    if error * _MARGIN <= _ALLOWED * model.basis.spread:
        return None
    if not np.isfinite(error):
        return "its numbers are too large or too small"
    for column in (*model.basis.features, model.basis.target):
        if 0 < 100 * (span := column.high - column.low) < max(-column.low, column.high):
            return f'"{column.name}" is near {figure(column.low, 3)} but varies by only {figure(span, 3)}'
    return "its terms cancel each other too finely"
