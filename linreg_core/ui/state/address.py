"""The address bar holds the experiment, so a reload or a bookmark keeps it."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import Work
from linreg_core.experiment.lessons.files import lesson_in
from linreg_core.experiment.links import from_query, to_query
from linreg_core.experiment.sources import is_private
from linreg_core.ui.state import taking
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import Workspace, workspace


def open_address() -> None:
    """A new session, which a reload or a server restart also is, starts from its address."""
    if Workspace.__name__ in st.session_state:
        return
    query = st.query_params.to_dict()
    lesson = None
    try:
        lesson = lesson_in(query)
        experiment, error = (None if lesson else from_query(query)) or Experiment(), None
    except InputError as refusal:
        experiment, error = Experiment(), str(refusal)
    source = experiment.selection.source
    workspace().history.works = [
        Work(
            experiment,
            is_touched=experiment != Experiment(),
            linked_source=source if is_private(source) else None,
        )
    ]
    screen().broken_link = error
    if lesson:
        taking.start(lesson)


def write_address() -> None:
    space = workspace()
    experiment = space.experiment
    # Data that arrived in the link was shared on purpose, and must survive a reload.
    include = experiment.selection.source is space.work.linked_source
    query = remember("address", (experiment, include), lambda: to_query(experiment, include))
    # Even if the request had this address: the answer to an earlier one may have changed it meanwhile.
    st.query_params.from_dict(query)
