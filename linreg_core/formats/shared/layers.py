"""The model as plain Dense and Multiply layers, which both Keras and TensorFlow.js know."""

from typing import NamedTuple

import numpy as np

from linreg_core.data.features import Array
from linreg_core.formats.shared.graph import Constants
from linreg_core.model.model import Model


class Layer(NamedTuple):
    name: str
    inputs: list[str]
    weights: tuple[Array, Array] | None  # a Dense layer's kernel and bias; None multiplies the inputs


def layers_of(model: Model) -> list[Layer]:
    """The first layer reads "inputs". The scales are powers of two, so scaling before centring is exact."""
    constants = Constants.of(model)
    scaling = (np.diag(constants.inverse_scale), -constants.centre * constants.inverse_scale)
    layers = [Layer("scaled", ["inputs"], scaling)]
    if constants.degree > 1:
        # Factor k of a term is its input if its power is at least k, and 1 otherwise.
        pick = np.eye(len(constants.centre))[:, constants.source]
        factors = [
            Layer(
                f"factor_{k}",
                ["scaled"],
                (pick * (constants.power >= k), (constants.power < k).astype(float)),
            )
            for k in range(1, constants.degree + 1)
        ]
        layers += [*factors, Layer("powers", [factor.name for factor in factors], None)]
    return [*layers, Layer("prediction", [layers[-1].name], (constants.weights, constants.bias))]
