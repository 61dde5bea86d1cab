"""Every training setting, declared once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.declared import MAX_SEED, declarations, declare, log_stops, validate
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_ROWS
from linreg_core.training.losses import LOSSES, Shape
from linreg_core.training.optimizers import OPTIMIZERS, Knobs
from linreg_core.training.schedules import SCHEDULES

_PENALTY_STOPS = (0, *log_stops(-4, 1, (1, 2, 5)))
_DECAY_STOPS = (0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999)


def _decay(default: float | None, label: str, help: str, **more: Any) -> Any:
    return declare(default, label, help, kind=float, low=0, high=0.999999, stops=_DECAY_STOPS, **more)


@dataclass(frozen=True)
class Settings:
    """How to train. Each field is a parameter, declared with its default, range and meaning.

    Raises:
        InputError: A value is outside its range.
    """

    optimizer: str = declare(
        "sgd",
        "Optimizer",
        "The rule that turns each gradient into a step.",
        choices={name: optimizer.label for name, optimizer in OPTIMIZERS.items()},
    )
    learning_rate: float = declare(
        0.1,
        "Learning rate",
        "The size of each step. Too small crawls; too large overshoots and explodes.",
        low=1e-30,
        high=1e6,
        stops=log_stops(-6, 1),
    )
    epochs: int = declare(
        200,
        "Epochs",
        "How many times training passes over all the rows.",
        low=1,
        high=100_000,
        stops=(1, 2, 3, 4, 5, 7, *map(int, log_stops(1, 4, (1, 1.5, 2, 3, 4, 5, 6, 8)))),
    )
    batch_size: int | None = declare(
        None,
        "Batch size",
        "Rows used for each step. Small batches take many noisy steps in an epoch.",
        kind=int,
        low=1,
        high=MAX_ROWS,
        stops=tuple(2**power for power in range(13)),
        unset="All rows",
    )
    scaling: str = declare(
        "decorrelate",
        "Scaling",
        "Standardizing evens out the terms' spreads. Decorrelating also removes their overlap, so that the "
        "loss is a round bowl; with one term the two are the same. Stretching pulls that bowl into a ravine, "
        "to show how optimizers differ.",
        choices={
            "decorrelate": "Decorrelate",
            "standardize": "Standardize",
            "stretch": "Stretch",
            "none": "None",
        },
    )
    intercept: bool = declare(True, "Intercept", "Without it the line must pass through the origin.")
    l1: float = declare(
        0.0,
        "L1 penalty",
        "Pulls weights toward zero. A proximal optimizer takes weak ones exactly to zero.",
        low=0,
        high=1e12,
        stops=_PENALTY_STOPS,
    )
    l2: float = declare(
        0.0, "L2 penalty", "Shrinks all weights, the large ones most.", low=0, high=1e12, stops=_PENALTY_STOPS
    )
    # Or (coefficients, intercept) in the data's units; see `Model.as_start` for a third part, the centres.
    start: str | tuple[Any, ...] = declare(
        "random",
        "Start",
        "The optimizer's weights before the first step.",
        choices={"random": "Random", "zeros": "Zeros", "ones": "Ones"},
    )
    seed: int = declare(0, "Seed", "Chooses the random start and the order of batches.", low=0, high=MAX_SEED)
    momentum: float = _decay(0.9, "Momentum μ", "The share of the last step that carries into the next.")
    beta_1: float = _decay(0.9, "Beta 1", "How long the average of the gradient remembers.")
    beta_2: float = _decay(0.999, "Beta 2", "How long the measure of the gradient's size remembers.")
    rho: float | None = _decay(
        None,
        "Rho",
        "How long the average of the squared gradient remembers: usually 0.9 for RMSprop, 0.95 for Adadelta.",
        unset="Usual",
    )
    loss: str = declare(
        "squared",
        "Loss",
        "What an error costs. Squaring lets one outlier outweigh many points; absolute and Huber do not.",
        choices={name: loss.label for name, loss in LOSSES.items()},
        absent="squared",
    )
    huber_delta: float | None = declare(
        None,
        "Huber's δ",
        "Errors up to this size are squared, and larger ones count as absolute. In the target's units.",
        kind=float,
        low=1e-100,
        high=1e100,
        unset="From the data",
        private=True,
        absent=None,
    )
    quantile: float = declare(
        0.5,
        "Quantile",
        "The share of the points that should lie below the line.",
        low=0.001,
        high=0.999,
        stops=(0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95),
        absent=0.5,
    )
    schedule: str | None = declare(
        None,
        "Schedule",
        "How the learning rate falls over the epochs. Squared errors get a constant rate; the other losses "
        "need a falling one to settle, and get the exponential.",
        kind=str,
        choices={name: schedule.label for name, schedule in SCHEDULES.items()},
        unset="To suit the loss",
        absent=None,
    )
    final_share: float | None = declare(
        None,
        "Rate falls to",
        "The share of the learning rate that the schedule ends on: 0.001 for squared errors, and for the "
        "other losses one that suits the noise.",
        kind=float,
        low=1e-12,
        high=1,
        stops=(0.1, 0.01, 0.001, 1e-4, 1e-5, 1e-6),
        unset="To suit the loss",
        absent=None,
    )

    def __post_init__(self) -> None:
        validate(self, skip=("start",))
        named = isinstance(self.start, str)
        start = declarations(self)["start"].check(self.start) if named else _given_start(self.start)
        object.__setattr__(self, "start", start)

    @property
    def penalised(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def is_quadratic(self) -> bool:
        return LOSSES[self.loss].is_quadratic

    @property
    def aims_at_least_squares(self) -> bool:
        """Whether that is the best fit under these settings."""
        return self.is_quadratic and not self.penalised

    @property
    def loss_arguments(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in LOSSES[self.loss].uses}

    @property
    def shape(self) -> Shape:
        """Of the loss in the data's units. This and `rate_shares` need the settings as used."""
        return LOSSES[self.loss].shape(**self.loss_arguments)

    @property
    def schedule_used(self) -> str:
        return self.schedule or ("constant" if self.is_quadratic else "exponential")

    @property
    def decays(self) -> bool:
        return self.schedule_used != "constant"

    def rate_shares(self, epochs: np.ndarray) -> Array:
        """Each epoch's share of the learning rate. The first epoch is 1."""
        return SCHEDULES[self.schedule_used].shares(
            np.maximum(epochs - 1, 0), self.epochs, self.final_share or 1
        )

    @property
    def scaling_used(self) -> str:
        """A penalty needs one weight for each term, which decorrelating would mix."""
        return (
            "standardize" if self.penalised and self.scaling in ("decorrelate", "stretch") else self.scaling
        )

    @property
    def extras(self) -> dict[str, float]:
        """The values of the settings that only some optimizers read."""
        rho = OPTIMIZERS[self.optimizer].default_rho if self.rho is None else self.rho
        return {"momentum": self.momentum, "beta_1": self.beta_1, "beta_2": self.beta_2, "rho": rho}

    @staticmethod
    def optional() -> set[str]:
        """The settings that only some optimizers, losses or schedules read."""
        uses = [*(each.uses for each in OPTIMIZERS.values()), *(each.uses for each in LOSSES.values())]
        return {"final_share", *(name for names in uses for name in names)}

    @property
    def in_use(self) -> list[str]:
        """Those of the optional settings that apply."""
        return [*OPTIMIZERS[self.optimizer].uses, *LOSSES[self.loss].uses, *["final_share"] * self.decays]

    def knobs(self, is_penalised: np.ndarray) -> Knobs:
        """What the update rules read, for weights of which `is_penalised` marks those that pay a penalty."""
        extras = {name: np.float64(value) for name, value in self.extras.items()}
        return Knobs(np.float64(self.learning_rate), self.l1 * is_penalised, self.l2 * is_penalised, **extras)

    @property
    def optimizer_label(self) -> str:
        if self.optimizer == "sgd" and self.batch_size is not None:
            return "Stochastic gradient descent"
        return OPTIMIZERS[self.optimizer].label


def _given_start(start: Any) -> tuple[Any, ...]:
    try:
        coefficients, intercept, *centres = (np.asarray(part, float).ravel() for part in start)
        valid = len(intercept) == 1 and [len(part) for part in centres] in ([], [len(coefficients)])
        valid = valid and np.isfinite(np.concatenate([coefficients, intercept, *centres])).all()
    except (TypeError, ValueError, OverflowError):
        valid = False
    if not valid:
        raise InputError(
            'Start must be "random", "zeros", "ones", or (coefficients, intercept) in finite numbers, '
            f"not {start!r:.60}."
        )
    return (tuple(coefficients.tolist()), intercept.item(), *(tuple(part.tolist()) for part in centres))
