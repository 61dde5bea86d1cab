"""A TensorFlow.js graph model: the prediction's graph as JSON, and its constants as float32 weights."""

import json

import numpy as np

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.formats.shared.files import metadata, zipped
from linreg_core.formats.shared.graph import predict_function
from linreg_core.model.model import Model

SNIPPET = """\
// Unzip the file beside your page first.
import * as tf from "@tensorflow/tfjs";

const model = await tf.loadGraphModel("model.json");
model.predict(tf.tensor2d([{row}])).print();
"""


def write(model: Model) -> bytes:
    from google.protobuf.json_format import MessageToDict

    graph = predict_function(model, np.float32).get_concrete_function().graph.as_graph_def()
    manifest, values = [], b""
    for node in graph.node:
        if node.op == "Const":
            array = tf.make_ndarray(node.attr["value"].tensor)
            manifest.append({"name": node.name, "shape": array.shape, "dtype": array.dtype.name})
            values += array.astype(array.dtype.newbyteorder("<")).tobytes()
            del node.attr["value"]
    description = {
        "format": "graph-model",
        "generatedBy": "Linreg Lab",
        "modelTopology": MessageToDict(graph),
        "weightsManifest": [{"paths": ["weights.bin"], "weights": manifest}],
        "userDefinedMetadata": json.loads(metadata(model)),
    }
    return zipped({"model.json": json.dumps(description), "weights.bin": values})
