"""A `.keras` file made only of built-in layers and operations."""

import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.formats.shared.files import metadata, zipped
from linreg_core.model.expression import UFUNCS, translate
from linreg_core.model.model import Model

SNIPPET = """\
import keras
import numpy as np

model = keras.saving.load_model("model.keras")
print(model.predict(np.array([{row}]), verbose=0))
"""

# Recent releases write these options even at their defaults, and earlier ones refuse what they do not know.
_RECENT_OPTIONS = ("optional", "quantization_config", "ragged")


def write(model: Model) -> bytes:
    import keras

    expression = model.expression
    inputs = keras.Input((expression.input_count,), dtype="float64", name="inputs")

    def dense(source: Any, kernel: Array, bias: Array, **options: Any) -> Any:
        layer = keras.layers.Dense(len(bias), kernel_initializer="zeros", dtype="float64", **options)
        output = layer(source)
        layer.set_weights([kernel, bias])
        return output

    def columns(positions: tuple[int, ...]) -> Any:
        if positions == tuple(range(expression.input_count)):
            return inputs
        # `keras.ops.take` would do, but releases differ in how they save it.
        picker = np.eye(expression.input_count)[:, positions]
        return dense(inputs, picker, np.zeros(len(positions)), trainable=False)

    def operation(step: str, *operands: Any) -> Any:
        return getattr(keras.ops, UFUNCS[step].__name__)(*operands)  # Keras has NumPy's names

    stacks = [translate(stack, columns, np.asarray, operation) for stack, _ in expression.parts]
    terms = keras.layers.Concatenate(dtype="float64", name="terms")(stacks) if stacks[1:] else stacks[0]
    prediction = dense(terms, expression.weights[:, None], np.array([expression.bias]), name="prediction")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.keras")
        keras.Model(inputs, prediction, name="linear_regression").save(path)
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    config = json.loads(files["config.json"], object_hook=_without_recent_options)
    return zipped({**files, "config.json": json.dumps(config), "columns.json": metadata(model)})


def _without_recent_options(config: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in config.items() if name not in _RECENT_OPTIONS}
