"""The model's expression as plain Dense, Multiply and Add layers, which Keras and TensorFlow.js both know."""

from typing import Literal, NamedTuple

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.model.expression import Sign, translate
from linreg_core.model.model import Model


class Layer(NamedTuple):
    kind: Literal["Dense", "Multiply", "Add"]
    name: str
    sources: list[str]
    weights: tuple[Array, ...] = ()  # a Dense layer's kernel and bias


class _Affine(NamedTuple):
    """source @ kernel + bias. Picking columns, subtracting and dividing all fit in one such Dense layer."""

    source: str
    kernel: Array
    bias: Array


def layers_of(model: Model) -> list[Layer]:
    """The first layer reads "inputs", and the last is "prediction"."""
    expression, layers = model.expression, list[Layer]()

    def add(kind: Literal["Dense", "Multiply", "Add"], name: str, sources: list[str], *weights: Array) -> str:
        layers.append(Layer(kind, f"{name}_{len(layers) + 1}", sources, weights))
        return layers[-1].name

    def inputs(positions: tuple[int, ...]) -> _Affine:
        return _Affine("inputs", np.eye(expression.input_count)[:, positions], np.zeros(len(positions)))

    def operation(sign: Sign, left: _Affine, numbers: Array) -> _Affine:
        source, kernel, bias = left
        if sign == "-":
            return _Affine(source, kernel, bias - numbers)
        if sign == "/":  # the scales are powers of two, so dividing before subtracting loses nothing
            return _Affine(source, kernel / numbers, bias / numbers)
        # There is no layer for powers. Factor k of a column is its base up to its power, and 1 after that.
        factors = [
            add("Dense", "factor", [source], kernel * (numbers >= k), np.where(numbers >= k, bias, 1.0))
            for k in range(1, int(numbers.max()) + 1)
        ]
        return _Affine(add("Multiply", "powers", factors), np.eye(len(numbers)), np.zeros(len(numbers)))

    sums: list[str] = []
    for stack, weights in expression.parts:
        source, kernel, bias = translate(stack, inputs, operation)
        # Folding the weights into this layer too would undo the centring, and the digits that it saves.
        if bias.any() or not np.array_equal(kernel, np.eye(len(bias))):
            source = add("Dense", "scaled", [source], kernel, bias)
        sums.append(
            add("Dense", "weighted", [source], weights[:, None], np.array([0.0 if sums else expression.bias]))
        )
    if len(sums) > 1:
        add("Add", "sum", sums)
    return [*layers[:-1], layers[-1]._replace(name="prediction")]
