"""Predicting from typed values, and finding x from a measured y."""

import datetime
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.analysis.prediction import as_measured
from linreg_core.analysis.units import unit_of_column, unit_text
from linreg_core.common.errors import InputError
from linreg_core.common.words import percent, plus_minus, short_names
from linreg_core.data.column import Column
from linreg_core.model.model import Model
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.text import plain

Predictor = Callable[..., pd.DataFrame]  # as `Evaluation.predict`


def show_typed(model: Model, predict: Predictor, evaluation: Evaluation | None) -> None:
    """`evaluation` is that of the current run, if `model` is the run's."""
    basis, level = model.basis, workspace().experiment.view.confidence
    target, transform = basis.measured_target, basis.transform
    with st.container(horizontal=True):
        short = short_names(list(basis.by_name))
        typed = pd.DataFrame({each.name: [_ask_value(each, short[each.name])] for each in basis.columns})
        written = predict(typed)
        if evaluation and evaluation.is_least_squares and evaluation.run.data.train.weights is not None:
            weight = _ask_weight(evaluation, written.prediction.iloc[0], "predict")
            written = evaluation.predict(typed, level, weight)
    result = as_measured(written, transform).iloc[0]
    if pd.isna(result.prediction):
        st.caption(plain(result.note))
        return
    spread = (target.high - target.low) / 4 if transform else basis.spread

    def text(value: float) -> str:
        if np.isinf(value):
            return "no limit"
        return target.write(value, 4 + len(str(int(min(abs(value) / spread / 100, 1e9)))))

    st.markdown(f"#### {plain(target.name)} ≈ {text(result.prediction)}", anchors=False)
    if pd.notna(result.get("mean_low")):
        middle = "median" if transform else "mean"  # undoing a function keeps the median, and not the mean
        st.markdown(
            f"{percent(level)} interval for one new row: {text(result.prediction_low)} to "
            f"{text(result.prediction_high)}  \n{percent(level)} interval for the {middle}: "
            f"{text(result.mean_low)} to {text(result.mean_high)}"
        )
    else:
        st.caption("Intervals need a run that has converged to the least-squares fit, with rows to spare.")
    if transform:
        st.caption(
            plain(f"Worked back from {basis.target.name} ≈ {basis.target.write(written.prediction.iloc[0])}.")
        )
    if result.extrapolated:
        st.warning(plain(f"This is extrapolation: {result.note}"), icon=":material/warning:")


def show_finder(evaluation: Evaluation) -> None:
    basis, level = evaluation.run.model.basis, workspace().experiment.view.confidence
    column, target = basis.columns[0], basis.measured_target
    with st.container(horizontal=True):
        label = f"Measured {short_names([target.name], 24)[target.name]}"
        measured = target.read(pd.DataFrame({target.name: [_ask_value(target, label)]}))
        y = float((basis.transform.apply(measured) if basis.transform else measured)[0])
        help = "How many readings the measured value is the mean of."
        repeats = st.number_input("Readings", 1, 10_000, key="repeats", width=130, help=help)
        weight = None if evaluation.run.data.train.weights is None else _ask_weight(evaluation, y, "find")
    if not np.isfinite(y):
        raise InputError(f"{basis.target.name} has no value there.")
    solutions = evaluation.find_x(y, repeats, level, weight)
    if not solutions:
        st.info("The least-squares fit never reaches that value.")
    for found in solutions[:4]:
        value = f"{plus_minus(found.x, found.std_error)} {unit_text(unit_of_column(column))}"
        if column.unit:
            value = f"{column.write(found.x)} ± {column.write_amount(found.std_error, 2)}"
        st.markdown(f"#### {plain(column.name)} = {plain(value)}", anchors=False)
        if not np.isnan(found.low):
            digits = (
                2 + int(np.clip(np.log10(abs(found.x) / found.std_error + 1), 2, 12))
                if found.std_error
                else 10
            )
            low, high = (
                column.write(end, digits) if np.isfinite(end) else "no limit"
                for end in (found.low, found.high)
            )
            st.markdown(f"{percent(level)} interval: {low} to {high}. The ± is one standard error.")
        if found.extrapolated:
            st.warning(
                plain(f'This is extrapolation: it is outside the training range of "{column.name}".'),
                icon=":material/warning:",
            )
    if len(solutions) > 1:
        st.caption(
            f"The curve reaches that value {len(solutions)} "
            f"times{'; these are the first 4' * (len(solutions) > 4)}."
        )
    if not evaluation.is_least_squares:
        st.caption("This is read from the least-squares fit, not from your model.")


def _ask_weight(evaluation: Evaluation, y: float, place: str) -> float:
    """The weight of a new row whose target, as written, is y."""
    data, transform = evaluation.run.data, evaluation.run.model.basis.transform
    assert data.train.weights is not None
    nearest = int(np.abs(data.train.y - np.nan_to_num(y)).argmin())

    def stretch(written: float) -> float:
        """From a standard deviation as measured to one of the target as written."""
        if transform is None:
            return 1.0
        return float(transform.stretch(np.array([written]))[0])

    usual = data.train.weights[nearest]
    usual = float(usual**-0.5 / stretch(data.train.y[nearest]) if data.sigma else usual)
    label, help = (
        "Its σ" if data.sigma else "Its weight",
        "Left empty, it is that of the nearest training row.",
    )
    options: dict[str, Any] = {"format": "%g", "width": 150, "help": help, "placeholder": f"{usual:.3g}"}
    given = st.number_input(label, value=None, key=f"weight.{place}.{data.weights or data.sigma}", **options)
    if given is not None and given <= 0:
        raise InputError(f"{label} must be above 0.")
    value = np.float64(given or usual)
    with np.errstate(all="ignore"):
        weight = (value * stretch(y)) ** -2.0 if data.sigma else value
    return float(weight) if 0 < weight < np.inf else evaluation.usual_weight


def _day(days: float) -> datetime.date:
    return datetime.date(1970, 1, 1) + datetime.timedelta(round(days))


def _ask_value(column: Column, label: str) -> Any:
    options: dict[str, Any] = {"label": plain(label), "key": f"typed.{hash(column)}", "width": 190}
    if column.kind == "category":
        return st.selectbox(options=column.levels, **options)
    middle = column.centre if column.low < column.centre < column.high else (column.low + column.high) / 2
    if column.kind == "date":
        return st.date_input(
            value=_day(middle), min_value=datetime.date(1000, 1, 1), max_value=datetime.date.max, **options
        )
    if column.kind == "time":
        return st.text_input(value=column.write(middle, 3), **options).strip() or None
    step = float(f"{(column.high - column.low) / 20 or 1:.0e}")
    return st.number_input(value=middle, step=step, format="%g", **options)
