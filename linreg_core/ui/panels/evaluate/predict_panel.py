"""Predicting from typed values or a table, with the current run or a saved model."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core.analysis.calibration import can_find_x
from linreg_core.analysis.evaluation import Evaluation
from linreg_core.analysis.prediction import as_measured, predict_table, with_dates
from linreg_core.common.errors import InputError
from linreg_core.common.stored import is_ours
from linreg_core.common.words import count, percent
from linreg_core.experiment.corrections import Overrides, Refused
from linreg_core.experiment.sources import Upload
from linreg_core.formats.json_model import load_model
from linreg_core.formats.shared.files import to_csv
from linreg_core.model.model import Model
from linreg_core.ui.panels.evaluate.typed_panel import Predictor, show_finder, show_typed
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.panels.shared.reading import show_reading
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.intake import read_or_refuse, reading_effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.downloads import download_button
from linreg_core.ui.widgets.text import plain, show_equation, show_notes

_PREVIEW_ROWS = 200
_BYTES_A_PREDICTION = 100


@dataclass
class _Dropped:
    """The files that the visitor has dropped on this panel."""

    to_predict: Upload | Refused | None = None
    refusal: str = ""  # why the latest saved model could not be opened
    saved_model: tuple[str, Model] | None = None  # its file name, and the model


def show_prediction(evaluation: Evaluation | None) -> None:
    """`evaluation` is that of the current run, if it has a model."""
    dropped, level = own(_Dropped), workspace().experiment.view.confidence
    model = evaluation.run.model if evaluation else None
    predict: Predictor | None = partial(evaluation.predict, level=level) if evaluation else None
    if dropped.saved_model is not None:
        name, saved = dropped.saved_model
        model, predict, evaluation = saved, partial(predict_table, saved), None
        with st.container(horizontal=True, vertical_alignment="center"):
            show_equation(
                saved, " ".join([f"Predicting with {name}.", *saved.origin.get("fitted", [])]), "small"
            )
            button("Use the current run", setattr, dropped, "saved_model", None)
    typed, from_table = st.columns(2, gap="large")
    with from_table:
        help = "A table with the columns that the model uses, or a model.json from Export."
        uploads.receive_file("A table to predict for, or a saved model", "predict", _take_file, help=help)
        if dropped.refusal:
            st.error(plain(dropped.refusal), icon=":material/error:")
    if model is None or predict is None:
        return
    with typed:
        try:
            if evaluation and can_find_x(model.basis) and _is_finding():
                show_finder(evaluation)
            else:
                show_typed(model, predict, evaluation)
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    if dropped.to_predict is not None:
        _show_file(dropped.to_predict, model, predict, from_table)


def _is_finding() -> bool:
    ways = ["y from x", "x from a measured y"]
    options: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "persist_state": "session"}
    return st.segmented_control("Find", ways, default=ways[0], key="direction", **options) == ways[1]


def _take_file(name: str, content: bytes) -> None:
    dropped, source = own(_Dropped), workspace().work.source
    dropped.refusal = ""
    if not is_ours(content):
        # A column means what it did in training, but the file may come from another program.
        trained = source.overrides if isinstance(source, Upload) and not dropped.saved_model else {}
        overrides: Overrides = {key: trained[key] for key in ("names", "readings") if key in trained}
        dropped.to_predict = read_or_refuse(name, content, overrides)
        return
    try:
        dropped.saved_model = (name, load_model(content))
    except InputError as error:
        dropped.refusal = str(error)


def _show_file(file: Upload | Refused, model: Model, predict: Predictor, drop_zone: DeltaGenerator) -> None:
    """Any error or question stands in `drop_zone`, where the visitor is looking."""
    dropped = own(_Dropped)

    def read_again(overrides: Overrides) -> None:
        with in_turn(reading_effort(content := file.content or b"")):
            dropped.to_predict = read_or_refuse(file.name, content, overrides)

    with drop_zone:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(file.name)}**")
            button("Remove", setattr, dropped, "to_predict", None, type="tertiary", icon=":material/close:")
        is_asking = isinstance(file, Upload) and uploads.ask(file, _in_doubt(file, model), read_again)
    cause = file.cause if isinstance(file, Refused) else ""
    with st.container():  # always there, so that the panel below keeps its place
        if isinstance(file, Upload) and not is_asking:
            try:
                _show_table(file, model, predict)
            except InputError as error:
                cause = str(error)
    if cause:
        drop_zone.error(plain(cause), icon=":material/error:")
    show_reading(file, read_again, "predict")


def _in_doubt(upload: Upload, model: Model) -> list[str]:
    """The features with a question that the model does not settle, as it does for its own categories."""
    questions = upload.table.questions
    return [
        f.name for f in model.basis.columns if f.name in questions and questions[f.name].settled_by != f.kind
    ]


def _show_table(upload: Upload, model: Model, predict: Predictor) -> None:
    size = upload.size + _BYTES_A_PREDICTION * len(upload.table.frame)
    effort = Effort("Predicting", 2 * size, kept=size)
    key = (upload, model, workspace().experiment.view.confidence)
    table, flagged, unanswered = remember(
        "predictions", key, lambda: _predicted(upload, model, predict), effort
    )
    st.dataframe(table[:_PREVIEW_ROWS], placeholder="", hide_index=True)
    # Written as the file was, for the spreadsheet that wrote it.
    separator = ";" if upload.table.separator == ";" or upload.table.decimal == "," else ","
    with st.container(horizontal=True, vertical_alignment="center"):
        write = partial(to_csv, table, separator, upload.table.decimal)
        offer = partial(Offer, write, key, Effort(size=3 * size))
        download_button("Download predictions", "predictions", "predictions.csv", offer)
        summary = (
            f"{upload.name}: {count(len(table), 'row')}, {flagged:,} extrapolated, {unanswered:,} without a "
            "prediction."
        )
        what = f"The predictions are of {model.basis.measured_target.name}"
        what += f", with {percent(key[2])} intervals." if any("mean_low" in name for name in table) else "."
        show_notes([f"{summary} {what}", *upload.table.notes])


def _predicted(upload: Upload, model: Model, predict: Predictor) -> tuple[pd.DataFrame, int, int]:
    """The file's cells as they were written, then the predictions; and how many need a second look."""
    typed = upload.frame()
    as_text = upload.overrides | {"types": dict.fromkeys(upload.table.read_names, "text")}
    cells = Upload.read(upload.name, upload.content or b"", as_text).frame()
    typed = typed.reindex(cells.index)  # a row that looked like a total stays, with no prediction
    # A category such as 007 must not be read as the number 7.
    categories = {
        f.name: cells[f.name] for f in model.basis.columns if f.kind == "category" and f.name in cells
    }
    result = as_measured(predict(typed.assign(**categories)), model.basis.transform)
    flagged, unanswered = int(result.extrapolated.sum()), int(result.prediction.isna().sum())
    result = with_dates(result, model.basis.measured_target)
    while result.columns.isin(cells.columns).any():
        result = result.add_prefix("model_")
    return pd.concat([cells, result], axis=1), flagged, unanswered
