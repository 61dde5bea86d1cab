"""What a page shows in place of its content when the data cannot be used."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.sources import Absent, Upload
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.server import navigation
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_obstacle(error: InputError) -> None:
    """Why there is nothing to show, with the means to put it right."""
    space = workspace()
    source = space.experiment.selection.source
    if isinstance(source, Absent):
        st.info(plain(error), icon=":material/upload_file:")
        uploads.show_uploader()
        button("Use generated points instead", space.select, Experiment().selection)
    elif not (isinstance(source, Upload) and uploads.ask_questions(source)):
        st.error(plain(error), icon=":material/error:")
        st.page_link(navigation.page("data"), label="Change the data", icon=":material/arrow_forward:")
