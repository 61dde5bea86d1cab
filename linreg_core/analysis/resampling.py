"""What if the data had been different? The model's exact fit to many samples."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import pandas as pd

from linreg_core.analysis.refitting import on_rows, predictions
from linreg_core.common.arrays import Array
from linreg_core.common.declared import MAX_SEED, declarations
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_RESAMPLES
from linreg_core.common.progress import Steps, finished
from linreg_core.data.chosen import Chosen
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.data.generator import Recipe
from linreg_core.model.basis import Basis
from linreg_core.model.model import Model
from linreg_core.training.exact import fit_each
from linreg_core.training.factor import factor_of
from linreg_core.training.run import exact
from linreg_core.training.settings import Settings

_BATCH_CELLS, _MOST_IN_A_BATCH = 150_000, 100


class Sampler(ABC):
    """Samples come in batches, end to end in one `Rows`. A row that cannot be used has a weight of 0."""

    def __init__(self, data: Dataset, size: int, seed: int) -> None:
        self.data, self.size, self.seed = data, size, declarations(Settings)["seed"].check(seed)
        # The same for any number of samples, so that the first ten of a hundred are the ten.
        self.at_once = int(np.clip(_BATCH_CELLS // (size * (len(data.basis.terms) + 2)), 1, _MOST_IN_A_BATCH))

    def batch(self, number: int) -> Rows:
        # NumPy promises never to change RandomState's stream, so a shared link keeps its samples.
        return self._draw(np.random.RandomState([self.seed, number]))

    def sample(self, number: int, batch: Rows | None = None) -> Rows:
        first = number % self.at_once * self.size
        rows = (batch or self.batch(number // self.at_once)).take(np.arange(first, first + self.size))
        return rows if rows.weights is None else rows.take(rows.weights > 0)

    @abstractmethod
    def _draw(self, random: np.random.RandomState) -> Rows: ...


class Bootstrap(Sampler):
    """As many training rows as there are, drawn with replacement."""

    def _draw(self, random: np.random.RandomState) -> Rows:
        picks = random.randint(self.size, size=(self.at_once, self.size))
        picks.sort()  # many rows are fetched far more quickly in order
        return self.data.train.take(picks.ravel())


class Shuffle(Sampler):
    """The training rows, with the targets dealt out at random. A weight goes with its target."""

    def _draw(self, random: np.random.RandomState) -> Rows:
        rows = self.data.train
        order = np.concatenate([random.permutation(self.size) for _ in range(self.at_once)])
        values = [np.tile(column, self.at_once) for column in rows.values]
        return Rows(values, rows.y[order], None, None if rows.weights is None else rows.weights[order])


class NewSamples(Sampler):
    """Fresh points from the recipe that made the data."""

    def __init__(self, data: Dataset, size: int, seed: int, recipe: Recipe) -> None:
        super().__init__(data, size, seed)
        self.recipe = recipe

    def _draw(self, random: np.random.RandomState) -> Rows:
        data, points = self.data, self.at_once * self.size
        frame = replace(
            self.recipe, points=points, seed=int(random.randint(MAX_SEED, dtype=np.uint32))
        ).frame()
        chosen = Chosen(frame, data.target, data.features, data.weights, data.sigma)
        usable = chosen.complete_rows()
        if usable.positions is None:
            return usable
        weights = np.zeros(points)
        weights[usable.positions] = 1 if usable.weights is None else usable.weights
        # The other rows repeat a usable one, so that their terms are finite.
        return replace(
            usable.take(np.maximum(np.cumsum(weights != 0) - 1, 0)), weights=np.maximum(weights, 0)
        )


@dataclass(frozen=True, eq=False)
class Resamples:
    """A sample that lacks something that the model needs, such as a level, has NaN throughout."""

    basis: Basis
    coefficients: Array  # by sample: the intercept, and then each term's
    errors: Array  # their standard errors, which only least squares has
    spare_rows: Array
    fits: Array | list[Model | None]  # parameters on `basis`, or models with bases of their own

    @property
    def is_usable(self) -> np.ndarray:
        return ~np.isnan(self.coefficients[:, 0])

    def heights(self, values: list[Array]) -> Array:
        """Each sample's predictions for these values of the columns."""
        if not isinstance(self.fits, list):
            return self.fits @ self.basis.matrix(values).T
        unknown = np.full(len(values[0]), np.nan)
        return np.array([predictions(model, self.basis, values) if model else unknown for model in self.fits])


