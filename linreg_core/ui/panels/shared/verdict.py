"""The verdict on the current run, and the line that says what it was fitted to."""

import streamlit as st

from linreg_core.experiment.sources import title_of
from linreg_core.training.run import Run
from linreg_core.ui.panels.shared.aside import show_aside
from linreg_core.ui.panels.shared.progress import show_progress
from linreg_core.ui.server import navigation
from linreg_core.ui.state.results import current_job, run_in_use
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.text import plain, show_notes

_TONES = {
    "converged": (st.success, "check_circle"),
    "unfinished": (st.warning, "hourglass_top"),
    "diverged": (st.error, "trending_up"),
    "stopped": (st.info, "stop_circle"),
}


def is_held_back(subject: str) -> bool:
    """If a lesson holds its answer back, this says so in the place of `subject`, such as "verdict is"."""
    if workspace().holds_back:
        st.info(f"The {subject} held back until you have tried.", icon=":material/visibility_off:")
    return workspace().holds_back


def show_verdict(run: Run) -> None:
    if is_held_back("verdict is"):
        return
    if workspace().experiment.hides_answer:
        st.info(
            "This line is set by hand. Make its loss as small as you can.", icon=":material/pan_tool_alt:"
        )
        return
    alert, icon = _TONES[run.outcome.status]
    alert(plain(run.outcome.message), icon=f":material/{icon}:")


def finished_run() -> Run | None:
    """The current run once it is over, with its verdict unless it has converged."""
    watch = current_job()
    if not watch.is_over:
        show_progress(watch)
        return None
    run = run_in_use(watch)
    if run.outcome.status != "converged":
        show_verdict(run)
    if run.outcome.status == "diverged":
        st.page_link(navigation.page("train"), label="Change the settings", icon=":material/arrow_forward:")
    return run


def show_data_notes(run: Run, with_source: bool = True) -> None:
    """What the model was fitted to."""
    show_aside(run.data)
    show_notes(
        [*[describe_data(run)] * with_source, *(note for note in run.notes if note != run.data.aside_note)]
    )


def describe_data(run: Run) -> str:
    selection = workspace().experiment.selection
    held_out = f", {len(run.data.test):,} held out" if run.data.test else ""
    return f"{title_of(selection.source)}{held_out}: {selection.description}"
