"""The update rules. Each is a pure function: (weights, gradient, memory, knobs) -> (weights, memory).

They follow Keras 3's optimizers and TensorFlow's proximal ops step for step. To add one, write its
rule and give it a line in `OPTIMIZERS`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from linreg_core.common.lazy_tensorflow import tf

EPSILON = 1e-7


class Knobs(NamedTuple):
    """The settings that a rule reads. The fast loop gets them as tensors, so a change compiles nothing."""

    learning_rate: tf.Tensor
    l1: tf.Tensor  # one for each weight; 0 for the intercept
    l2: tf.Tensor
    momentum: tf.Tensor
    beta_1: tf.Tensor
    beta_2: tf.Tensor
    rho: tf.Tensor


class Memory(NamedTuple):
    """What a rule may remember between steps."""

    m: tf.Tensor
    v: tf.Tensor
    t: tf.Tensor  # this step's number, from 1; the loop counts it


Update = tuple["tf.Tensor", Memory]


def sgd(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    return w - k.learning_rate * g, memory


def momentum(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    m = k.momentum * memory.m - k.learning_rate * g
    return w + m, memory._replace(m=m)


def nesterov(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    m = k.momentum * memory.m - k.learning_rate * g
    return w + (k.momentum * m - k.learning_rate * g), memory._replace(m=m)


def adagrad(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    v = memory.v + g * g
    return w - k.learning_rate * g / tf.sqrt(v + EPSILON), memory._replace(v=v)


def adadelta(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    v = k.rho * memory.v + (1 - k.rho) * g * g
    delta = -tf.sqrt(memory.m + EPSILON) * g / tf.sqrt(v + EPSILON)
    m = k.rho * memory.m + (1 - k.rho) * delta * delta
    return w + k.learning_rate * delta, memory._replace(m=m, v=v)


def rmsprop(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    v = k.rho * memory.v + (1 - k.rho) * g * g
    return w - k.learning_rate * g / tf.sqrt(v + EPSILON), memory._replace(v=v)


def adam(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    m = memory.m + (g - memory.m) * (1 - k.beta_1)
    v = memory.v + (g * g - memory.v) * (1 - k.beta_2)
    rate = k.learning_rate * tf.sqrt(1 - k.beta_2**memory.t) / (1 - k.beta_1**memory.t)
    return w - rate * m / (tf.sqrt(v) + EPSILON), memory._replace(m=m, v=v)


def adamax(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    m = memory.m + (g - memory.m) * (1 - k.beta_1)
    v = tf.maximum(k.beta_2 * memory.v, tf.abs(g))
    rate = k.learning_rate / (1 - k.beta_1**memory.t)
    return w - rate * m / (v + EPSILON), memory._replace(m=m, v=v)


def proximal_sgd(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    return _shrink(w - k.learning_rate * g, k.learning_rate, k), memory


def proximal_adagrad(w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs) -> Update:
    v = memory.v + g * g
    rate = k.learning_rate / tf.sqrt(v)
    return _shrink(w - rate * g, rate, k), memory._replace(v=v)


def _shrink(w: tf.Tensor, rate: tf.Tensor, k: Knobs) -> tf.Tensor:
    """Apply the penalty exactly, which is what lets L1 reach zero."""
    return tf.sign(w) * tf.maximum(tf.abs(w) - rate * k.l1, 0) / (1 + rate * k.l2)


@dataclass(frozen=True)
class Optimizer:
    label: str
    rule: Callable[[tf.Tensor, tf.Tensor, Memory, Knobs], Update]
    formula: tuple[str, ...]  # η is the learning rate and g the gradient
    reference: str  # TensorFlow's own version: a Keras optimizer, or a raw op if the rule is proximal
    uses: tuple[str, ...] = ()  # the extra settings that the rule reads
    initial_v: float = 0.0
    slows_down: bool = False  # its steps shrink for ever, so even batch noise fades
    has_bounded_steps: bool = False  # however steep the slope, so the loss cannot run away
    default_rho: float = 0.9
    proximal: bool = False  # the rule applies the penalty, so the gradient leaves it out
    # Takes the momentum. Its result, divided by the steepest curvature, is the largest stable rate.
    stability: Callable[[float], float] | None = None

    def update(
        self, w: tf.Tensor, g: tf.Tensor, memory: Memory, k: Knobs
    ) -> tuple[tf.Tensor, Memory, tf.Tensor]:
        """Given the error's gradient: the new weights and memory, and the gradient that the rule used."""
        if not self.proximal:
            g += k.l1 * tf.sign(w) + k.l2 * w
        return (*self.rule(w, g, memory, k), g)


