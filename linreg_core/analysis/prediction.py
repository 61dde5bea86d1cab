"""Predictions for a table, row for row, with intervals and a word on each row that needs one."""

import numpy as np
import pandas as pd

from linreg_core.analysis.inference import Inference
from linreg_core.data.features import Feature, as_levels, find_column
from linreg_core.model.model import Model


def predict_table(
    model: Model, frame: pd.DataFrame, inference: Inference | None = None, level: float = 0.95
) -> pd.DataFrame:
    """Columns prediction, extrapolated and note and, given `inference`, the ends of both intervals.

    A row with a missing value or an unseen category stays, with no prediction.
    """
    known, unseen = frame.copy(deep=False), {}
    for feature in model.basis.features:
        if feature.kind == "category":
            column = find_column(frame, feature.name)
            codes, levels = as_levels(column)
            strange = [at for at, name in enumerate(levels) if feature.position_of(name) is None]
            unseen[feature.name] = np.isin(codes, strange)
            known[column.name] = column.mask(unseen[feature.name])
    values = model.read(known)

    notes, extrapolated = np.full(len(frame), "", object), np.zeros(len(frame), bool)
    for feature, x in zip(model.basis.features, values, strict=True):
        strange_rows = unseen.get(feature.name, np.zeros(len(frame), bool))
        notes[strange_rows] += f'"{feature.name}" is a category that the model has not seen. '
        notes[np.isnan(x) & ~strange_rows] += f'"{feature.name}" is missing. '
        if feature.kind != "category":
            outside = (x < feature.low) | (x > feature.high)
            notes[outside] += f'"{feature.name}" is outside the training range. '
            extrapolated |= outside

    prediction = model.predict_values(values)
    result = {"prediction": prediction}
    if inference is not None:
        # The intervals belong to the exact fit. With many rows they are narrower than a converged run's
        # error.
        middle = inference.model.predict_values(values)
        for name, margin in zip(("mean", "prediction"), inference.margins(values, level), strict=True):
            result |= {f"{name}_low": middle - margin, f"{name}_high": middle + margin}
    note = pd.Series(notes, frame.index, dtype="str").str.rstrip()
    return pd.DataFrame({**result, "extrapolated": extrapolated, "note": note}, frame.index)


def with_dates(predictions: pd.DataFrame, target: Feature) -> pd.DataFrame:
    """The result of `predict_table` for a person to read: a date or time target is written as one."""
    if target.kind == "time":
        seconds = predictions.select_dtypes(float)
        texts = {name: target.times(column.to_numpy()) for name, column in seconds.items()}
        return predictions.assign(**{name: pd.array(column, "str") for name, column in texts.items()})
    if target.kind != "date":
        return predictions
    days = predictions.select_dtypes(float)
    dates = {name: pd.Series(target.dates(column.to_numpy()), days.index) for name, column in days.items()}
    return predictions.assign(**{name: column.astype("str") for name, column in dates.items()})
