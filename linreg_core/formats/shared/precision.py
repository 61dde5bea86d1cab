"""Whether float32 can hold a model."""

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.data.features import Feature
from linreg_core.model.expression import UFUNCS, Prediction, translate
from linreg_core.model.model import Model

_ALLOWED = 1e-4  # of the target's standard deviation
_TRIALS = 500
_MARGIN = 2  # a runtime may round in another order, and at points that were not tried
_EXACT = "SavedModel and ONNX keep every digit."


def require_float32(model: Model) -> None:
    """Refuse a model whose predictions change when it is computed in float32."""
    if cause := _fault(model, np.float32):
        raise InputError(
            f"This format computes in float32, which keeps about 7 digits and cannot hold this model: "
            f"{cause}. {_EXACT}"
        )


def require_float32_inputs(model: Model) -> None:
    """Refuse a model whose predictions change when only its inputs are rounded to float32."""
    if cause := _fault(model, np.float64):
        raise InputError(
            "Keras's predict() rounds its inputs to float32, about 7 digits, which would change this "
            f"model's predictions: {cause}. {_EXACT}"
        )


def _fault(model: Model, dtype: type) -> str | None:
    """Run the model in `dtype` on float32 inputs across the training range. If that changes it, say why."""
    random = np.random.default_rng(0)
    values = [_trial_values(feature, random) for feature in model.basis.features]
    with np.errstate(all="ignore"):
        inputs: np.ndarray = np.array(model.basis.inputs(values), np.float32).T.astype(dtype)
        error = np.abs(_computed(model.expression, inputs) - model.predict_values(values)).max()
    if error * _MARGIN <= _ALLOWED * model.basis.spread:
        return None
    if not np.isfinite(error):
        return "its numbers are too large or too small"
    for column in (*model.basis.features, *[model.basis.target] * (dtype is np.float32)):
        if 0 < 100 * (span := column.high - column.low) < max(-column.low, column.high):
            near, amount = column.write(column.low, 3), column.write_amount(span, 3)
            return f'"{column.name}" is near {near} but varies by only {amount}'
    return "its terms cancel each other too finely" if dtype is np.float32 else "its curve is too steep"


def _computed(expression: Prediction, inputs: np.ndarray) -> np.ndarray:
    """The predictions, with every constant and every step rounded to the type of `inputs`."""
    total = inputs.dtype.type(expression.bias)
    for stack, weights in expression.parts:
        terms = translate(
            stack,
            lambda at: inputs[:, at],
            lambda sign, left, numbers: UFUNCS[sign](left, numbers.astype(left.dtype)),
        )
        total = total + terms @ weights.astype(inputs.dtype)
    return total


def _trial_values(feature: Feature, random: np.random.Generator) -> Array:
    if feature.kind == "category":
        return random.integers(len(feature.levels), size=_TRIALS).astype(float)
    # Crowded toward both ends of the range, where high powers are steepest.
    values = feature.low + (feature.high - feature.low) * np.sin(2 * np.pi * random.random(_TRIALS)) ** 2
    return values.round() if feature.has_whole_days else values
