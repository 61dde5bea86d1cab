"""The Data page's right side: choosing columns and looking at them."""

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import SHORT_NAME_LENGTH, short_names
from linreg_core.data.features import with_times_as_text
from linreg_core.data.overview import describe_columns
from linreg_core.experiment.sources import Points, Upload, can_edit, title_of
from linreg_core.training.factor import factor_of
from linreg_core.ui.charts import still
from linreg_core.ui.panels.data import drawing, file_panel, paste_box
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.server import navigation
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_data, current_frame, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import bound, button
from linreg_core.ui.widgets.text import plain, show_notes, show_table

_PREVIEW_ROWS = 200
_CHARACTER_WIDTH = 7  # pixels
_DESCRIBING_SECONDS_A_CELL = 1e-7


def show_data() -> None:
    space = workspace()
    selection, frame = space.experiment.selection, current_frame()
    source = selection.source
    with st.container(horizontal=True, vertical_alignment="bottom", key="columns"):
        if isinstance(source, Points):
            st.markdown(f"**{plain(title_of(source))}**", width="stretch")
        else:
            _choose_columns(frame)
        is_pressed = st.button("Train on this data", type="primary", icon=":material/play_arrow:")
        if is_pressed and not paste_box.shows_refusal():
            st.switch_page(navigation.page("train"))
    file_panel.show_corrections()
    if isinstance(source, Points):
        drawing.show_canvas(source)
        return
    with st.container(key="scatter_place"):
        if not (isinstance(source, Upload) and uploads.ask_questions(source)):
            _show_scatter()
    _show_tables(frame)


def _choose_columns(frame: pd.DataFrame) -> None:
    space = workspace()
    selection, names = space.experiment.selection, list(frame.columns)
    target = selection.target if selection.target in names else None
    short = short_names(names)
    bound(
        st.selectbox,
        "Target",
        "target",
        target,
        _set_target,
        options=names,
        format_func=short.get,
        width=max(240, 60 + _CHARACTER_WIDTH * min(max(map(len, names)), SHORT_NAME_LENGTH)),
        help="The column to predict.",
    )
    bound(
        st.multiselect,
        "Features",
        "features",
        [name for name in selection.features if name in names and name != target],
        lambda chosen: space.change_selection(features=tuple(chosen)),
        options=[name for name in names if name != target],
        format_func=short.get,
        help="The columns to predict it from.",
    )


def _set_target(target: str) -> None:
    selection = workspace().experiment.selection
    # Choosing the only feature as the target swaps the two.
    features = tuple(name for name in selection.features if name != target) or (selection.target,)
    workspace().change_selection(target=target, features=features)


def _show_scatter() -> None:
    space = workspace()
    try:
        data = current_data()
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        return
    source = space.experiment.selection.source
    effort = Effort("Choosing the points to draw", 32 * len(data.all_rows))
    mount("scatter", shared("scatter", data, lambda: still.packed(still.scatter(data, source)), effort))
    with st.container(horizontal=True, horizontal_alignment="right"):
        show_notes([*data.notes, *factor_of(data, space.experiment.settings.intercept).notes])
        if can_edit(data):
            button("Edit these points", drawing.open_for_editing, type="tertiary", icon=":material/edit:")


def _show_tables(frame: pd.DataFrame) -> None:
    space = workspace()
    selection = space.experiment.selection
    summary, preview = st.columns(2)
    if selection.target in frame:
        effort = Effort("Describing the columns", seconds=_DESCRIBING_SECONDS_A_CELL * frame.size)
        described = shared("columns", (selection.source, selection.target), lambda: _described(frame), effort)
        with summary:
            show_table(described, "short")
    preview.dataframe(
        with_times_as_text(frame[:_PREVIEW_ROWS]), placeholder="", height=38 + 35 * min(len(frame), 8)
    )
    if len(frame) > _PREVIEW_ROWS:
        preview.caption(f"The first {_PREVIEW_ROWS} of {len(frame):,} rows.")


def _described(frame: pd.DataFrame) -> pd.DataFrame:
    selection = workspace().experiment.selection
    described = describe_columns(frame, selection.target)
    if isinstance(selection.source, Upload):
        described.loc[list(selection.source.table.questions), ["type", "correlation"]] = "ambiguous", np.nan
        if selection.target in selection.source.table.questions:
            described["correlation"] = np.nan
    correlation = ["" if np.isnan(value) else f"{value:.2f}" for value in described.correlation]
    return described.assign(correlation=correlation).set_axis(["Type", "Missing", "Correlation"], axis=1)