def resample(
    data: Dataset,
    times: int = 1000,
    method: str = "bootstrap",
    seed: int = 0,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """The exact fit's coefficients on many samples made from the training rows.

    Args:
        data: The rows and columns to fit. Its held-out rows are not used.
        times: How many samples to draw.
        method: "bootstrap" draws rows with replacement, and "shuffle" deals the targets out at random.
        seed: Chooses the samples.
        settings: The loss, the intercept and any penalty.

    Returns:
        A row a sample and a column a coefficient. A sample with a constant column or a missing level is a row
        of NaN, and `.attrs["skipped"]` counts those.
    """
    settings = Settings() if settings is None else settings
    if not isinstance(data, Dataset) or not isinstance(settings, Settings):
        raise InputError("Resampling needs a Dataset, and its settings as a Settings.")
    if method not in ("bootstrap", "shuffle"):
        raise InputError(f'The method must be "bootstrap" or "shuffle", not {method!r:.40}.')
    sampler = (Bootstrap if method == "bootstrap" else Shuffle)(data, len(data.train), seed)
    found = finished(resampling(sampler, settings, times))
    table = pd.DataFrame(
        found.coefficients, columns=["intercept", *(term.name for term in found.basis.terms)]
    )
    table = table.iloc[:, int(not settings.intercept) :]
    table.attrs["skipped"] = int((~found.is_usable).sum())
    return table


def resampling(sampler: Sampler, settings: Settings, times: int) -> Steps[Resamples]:
    if not isinstance(times, Integral) or not 1 <= times <= MAX_RESAMPLES:
        raise InputError(
            f"The number of samples must be a whole number from 1 to {MAX_RESAMPLES:,}, not {times!r:.40}."
        )
    factor = factor_of(sampler.data, settings.intercept)
    parameters, errors = np.full((2, times, len(factor.basis.terms) + 1), np.nan)
    spare_rows, models = np.zeros(times), list[Model | None]()
    for first in range(0, times, sampler.at_once):
        batch, part = (
            sampler.batch(first // sampler.at_once),
            slice(first, min(times, first + sampler.at_once)),
        )
        parameters[part], errors[part], spare_rows[part] = (
            each[: part.stop - first] for each in fit_each(factor, batch, sampler.size)
        )
        # Least squares has now shown which samples can be used, whatever the loss.
        for number in () if settings.aims_at_least_squares else range(first, part.stop):
            models.append(None)
            with suppress(InputError):
                if not np.isnan(parameters[number, 0]):
                    models[-1] = exact(on_rows(sampler.data, sampler.sample(number, batch)), settings)
            yield number / times
        yield part.stop / times
    if settings.aims_at_least_squares:
        return Resamples(
            factor.basis, parameters @ factor.basis.to_powers().T, errors, spare_rows, parameters
        )
    names = [term.name for term in factor.basis.terms]
    unknown = np.full(len(names) + 1, np.nan)
    coefficients = [
        [model.intercept, *model.coefficients.reindex(names, fill_value=0)] if model else unknown
        for model in models
    ]
    return Resamples(factor.basis, np.array(coefficients), errors * np.nan, spare_rows, models)


def seconds_to_resample(sampler: Sampler, settings: Settings, times: int) -> float:
    width = len(sampler.data.basis.terms) + 2
    cells = sampler.size * width
    extra = (
        0
        if settings.aims_at_least_squares
        else 2e-3 + 2e-8 * cells
        if settings.is_quadratic
        else 7e-3 + 4e-8 * cells
    )
    return times * (cells * (7e-9 + 1.5e-10 * width) + extra)
