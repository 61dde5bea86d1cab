"""Choosing a degree or a penalty by cross-validation."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg_core.analysis.validation import Validation, best_fits, validating
from linreg_core.common.arrays import Array
from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_TERMS
from linreg_core.common.progress import Steps, as_part, finished
from linreg_core.data.dataset import Dataset, Preparation
from linreg_core.model.model import Model
from linreg_core.training.losses import Shape, losses_of
from linreg_core.training.problem import Problem
from linreg_core.training.run import exact
from linreg_core.training.settings import Settings

_STRENGTHS, _STRENGTHS_ON_ROWS = 100, 20
_DECADES = {"l1": 4, "l2": 7}
_PAST_HALVING = 1_000


@dataclass(frozen=True, eq=False)
class Tuning:
    """Candidates from the simplest model to the most flexible: rising degrees, or falling penalties."""

    values: Array
    models: list[Model]  # fitted to all training rows
    validations: list[Validation]
    training: Array  # each one's training loss, if that was asked for

    @property
    def losses(self) -> Array:
        return np.array([each.mean for each in self.validations])

    @property
    def errors(self) -> Array:
        return np.nan_to_num([each.std_error for each in self.validations])

    @property
    def best(self) -> int:
        return int(self.losses.argmin())

    @property
    def simplest(self) -> int:
        """The first whose loss is within one standard error of the best."""
        return int(np.argmax(self.losses <= self.losses[self.best] + self.errors[self.best]))


def training_loss(data: Dataset, model: Model, shape: Shape) -> float:
    return data.train.mean(losses_of(data.train.y - model.predict_values(data.train.values), shape))


def degrees_of(data: Dataset, folds: int) -> range:
    """Those that stay within the limit of terms, and leave each fold's fit a spare row."""
    raised = sum(feature.quantity is not None for feature in data.basis.features)
    if not raised:
        raise InputError("The degree raises a number that is a feature by itself, and this model has none.")
    fixed = len(data.basis.terms) - raised * data.preparation.degree
    room = min(MAX_TERMS, len(data.train) - math.ceil(len(data.train) / folds) - 2) - fixed
    return range(1, 1 + int(np.clip(room // raised, 1, declarations(Preparation)["degree"].high)))


def tuning_degree(data: Dataset, settings: Settings, folds: int, seed: int) -> Steps[Tuning]:
    # Every degree is scored with one δ, or their Huber losses could not be compared.
    degrees, shape = degrees_of(data, folds), Problem(data, settings).settings.shape
    models, validations, training = [], [], []
    for at, degree in enumerate(degrees):
        raised = data.but(degree=degree)
        validations += yield from as_part(
            validating(raised, [settings], folds, seed, shape), at, len(degrees)
        )
        models.append(exact(raised, settings))
        training.append(training_loss(raised, models[-1], shape))
    return Tuning(np.array(degrees, float), models, validations, np.array(training))


def tuning_penalty(data: Dataset, kind: str, settings: Settings, folds: int, seed: int) -> Steps[Tuning]:
    if not isinstance(kind, str) or kind not in _DECADES:
        raise InputError(f'The penalty must be "l1" or "l2", not {kind!r:.40}.')
    strengths = _strengths(data, kind, settings)
    candidates = [with_penalty(settings, kind, strength) for strength in strengths]
    validations = yield from validating(data, candidates, folds, seed)
    models = []
    for model, _ in best_fits(data, candidates):
        models.append(model)
        yield 1.0
    return Tuning(strengths, models, validations, np.empty(0))


def penalty_path(
    data: Dataset, kind: str = "l1", settings: Settings | None = None, folds: int = 10, seed: int = 0
) -> pd.DataFrame:
    """The exact fit and the cross-validated loss for a range of penalties, the largest first.

    Args:
        data: The rows and columns to fit. Its held-out rows are not used.
        kind: "l1" for the lasso or "l2" for ridge.
        settings: The loss, the intercept and the scaling. Its own penalties are ignored.
        folds: As for `cross_validate`.
        seed: Chooses each row's fold.

    Returns:
        A row for each `penalty`, with `cv_loss`, its standard error `cv_error`, and the coefficients.
    """
    found = finished(tuning_penalty(data, kind, Settings() if settings is None else settings, folds, seed))
    basis = found.models[0].basis
    coefficients = np.array([model.parameters for model in found.models]) @ basis.to_powers().T
    names = ["penalty", "cv_loss", "cv_error", "intercept", *(term.name for term in basis.terms)]
    return pd.DataFrame(
        np.column_stack([found.values, found.losses, found.errors, coefficients]), found.values, names
    )


def with_penalty(settings: Settings, kind: str, strength: float) -> Settings:
    return replace(settings, l1=strength * (kind == "l1"), l2=strength * (kind == "l2"))


def _strengths(data: Dataset, kind: str, settings: Settings) -> Array:
    """From where the penalty leaves nothing of the model, down to where it hardly matters."""
    if not isinstance(settings, Settings):
        raise InputError("A path needs a Dataset, a kind of penalty and a Settings, in that order.")
    problem = Problem(data, with_penalty(settings, kind, 1))
    objective, is_penalised = problem.objective, problem.coordinates.is_penalised
    if not is_penalised.any():
        raise InputError("Every term is constant, so there is nothing to penalise.")
    pull = objective.strongest_pull()
    if kind == "l2":
        # Ridge never reaches 0. It halves a weight about where it equals the pull over that weight's free
        # size.
        free = Problem(
            data, replace(settings, l1=0, l2=0, scaling=problem.settings.scaling)
        ).objective.optimum
        pull *= _PAST_HALVING / (float(np.abs(free[is_penalised]).max()) or 1)
    top = float(np.clip(1.01 * pull, 1e-12, declarations(Settings)[kind].high))
    strengths = np.geomspace(
        top, top / 10 ** _DECADES[kind], _STRENGTHS if settings.is_quadratic else _STRENGTHS_ON_ROWS
    )
    return np.array([float(f"{strength:.3g}") for strength in strengths])
