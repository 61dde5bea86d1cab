"""Fitting a data set's model again to other rows, with nothing carried over from the first fit."""

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.model.basis import Basis
from linreg_core.model.model import Model

_TARGET, _WEIGHTS = "\0target", "\0weights"  # no column of the user's has these names


def on_rows(data: Dataset, rows: Rows) -> Dataset:
    """Raises InputError if the model cannot be fitted to these rows, as when their target is constant."""
    columns: dict[str, object] = {
        _TARGET: rows.y,
        **({} if rows.weights is None else {_WEIGHTS: rows.weights}),
    }
    baselines = {}
    for column, values in zip(data.basis.columns, rows.values, strict=True):
        columns[column.name] = (
            np.array(column.levels, object)[values.astype(int)] if column.levels else values
        )
        if column.levels and (values == 0).any():
            baselines[column.name] = column.levels[0]
    frame, weights = pd.DataFrame(columns, copy=False), None if rows.weights is None else _WEIGHTS
    return Dataset(
        frame, _TARGET, data.features, data.preparation.degree, baselines=baselines, weights=weights
    )


def predictions(model: Model, basis: Basis, values: list[Array]) -> Array:
    """For values of `basis`'s columns, by a model from `on_rows`. NaN for a level that it has not seen."""
    translated = []
    for given, own, column in zip(basis.columns, model.basis.columns, values, strict=True):
        positions = [own.levels.index(level) if level in own.levels else np.nan for level in given.levels]
        translated.append(np.array(positions, float)[column.astype(int)] if positions else column)
    # A category that is left with one level has no term to pass the NaN on.
    return np.where(np.isnan(translated).any(axis=0), np.nan, model.predict_values(translated))
