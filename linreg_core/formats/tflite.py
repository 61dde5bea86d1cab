"""A TFLite flatbuffer. Its description lists the input columns."""

import numpy as np

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.formats.shared.files import metadata
from linreg_core.formats.shared.graph import predict_function
from linreg_core.model.model import Model

SNIPPET = """\
import numpy as np
from ai_edge_litert.interpreter import Interpreter

model = Interpreter("model.tflite")
rows = np.array([{row}], np.float32)
model.resize_tensor_input(model.get_input_details()[0]["index"], rows.shape)
model.allocate_tensors()
model.set_tensor(model.get_input_details()[0]["index"], rows)
model.invoke()
print(model.get_tensor(model.get_output_details()[0]["index"]))
"""


def write(model: Model) -> bytes:
    from tensorflow import lite
    from tensorflow.lite.tools import flatbuffer_utils

    module = tf.Module()
    module.predict = predict_function(model, np.float32)
    converter = lite.TFLiteConverter.from_concrete_functions([module.predict.get_concrete_function()], module)
    converted = flatbuffer_utils.convert_bytearray_to_object(converter.convert())
    converted.description = metadata(model)
    return bytes(flatbuffer_utils.convert_object_to_bytearray(converted))
