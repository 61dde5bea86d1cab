"""An ONNX graph with the same operations as `graph.predict_function`."""

from linreg_core.formats.shared.files import metadata
from linreg_core.formats.shared.graph import Constants
from linreg_core.model.model import Model

SNIPPET = """\
import numpy as np
import onnxruntime

model = onnxruntime.InferenceSession("model.onnx")
print(model.run(None, {"inputs": np.array([{row}])})[0])
"""


def write(model: Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper  # slow to import, and most visitors never need it

    constants = Constants.of(model)
    graph = helper.make_graph(
        [
            helper.make_node("Sub", ["inputs", "centre"], ["centred"]),
            helper.make_node("Mul", ["centred", "inverse_scale"], ["scaled"]),
            helper.make_node("Gather", ["scaled", "source"], ["repeated"], axis=1),
            helper.make_node("Pow", ["repeated", "power"], ["powers"]),
            helper.make_node("Gemm", ["powers", "weights", "bias"], ["prediction"]),
        ],
        "linear_regression",
        [helper.make_tensor_value_info("inputs", TensorProto.DOUBLE, ["rows", len(constants.centre)])],
        [helper.make_tensor_value_info("prediction", TensorProto.DOUBLE, ["rows", 1])],
        [numpy_helper.from_array(value, name) for name, value in constants._asdict().items()],
    )
    proto = helper.make_model(
        graph, producer_name="Linreg Lab", opset_imports=[helper.make_opsetid("", 13)], ir_version=7
    )
    helper.set_model_props(proto, {"columns": metadata(model)})
    return proto.SerializeToString()
