"""A `.keras` file made only of built-in layers."""

import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from linreg_core.formats.shared.files import metadata, zipped
from linreg_core.formats.shared.layers import layers_of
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

    inputs = keras.Input((len(model.basis.input_names),), dtype="float64", name="inputs")
    tensors = {"inputs": inputs}
    for kind, name, sources, weights in layers_of(model):
        if kind != "Dense":
            tensors[name] = getattr(keras.layers, kind)(dtype="float64", name=name)(
                [tensors[s] for s in sources]
            )
            continue
        dense = keras.layers.Dense(len(weights[1]), kernel_initializer="zeros", dtype="float64", name=name)
        tensors[name] = dense(tensors[sources[0]])
        dense.set_weights(weights)
        dense.trainable = name == "prediction"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.keras")
        keras.Model(inputs, tensors["prediction"], name="linear_regression").save(path)
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    config = json.loads(files["config.json"], object_hook=_without_recent_options)
    return zipped({**files, "config.json": json.dumps(config), "columns.json": metadata(model)})


def _without_recent_options(config: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in config.items() if name not in _RECENT_OPTIONS}
