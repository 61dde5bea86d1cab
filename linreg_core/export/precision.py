"""Whether float32 can hold a model."""

import numpy as np

from linreg_core.errors import InputError
from linreg_core.export.graph import Constants
from linreg_core.training.model import Model
from linreg_core.words import figure

_ALLOWED = 1e-4  # of the target's standard deviation
_MARGIN = 2  # a runtime may round in another order, and at points that were not tried


def require_float32(model: Model) -> None:
    """Run the model in float32 across the training range, and refuse if that changes its predictions."""
    random = np.random.RandomState(0)
    values = [
        random.randint(len(feature.levels), size=2_000).astype(float)
        if feature.kind == "category"
        else feature.low + (feature.high - feature.low) * random.beta(0.5, 0.5, 2_000)
        for feature in model.basis.features
    ]
    single = Constants.of(model, np.float32)
    with np.errstate(all="ignore"):
        inputs = np.array(model.basis.inputs(values), np.float32).reshape(-1, 2_000).T
        terms = ((inputs - single.centre) * single.inverse_scale)[:, single.source] ** single.power
        error = np.abs((terms @ single.weights + single.bias)[:, 0] - model.predict_values(values)).max()
    if error * _MARGIN <= _ALLOWED * model.basis.spread:
        return
    columns = (*model.basis.features, model.basis.target)
    worst = max(
        columns, key=lambda column: max(-column.low, column.high) / (column.high - column.low or np.inf)
    )
    cause = "its terms cancel each other too finely"
    if not np.isfinite(error):
        cause = "its numbers are too large or too small"
    elif max(-worst.low, worst.high) > 10 * (worst.high - worst.low):
        cause = f'"{worst.name}" is near {figure(worst.low, 3)} but varies by only {figure(worst.high - worst.low, 3)}'
    raise InputError(
        f"This format computes in float32, which keeps about 7 digits and cannot hold this model: {cause}. "
        "Keras, SavedModel and ONNX use float64."
    )
