"""A TensorFlow.js layers model: `model.json` in Keras 2's layout, and float32 weights."""

import json
from typing import Any

from linreg_core.formats.shared.files import metadata, zipped
from linreg_core.formats.shared.layers import layers_of
from linreg_core.model.model import Model

SNIPPET = """\
// Unzip the file beside your page first.
import * as tf from "@tensorflow/tfjs";

const model = await tf.loadLayersModel("model.json");
model.predict(tf.tensor2d([{row}])).print();
"""


def write(model: Model) -> bytes:
    shape = [None, len(model.basis.input_names)]
    layers = [_layer("InputLayer", "inputs", [], batch_input_shape=shape, dtype="float32")]
    manifest, values = [], b""
    for kind, name, sources, weights in layers_of(model):
        if kind != "Dense":
            layers.append(_layer(kind, name, sources))
            continue
        layers.append(
            _layer("Dense", name, sources, units=len(weights[1]), activation="linear", use_bias=True)
        )
        for part, array in zip(("kernel", "bias"), weights, strict=True):
            manifest.append({"name": f"{name}/{part}", "shape": array.shape, "dtype": "float32"})
            values += array.astype("<f4").tobytes()
    config = {
        "name": "linear_regression",
        "layers": layers,
        "input_layers": [["inputs", 0, 0]],
        "output_layers": [["prediction", 0, 0]],
    }
    description = {
        "format": "layers-model",
        "generatedBy": "Linreg Lab",
        "modelTopology": {"class_name": "Model", "config": config},
        "weightsManifest": [{"paths": ["weights.bin"], "weights": manifest}],
        "userDefinedMetadata": json.loads(metadata(model)),
    }
    return zipped({"model.json": json.dumps(description), "weights.bin": values})


def _layer(kind: str, name: str, sources: list[str], **config: Any) -> dict[str, Any]:
    inbound = [[[source, 0, 0, {}] for source in sources]] if sources else []
    return {"class_name": kind, "name": name, "config": {"name": name, **config}, "inbound_nodes": inbound}
