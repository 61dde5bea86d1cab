"""A `.keras` file made only of built-in layers."""

import tempfile
import zipfile
from pathlib import Path

import keras

from linreg_core.export.files import metadata
from linreg_core.export.layers import layers_of
from linreg_core.training.model import Model

SNIPPET = """\
import keras
import numpy as np

keras.config.set_floatx("float64")  # or predict() rounds its inputs to float32
model = keras.saving.load_model("model.keras")
print(model.predict(np.array([{row}]), verbose=0))
"""


def write(model: Model) -> bytes:
    inputs = keras.Input((len(model.basis.input_names),), dtype="float64", name="inputs")
    tensors = {"inputs": inputs}
    for name, sources, weights in layers_of(model):
        if weights is None:
            tensors[name] = keras.layers.Multiply(dtype="float64", name=name)([tensors[s] for s in sources])
            continue
        dense = keras.layers.Dense(len(weights[1]), kernel_initializer="zeros", dtype="float64", name=name)
        tensors[name] = dense(tensors[sources[0]])
        dense.set_weights(weights)
        dense.trainable = name == "prediction"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.keras")
        keras.Model(inputs, tensors["prediction"], name="linear_regression").save(path)
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("columns.json", metadata(model))
        return path.read_bytes()
