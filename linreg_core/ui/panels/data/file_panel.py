"""An uploaded file on the Data page: what was read, and the way to read it differently."""

from functools import partial

import streamlit as st

from linreg_core.common.words import count
from linreg_core.experiment.corrections import Refused, corrected
from linreg_core.experiment.sources import Upload
from linreg_core.ui.panels.shared.reading import show_reading, show_refusal
from linreg_core.ui.state.intake import read_again
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound
from linreg_core.ui.widgets.text import plain, show_notes


def show_file(upload: Upload) -> None:
    table = upload.table
    st.markdown(
        f"**{plain(upload.name)}**: {count(len(table.frame), 'row')}, {count(table.frame.shape[1], 'column')}"
    )
    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            "sheet",
            table.sheet,
            lambda sheet: read_again(upload, corrected(upload.overrides, "sheet", sheet)),
            options=table.sheets,
        )
    show_notes(table.notes)


def show_corrections() -> None:
    """For the file in use, or refused cells in the paste box. A refused file has its own, above the page."""
    space = workspace()
    refused, source = space.refused, space.work.source
    with st.container(key="corrections"):
        refusal = st.container(key="correction_refusal")  # always there, so that the panel keeps its place
        file: Upload | Refused
        if refused and refused.pasted and space.draft and space.open_shelf == "paste":
            file = refused  # the box shows the cause
        elif refused and refused.replaces is source:
            file = refused
            with refusal:
                show_refusal(refused, "Keep the last reading", space.dismiss_refused)
        elif isinstance(source, Upload) and (refused is None or refused.pasted):
            file = source
        else:
            return
        show_reading(file, partial(read_again, file), "data")