_SHRINK = "shrink(u, r) = sign(u) · max(|u| − r·L1, 0) / (1 + r·L2)"
_AVERAGE = "m ← β₁·m + (1 − β₁)·g"

OPTIMIZERS = {
    "sgd": Optimizer(
        "Gradient descent", sgd, ("w ← w − η·g",), "SGD(learning_rate={learning_rate})", stability=lambda _: 2
    ),
    "momentum": Optimizer(
        "Momentum",
        momentum,
        ("m ← μ·m − η·g", "w ← w + m"),
        "SGD(learning_rate={learning_rate}, momentum={momentum})",
        uses=("momentum",),
        stability=lambda mu: 2 * (1 + mu),
    ),
    "nesterov": Optimizer(
        "Nesterov momentum",
        nesterov,
        ("m ← μ·m − η·g", "w ← w + μ·m − η·g"),
        "SGD(learning_rate={learning_rate}, momentum={momentum}, nesterov=True)",
        uses=("momentum",),
        stability=lambda mu: 2 * (1 + mu) / (1 + 2 * mu),
    ),
    "adagrad": Optimizer(
        "Adagrad",
        adagrad,
        ("v ← v + g²", "w ← w − η·g / √(v + ε)"),
        "Adagrad(learning_rate={learning_rate})",
        has_bounded_steps=True,
        initial_v=0.1,
        slows_down=True,
    ),
    "adadelta": Optimizer(
        "Adadelta",
        adadelta,
        ("v ← ρ·v + (1 − ρ)·g²", "Δ = −g·√(m + ε) / √(v + ε)", "m ← ρ·m + (1 − ρ)·Δ²", "w ← w + η·Δ"),
        "Adadelta(learning_rate={learning_rate}, rho={rho})",
        uses=("rho",),
        default_rho=0.95,
    ),
    "rmsprop": Optimizer(
        "RMSprop",
        rmsprop,
        ("v ← ρ·v + (1 − ρ)·g²", "w ← w − η·g / √(v + ε)"),
        "RMSprop(learning_rate={learning_rate}, rho={rho})",
        uses=("rho",),
        has_bounded_steps=True,
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        (_AVERAGE, "v ← β₂·v + (1 − β₂)·g²", "w ← w − η·√(1 − β₂ᵗ) / (1 − β₁ᵗ) · m / (√v + ε)"),
        "Adam(learning_rate={learning_rate}, beta_1={beta_1}, beta_2={beta_2})",
        uses=("beta_1", "beta_2"),
        has_bounded_steps=True,
    ),
    "adamax": Optimizer(
        "Adamax",
        adamax,
        (_AVERAGE, "v ← max(β₂·v, |g|)", "w ← w − η / (1 − β₁ᵗ) · m / (v + ε)"),
        "Adamax(learning_rate={learning_rate}, beta_1={beta_1}, beta_2={beta_2})",
        uses=("beta_1", "beta_2"),
        has_bounded_steps=True,
    ),
    "proximal_sgd": Optimizer(
        "Proximal gradient descent",
        proximal_sgd,
        ("w ← shrink(w − η·g, η)", _SHRINK),
        "ResourceApplyProximalGradientDescent(var=w.handle, alpha=rate, l1=l1, l2=l2, delta=g)",
        proximal=True,
        stability=lambda _: 2,
    ),
    "proximal_adagrad": Optimizer(
        "Proximal Adagrad",
        proximal_adagrad,
        ("v ← v + g²", "w ← shrink(w − η·g / √v, η / √v)", _SHRINK),
        "ResourceApplyProximalAdagrad(var=w.handle, accum=v.handle, lr=rate, l1=l1, l2=l2, grad=g)",
        initial_v=0.1,
        slows_down=True,
        has_bounded_steps=True,
        proximal=True,
    ),
}
