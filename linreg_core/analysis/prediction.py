"""Predictions for a table, row for row, with intervals and a word on each row that needs one."""

import numpy as np
import pandas as pd

from linreg_core.analysis.inference import Inference
from linreg_core.common.arrays import Array
from linreg_core.data.column import Column, as_levels, find_column
from linreg_core.model.arithmetic import columns_in, evaluated, readable
from linreg_core.model.model import Model
from linreg_core.model.transform import Transform


def predict_table(
    model: Model,
    frame: pd.DataFrame,
    inference: Inference | None = None,
    level: float = 0.95,
    weights: Array | float = 1.0,
) -> pd.DataFrame:
    """Columns prediction, extrapolated and note and, given `inference`, the ends of both intervals.

    A row with a missing value or an unseen category stays, with no prediction.
    """
    known, unseen = frame.copy(deep=False), {}
    for column in model.basis.columns:
        if column.kind == "category":
            cells = find_column(frame, column.name)
            codes, levels = as_levels(cells)
            strange = [at for at, name in enumerate(levels) if column.position_of(name) is None]
            unseen[column.name] = np.isin(codes, strange)
            known[cells.name] = cells.mask(unseen[column.name])
    values = model.read(known)

    notes, extrapolated = np.full(len(frame), "", object), np.zeros(len(frame), bool)
    for column, x in zip(model.basis.columns, values, strict=True):
        strange_rows = unseen.get(column.name, np.zeros(len(frame), bool))
        notes[strange_rows] += f'"{column.name}" is a category that the model has not seen. '
        notes[np.isnan(x) & ~strange_rows] += f'"{column.name}" is missing. '
        if column.kind != "category":
            outside = (x < column.low) | (x > column.high)
            notes[outside] += f'"{column.name}" is outside the training range. '
            extrapolated |= outside

    numbers = {column.name: x for column, x in zip(model.basis.columns, values, strict=True)}
    for tree in model.basis.derived:
        has_values = ~np.any([np.isnan(numbers[name]) for name in columns_in(tree)], axis=0)
        outside = has_values & ~np.isfinite(evaluated(tree, numbers))
        notes[outside] += f"This row is outside the domain of {readable(tree)}. "

    prediction = model.predict_values(values)
    result = {"prediction": prediction}
    if inference is not None:
        # The intervals belong to the exact fit. With many rows they are narrower than a converged run's
        # error.
        middle = inference.model.predict_values(values)
        for name, margin in zip(
            ("mean", "prediction"), inference.margins(values, level, weights), strict=True
        ):
            result |= {f"{name}_low": middle - margin, f"{name}_high": middle + margin}
    note = pd.Series(notes, frame.index, dtype="str").str.rstrip()
    return pd.DataFrame({**result, "extrapolated": extrapolated, "note": note}, frame.index)


def as_measured(predictions: pd.DataFrame, transform: Transform | None) -> pd.DataFrame:
    """The result of `predict_table` with the target's transform undone, such as mpg for log(mpg)."""
    if transform is None:
        return predictions
    written = predictions.select_dtypes(float)
    undone = {name: transform.undo(column.to_numpy()) for name, column in written.items()}
    for name in ("mean", "prediction") if "mean_low" in undone else ():
        ends = f"{name}_low", f"{name}_high"  # a falling function, such as 1/y, swaps them
        undone |= zip(ends, np.sort([undone[end] for end in ends], axis=0), strict=True)
    given, target = written.prediction.to_numpy(), readable(transform.tree)
    is_lost = np.isfinite(given) & ~transform.takes(given)
    undone["prediction"] = np.where(is_lost, np.nan, undone["prediction"])
    cause = f" The model predicts a value that {target} cannot have."
    note = predictions.note.mask(is_lost, (predictions.note + cause).str.lstrip())
    return predictions.assign(**undone, note=note)


def with_dates(predictions: pd.DataFrame, target: Column) -> pd.DataFrame:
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
