"""Data and settings as the optimizer meets them: its coordinates, its objective and its start."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.words import number_text
from linreg_core.data.dataset import Dataset
from linreg_core.model.model import Model
from linreg_core.training.coordinates import Coordinates
from linreg_core.training.factor import factor_of
from linreg_core.training.objective import Objective
from linreg_core.training.row_loss import RowLoss
from linreg_core.training.settings import Settings
from linreg_core.training.squared_error import SquaredError
from linreg_core.training.yardstick import yardstick_of

_FINAL_SHARE = 1e-3
_BLOW_UP = 1e6  # training stops at this many times its starting objective, or that of guessing the mean


class Problem:
    """`settings` are as they will be used, and `notes` say what was dropped or switched."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        if not isinstance(data, Dataset) or not isinstance(settings, Settings):
            raise InputError("Training needs a Dataset and a Settings, in that order.")
        self.data, self.factor = data, factor_of(data, settings.intercept)
        self.notes = [*data.notes, *self.factor.notes]
        self.settings = self._as_used(settings)
        self.objective = self._objective()
        self.coordinates = self.objective.coordinates
        self.basis, self.size = self.factor.basis, self.coordinates.size

    def _objective(self) -> Objective:
        settings = self.settings
        if settings.is_quadratic:
            return SquaredError(Coordinates(self.factor, settings.scaling), settings)
        yardstick = yardstick_of(self.data, self.factor)
        target = yardstick.target_scale(settings.shape, settings.intercept)
        return RowLoss(Coordinates(self.factor, settings.scaling, target), settings, self.data, yardstick)

    def _as_used(self, settings: Settings) -> Settings:
        row_count = len(self.data.train)
        if settings.scaling_used != settings.scaling:
            self.notes.append(
                "A penalty needs one weight for each term, so scaling is standardize, not "
                f"{settings.scaling}."
            )
            settings = replace(settings, scaling=settings.scaling_used)
        if settings.batch_size is not None and settings.batch_size >= row_count:
            settings = replace(settings, batch_size=None)
            self.notes.append(
                f"One batch holds all {row_count:,} training rows, so this is full-batch training."
            )
        if not settings.intercept and not isinstance(settings.start, str) and settings.start[1]:
            self.notes.append("The model has no intercept, so the start's intercept is not used.")
        chosen: dict[str, Any] = {"schedule": settings.schedule_used}
        if settings.decays and settings.final_share is None:
            is_usual = settings.is_quadratic
            chosen["final_share"] = (
                _FINAL_SHARE if is_usual else yardstick_of(self.data, self.factor).final_share
            )
        if settings.loss_arguments.get("huber_delta", 0) is None:
            chosen["huber_delta"] = delta = yardstick_of(self.data, self.factor).huber_delta
            self.notes.append(
                f"Huber's δ is {number_text(delta)}, chosen from the typical size of the errors."
            )
        return replace(settings, **chosen)

    @cached_property
    def start(self) -> Array:
        return self.coordinates.from_start(self.settings.start, self.settings.seed)

    @cached_property
    def ceiling(self) -> float:
        """An objective above this has diverged beyond doubt."""
        with np.errstate(all="ignore"):
            ceiling = _BLOW_UP * max(float(self.objective.value(self.start)), self.objective.scale)
            if not np.isfinite(ceiling * self.objective.unit):
                raise InputError("The start is so far from the data that its loss overflows. Start nearer.")
        return ceiling

    def epochs_to_keep(self, values: Array) -> int:
        """Given their objectives: up to the first past the ceiling, unless that is too large to show."""
        blown = np.flatnonzero(~(values <= self.ceiling))
        with np.errstate(all="ignore"):
            return (
                int(blown[0] + (values[blown[0]] * max(1, self.objective.unit) < 1e300))
                if len(blown)
                else len(values)
            )

    @property
    def best_model(self) -> Model:
        return Model(self.basis, self.coordinates.parameters(self.objective.optimum))

    def mse(self, weights: Array, held_out: bool = False) -> Array:
        return self.factor.loss(self.coordinates.vectors(weights), held_out)

    def r_squared(self, weights: Array, held_out: bool = False) -> Array:
        return 1 - self.mse(weights, held_out) / self.factor.variance(held_out)

    @property
    def can_run_away(self) -> bool:
        """Where the slope has a limit, so has each step's overshoot."""
        return self.settings.is_quadratic or bool(self.settings.l2)

    @property
    def reads_rows(self) -> bool:
        """Whether an epoch's cost grows with the rows."""
        return self.settings.batch_size is not None or not self.settings.is_quadratic

    @property
    def steps_an_epoch(self) -> int:
        return math.ceil(len(self.data.train) / (self.settings.batch_size or len(self.data.train)))

    def shuffler(self) -> np.random.RandomState:
        """Draws each epoch's order of rows. NumPy never changes this stream, so a link keeps its batches."""
        return np.random.RandomState([self.settings.seed, 0])
