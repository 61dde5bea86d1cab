"""Whether float32 can hold a model."""

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import evaluated
from linreg_core.model.basis import Basis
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
    values = [_trial_values(column, random) for column in model.basis.columns]
    with np.errstate(all="ignore"):
        if model.basis.derived:
            values = _within_training(model.basis, values)
        inputs: np.ndarray = np.array(model.basis.inputs(values), np.float32).T.astype(dtype)
        error = np.abs(_computed(model.expression, inputs) - model.predict_values(values)).max(initial=0)
    if error * _MARGIN <= _ALLOWED * model.basis.spread:
        return None
    if not np.isfinite(error):
        return "its numbers are too large or too small"
    for column in (*model.basis.columns, *[model.basis.target] * (dtype is np.float32)):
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
            lambda numbers: numbers.astype(inputs.dtype),
            lambda step, *operands: UFUNCS[step](*operands),
        )
        total = total + terms @ weights.astype(inputs.dtype)
    return total


def _within_training(basis: Basis, values: list[Array]) -> list[Array]:
    """Columns are tried apart, so a/b or log(a − b) may come out far beyond what any real row has."""
    by_name, is_usual = dict(zip(basis.by_name, values, strict=True)), np.ones(_TRIALS, bool)
    for tree, column in basis.derived.items():
        derived = evaluated(tree, by_name)
        is_usual &= (column.low <= derived) & (derived <= column.high)
    return [column[is_usual] for column in values]


def _trial_values(column: Column, random: np.random.Generator) -> Array:
    if column.kind == "category":
        return random.integers(len(column.levels), size=_TRIALS).astype(float)
    # Crowded toward both ends of the range, where high powers are steepest.
    values = column.low + (column.high - column.low) * np.sin(2 * np.pi * random.random(_TRIALS)) ** 2
    return values.round() if column.has_whole_days else values
