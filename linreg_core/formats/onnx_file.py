"""The model's expression as an ONNX graph."""

from functools import partial, reduce
from typing import Any

import numpy as np

from linreg_core.formats.shared.files import metadata
from linreg_core.model.expression import translate
from linreg_core.model.model import Model

SNIPPET = """\
import numpy as np
import onnxruntime

model = onnxruntime.InferenceSession("model.onnx")
print(model.run(None, {"inputs": np.array([{row}])})[0])
"""

# ONNX's names for the signs. Its functions have ours, with a capital.
_OPERATORS = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "^": "Pow"}


def write(model: Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    expression, nodes, constants = model.expression, list[Any](), list[Any]()

    def constant(values: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(values, f"constant_{len(constants)}"))
        return str(constants[-1].name)

    def node(kind: str, *operands: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{kind.lower()}_{len(nodes)}"
        nodes.append(helper.make_node(kind, operands, [name], **attributes))
        return name

    def columns(positions: tuple[int, ...]) -> str:
        return node("Gather", "inputs", constant(np.array(positions, np.int64)), axis=1)

    def operation(step: str, *operands: str) -> str:
        return node(_OPERATORS.get(step, step.capitalize()), *operands)

    sums = [
        node("MatMul", translate(stack, columns, constant, operation), constant(weights[:, None]))
        for stack, weights in expression.parts
    ]
    node("Add", reduce(partial(node, "Add"), sums), constant(np.array([expression.bias])), name="prediction")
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
