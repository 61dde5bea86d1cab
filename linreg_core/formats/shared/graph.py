"""The model's expression as a TensorFlow graph on one matrix of raw inputs."""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

import numpy as np

from linreg_core.common.lazy_tensorflow import tf
from linreg_core.model.expression import translate
from linreg_core.model.model import Model

# TensorFlow's names for the signs. Its functions have the same names as ours.
_OPERATIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "pow"}


def predict_function(model: Model, dtype: type = np.float64) -> Any:
    expression = model.expression

    def constant(values: Any, name: str) -> tf.Tensor:
        return tf.constant(np.asarray(values, dtype), name=name)

    def operation(step: str, *operands: tf.Tensor) -> tf.Tensor:
        name = _OPERATIONS.get(step, step)
        return getattr(tf.math, name)(*operands, name=name)

    def predict(inputs: tf.Tensor) -> tf.Tensor:
        def columns(positions: tuple[int, ...]) -> tf.Tensor:
            if positions == tuple(range(expression.input_count)):
                return inputs
            return tf.gather(inputs, tf.constant(positions, name="source"), axis=1, name="columns")

        sums = [
            tf.matmul(
                translate(stack, columns, partial(constant, name="constant"), operation),
                constant(weights[:, None], "weights"),
                name="weighted",
            )
            for stack, weights in expression.parts
        ]
        return tf.add(reduce(tf.add, sums), constant([expression.bias], "bias"), name="prediction")

    inputs = tf.TensorSpec([None, expression.input_count], dtype, name="inputs")
    return tf.function(predict, input_signature=[inputs], autograph=False)


def graph_as_dot(model: Model) -> str:
    """The operations of the real graph, in Graphviz's language. It holds none of the user's text."""
    lines = []
    for operation in predict_function(model).get_concrete_function().graph.get_operations():
        if operation.type == "Identity":
            continue
        shape = " × ".join(str(size or "rows") for size in operation.outputs[0].shape) or "scalar"
        is_constant = operation.type == "Const"
        kind, fill = ("", "#e8ecf2") if is_constant else (operation.type + r"\n", "#cfe6f7")
        lines.append(rf'"{operation.name}" [label="{operation.name}\n{kind}{shape}" fillcolor="{fill}"]')
        lines += [f'"{tensor.op.name}" -> "{operation.name}"' for tensor in operation.inputs]
    style = (
        'node [shape=box style="rounded,filled" color=none fontname="sans-serif" fontsize=11 '
        'fontcolor="#17202b"]'
    )
    return "\n".join(['digraph { rankdir=LR bgcolor=transparent edge [color="#8793a3"]', style, *lines, "}"])
