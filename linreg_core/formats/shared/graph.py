"""The model as a TensorFlow graph on one matrix of raw inputs, and the constants that it needs."""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from linreg_core.data.features import Array
from linreg_core.model.model import Model


class Constants(NamedTuple):
    """prediction = (((inputs - centre) * inverse_scale)[:, source] ** power) @ weights + bias"""

    centre: Array
    inverse_scale: Array
    source: np.ndarray
    power: Array
    weights: Array
    bias: Array

    @classmethod
    def of(cls, model: Model, dtype: type = np.float64) -> "Constants":
        terms = model.basis.terms
        linear = [term for term in terms if term.power == 1]
        with np.errstate(over="ignore"):
            return cls(
                np.array([term.centre for term in linear], dtype),
                np.array([1 / term.scale for term in linear], dtype),
                np.array([term.input for term in terms], np.int32),
                np.array([term.power for term in terms], dtype),
                model.parameters[1:, None].astype(dtype),
                model.parameters[:1].astype(dtype),
            )

    @property
    def degree(self) -> int:
        return int(self.power.max(initial=1))


def predict_function(model: Model, dtype: type = np.float64) -> Any:
    constants = Constants.of(model, dtype)

    def predict(inputs: tf.Tensor) -> tf.Tensor:
        def constant(name: str) -> tf.Tensor:
            return tf.constant(getattr(constants, name), name=name)

        centred = tf.subtract(inputs, constant("centre"), name="centred")
        terms = tf.multiply(centred, constant("inverse_scale"), name="scaled")
        if constants.degree > 1:
            repeated = tf.gather(terms, constant("source"), axis=1, name="repeated")
            terms = tf.pow(repeated, constant("power"), name="powers")
        return tf.add(
            tf.matmul(terms, constant("weights"), name="weighted"), constant("bias"), name="prediction"
        )

    inputs = tf.TensorSpec([None, len(constants.centre)], dtype, name="inputs")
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
