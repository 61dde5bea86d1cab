"""The model's expression as an ONNX graph."""

from functools import partial, reduce
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.formats.shared.files import metadata
from linreg_core.model.expression import Sign, translate
from linreg_core.model.model import Model

SNIPPET = """\
import numpy as np
import onnxruntime

model = onnxruntime.InferenceSession("model.onnx")
print(model.run(None, {"inputs": np.array([{row}])})[0])
"""

_OPERATORS = {"-": "Sub", "/": "Div", "^": "Pow"}


def write(model: Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    expression, nodes, constants = model.expression, list[Any](), list[Any]()

    def node(kind: str, left: str, right: np.ndarray | str, name: str = "", **attributes: Any) -> str:
        if not isinstance(right, str):
            constants.append(numpy_helper.from_array(right, f"constant_{len(constants)}"))
            right = constants[-1].name
        name = name or f"{kind.lower()}_{len(nodes)}"
        nodes.append(helper.make_node(kind, [left, right], [name], **attributes))
        return name

    def columns(positions: tuple[int, ...]) -> str:
        return node("Gather", "inputs", np.array(positions, np.int64), axis=1)

    def operation(sign: Sign, left: str, numbers: Array) -> str:
        return node(_OPERATORS[sign], left, numbers)

    sums = [
        node("MatMul", translate(stack, columns, operation), weights[:, None])
        for stack, weights in expression.parts
    ]
    node("Add", reduce(partial(node, "Add"), sums), np.array([expression.bias]), "prediction")
    graph = helper.make_graph(
        nodes,
        "linear_regression",
        [helper.make_tensor_value_info("inputs", TensorProto.DOUBLE, ["rows", expression.input_count])],
        [helper.make_tensor_value_info("prediction", TensorProto.DOUBLE, ["rows", 1])],
        constants,
    )
    proto = helper.make_model(
        graph, producer_name="Linreg Lab", opset_imports=[helper.make_opsetid("", 13)], ir_version=7
    )
    helper.set_model_props(proto, {"columns": metadata(model)})
    return proto.SerializeToString()
