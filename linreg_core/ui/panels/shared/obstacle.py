"""What a page shows in place of its content when the data cannot be used."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Upload
from linreg_core.ui.panels.shared import recent, uploads
from linreg_core.ui.panels.shared.aside import show_aside
from linreg_core.ui.server import navigation
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_obstacle(error: InputError) -> None:
    """Why there is nothing to show, with the means to put it right."""
    space = workspace()
    source = space.experiment.selection.source
    if isinstance(source, Absent):
        with st.container(key="absent_page"):
            show_absence(source)
            if screen().page != "Train":  # which shows it already
                uploads.show_refused_file()
            uploads.show_uploader()
            button("Use generated points instead", space.bring, Selection())
            recent.show_recent()
    else:
        if not (isinstance(source, Upload) and uploads.ask_questions(source)):
            st.error(plain(error), icon=":material/error:")
        show_aside(None)
        st.page_link(navigation.page("data"), label="Change the data", icon=":material/arrow_forward:")


def show_absence(source: Absent) -> None:
    text, file = source.explanation, workspace().work.unread
    if file is not None:
        cause = "could not be read again" if file.digest else "was too large for this tab to keep"
        text = f"{file.title} {cause}. Add that file again to go on with the same reading and settings."
    with st.container(key="absent"):
        st.info(plain(text), icon=":material/upload_file:")
