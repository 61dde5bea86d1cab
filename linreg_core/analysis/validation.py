"""Cross-validation: how well a model's exact fit predicts training rows that it was not fitted to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd

from linreg_core.analysis.refitting import on_rows, predictions
from linreg_core.common.arrays import Array
from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.common.progress import Steps, finished
from linreg_core.common.words import count
from linreg_core.data.dataset import Dataset
from linreg_core.model.model import Model
from linreg_core.training.exact import ExactFit
from linreg_core.training.factor import factor_of
from linreg_core.training.folds import FoldFactors
from linreg_core.training.losses import Shape, losses_of
from linreg_core.training.paths import minima
from linreg_core.training.problem import Problem
from linreg_core.training.run import exact
from linreg_core.training.settings import Settings

MOST_FOLDS = 5_000  # unless they are single rows of least squares, which has a formula


@dataclass(frozen=True, eq=False)
class Validation:
    """The result of `cross_validate`.

    Attributes:
        fold: Each training row's fold, by its label.
        losses: The held-out loss of each fold; NaN if none of its rows could be predicted.
        weights: The mean weight of each fold's rows, which is 1 unless the rows are weighted.
        skipped: How many rows could not be predicted, as when the other folds lack their level.
    """

    fold: pd.Series
    losses: Array
    weights: Array
    skipped: int

    @cached_property
    def _parts(self) -> Array:
        """What each fold adds to the mean."""
        is_known = ~np.isnan(self.losses)
        return self.losses[is_known] * self.weights[is_known] / self.weights[is_known].mean()

    @property
    def mean(self) -> float:
        return float(self._parts.mean())

    @property
    def std_error(self) -> float:
        """Of the mean, from the spread between the folds."""
        return float(self._parts.std(ddof=1) / np.sqrt(len(self._parts))) if len(self._parts) > 1 else np.nan


def cross_validate(
    data: Dataset, settings: Settings | None = None, folds: int = 10, seed: int = 0
) -> Validation:
    """Hold out each fold of the training rows in turn, and fit the rest exactly.

    Args:
        data: The rows and columns to fit. Its held-out rows are not used.
        settings: The loss, the intercept and any penalty.
        folds: How many parts to split the rows into. As many as there are rows is leave-one-out.
        seed: Chooses each row's fold.
    """
    return finished(validating(data, [Settings() if settings is None else settings], folds, seed))[0]


def validating(
    data: Dataset, candidates: list[Settings], folds: int, seed: int, scored_as: Shape | None = None
) -> Steps[list[Validation]]:
    """`candidates` are one model or a path of penalties. Without `scored_as`, a fold's own δ scores it."""
    first, fold = candidates[0], _folds(data, candidates[0], folds, seed)
    rows, basis = data.train, data.basis_for(first.intercept)
    losses, weights, skipped = np.full((folds, len(candidates)), np.nan), np.ones(folds), 0
    if rows.weights is not None:
        weights = np.bincount(fold, rows.weights) / np.bincount(fold) / rows.mean_weight
    # A penalty sees where a power is centred, and that too must come from the fold's own rows.
    has_shortcut = first.is_quadratic and not (
        first.penalised and any(term.degree > 1 for term in basis.terms)
    )
    if folds == len(rows) and first.aims_at_least_squares:
        losses[fold, 0] = _without_each_row(data, first) * first.shape.curvature / 2
    elif folds > MOST_FOLDS:
        raise InputError(f"The limit is {MOST_FOLDS:,} folds, except for leave-one-out of least squares.")
    elif has_shortcut:
        for at, factor in FoldFactors(rows, basis, fold):
            if factor is not None:
                losses[at] = (
                    factor.loss(minima(factor, candidates), held_out=True) * first.shape.curvature / 2
                )
            yield (at + 1) / folds

    pending = np.flatnonzero(np.isnan(losses[:, 0])).tolist()
    for done, at in enumerate(pending):
        held_out, is_predicted = rows.take(np.flatnonzero(fold == at)), np.zeros(1, bool)
        with suppress(InputError):
            for place, (model, shape) in enumerate(
                best_fits(on_rows(data, rows.take(fold != at)), candidates)
            ):
                errors = held_out.y - predictions(model, basis, held_out.values)
                if (is_predicted := ~np.isnan(errors)).any():
                    losses[at, place] = held_out.take(is_predicted).mean(
                        losses_of(errors[is_predicted], scored_as or shape)
                    )
                yield (done + (place + 1) / len(candidates)) / len(pending)
        skipped += len(held_out) - int(is_predicted.sum())
    if skipped == len(rows):
        raise InputError(
            "No fold's rows can be predicted from the others. There are too few rows for this model."
        )
    by_label = pd.Series(fold, data.labels(rows), name="fold")
    return [Validation(by_label, column, weights, skipped) for column in losses.T]


def best_fits(data: Dataset, candidates: list[Settings]) -> Iterator[tuple[Model, Shape]]:
    """The exact fit of each, with the loss that it minimises."""
    if candidates[0].is_quadratic:
        factor = factor_of(data, candidates[0].intercept)
        for parameters in factor.to_model(minima(factor, candidates)):
            yield Model(factor.basis, parameters), candidates[0].shape
    else:
        for settings in candidates:
            yield exact(data, settings), Problem(data, settings).settings.shape


def seconds_to_validate(
    data: Dataset, settings: Settings, folds: int, candidates: int = 1, degree: int = 1
) -> float:
    """`degree` multiplies the data set's own."""
    cells, is_curved = (
        len(data.train) * (degree * len(data.basis.terms) + 2),
        degree * data.preparation.degree > 1,
    )
    if settings.is_quadratic and folds == len(data.train) and not settings.penalised:
        return 2e-8 * cells
    if settings.is_quadratic and not (settings.penalised and is_curved):
        return 2e-8 * cells + folds * 3e-4 * (1 + 8 * bool(settings.l1))
    return folds * ((2e-3 + 2e-8 * cells) if settings.is_quadratic else candidates * (6e-3 + 4e-8 * cells))


def _folds(data: Dataset, settings: Settings, folds: int, seed: int) -> np.ndarray:
    if not isinstance(data, Dataset) or not isinstance(settings, Settings):
        raise InputError("Cross-validation needs a Dataset and a Settings, in that order.")
    row_count = len(data.train)
    if not isinstance(folds, Integral) or not 2 <= folds <= row_count:
        raise InputError(
            f"Folds must be a whole number from 2 to the {count(row_count, 'training row')}, not "
            f"{folds!r:.40}."
        )
    # NumPy promises never to change RandomState's stream, so a shared link keeps its folds.
    return np.random.RandomState(declarations(Settings)["seed"].check(seed)).permutation(row_count) % folds


def _without_each_row(data: Dataset, settings: Settings) -> Array:
    """Each row's squared error under the fit of all the others. NaN where that fit would lose a term."""
    rows, fit = data.train, ExactFit(factor_of(data, settings.intercept))
    slack = 1 - fit.leverage(rows.values) * rows.roots() ** 2
    return ((rows.y - fit.model.predict_values(rows.values)) / np.where(slack > 1e-7, slack, np.nan)) ** 2
