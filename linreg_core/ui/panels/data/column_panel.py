"""The Data page's right side: the model being built, and a picture of it."""

import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.sources import Points, Upload, can_edit, title_of
from linreg_core.training.exact import least_squares
from linreg_core.training.factor import factor_of
from linreg_core.ui.panels.data import (
    drawing,
    file_panel,
    model_panel,
    paste_box,
    picture_panel,
    rows_panel,
    terms_panel,
)
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.panels.shared.aside import show_aside
from linreg_core.ui.server import navigation
from linreg_core.ui.state.results import current_data, current_frame
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain, show_equation, show_notes

_TOOLS = {
    "Transform": terms_panel.show_transforms,
    "Terms": terms_panel.show_options,
    "Weights": model_panel.show_weights,
    "Rows": rows_panel.show_rows,
}


def show_data() -> None:
    source, frame = workspace().experiment.selection.source, current_frame()
    with st.container(horizontal=True, vertical_alignment="bottom", key="columns"):
        if isinstance(source, Points):
            st.markdown(f"**{plain(title_of(source))}**", width="stretch")
        else:
            model_panel.show_pickers(frame)
        is_pressed = st.button("Train on this data", type="primary", icon=":material/play_arrow:")
        if is_pressed and not (paste_box.shows_refusal() or model_panel.shows_mistake()):
            st.switch_page(navigation.page("train"))
    file_panel.show_corrections()
    if isinstance(source, Points):
        drawing.show_canvas(source)
        show_aside(None)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model_panel.show_pickers(frame)
        _show_tools(frame)
        return
    _show_tools(frame)
    with st.container(key="scatter_place"):
        if not (isinstance(source, Upload) and uploads.ask_questions(source)):
            _show_model()


def _show_tools(frame: pd.DataFrame) -> None:
    with st.container(key="mistake"):  # always there, so that what follows keeps its place
        model_panel.show_mistake(frame)
    for tab, show in zip(st.tabs(list(_TOOLS), key="tools", on_change="rerun"), _TOOLS.values(), strict=True):
        if tab.open:
            with tab, st.container(horizontal=True):
                show(frame)


def _show_model() -> None:
    try:
        data = current_data()
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        show_aside(None)
        return
    intercept = workspace().experiment.settings.intercept
    with st.container(horizontal=True, vertical_alignment="center", key="equation"):
        show_equation(least_squares(data, intercept), style="large")
        picture_panel.show_choices()
    picture_panel.show_picture(data)
    show_aside(data)
    _show_notes(data, intercept)


def _show_notes(data: Dataset, intercept: bool) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        notes = [note for note in data.notes if note != data.aside_note]
        hint = "The equation is the best fit by least squares. Click a point or a row to set it aside."
        show_notes([*notes, *factor_of(data, intercept).notes, hint])
        if can_edit(data):
            button("Edit these points", drawing.open_for_editing, type="tertiary", icon=":material/edit:")
