"""Pieces that several pages show: banners, the verdict, progress and what stands in the way."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import count, duration
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.sources import Absent, Upload, title_of
from linreg_core.training.run import Run
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.server import navigation
from linreg_core.ui.server.capacity import QUEUE
from linreg_core.ui.server.jobs import Job
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain

_NEWS_SECONDS = 0.4
_TONES = {
    "converged": (st.success, "check_circle"),
    "unfinished": (st.warning, "hourglass_top"),
    "diverged": (st.error, "trending_up"),
    "stopped": (st.info, "stop_circle"),
}


def show_banners() -> None:
    space = workspace()
    if space.problem:
        st.error(plain(space.problem), icon=":material/error:")
        space.problem = None
    if space.own is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        if lesson := space.lesson:
            st.markdown(f"**{lesson.question}** {lesson.try_this}", width="stretch")
            with st.popover("Explain", icon=":material/lightbulb:"):
                st.markdown(lesson.explanation, width=520)
        else:
            title = title_of(space.own.selection.source)
            st.caption(plain(f"Your work on {title} is set aside."), width="stretch")
            button("Discard it", setattr, space, "own", None, type="tertiary")
        button("Back to my work", space.come_back, icon=":material/undo:", type="tertiary")


def show_broken_link() -> None:
    space = workspace()
    st.error(
        plain(f"{space.broken_link} Ask for the link again, or start afresh."), icon=":material/link_off:"
    )
    button("Start afresh", setattr, space, "broken_link", None, type="primary")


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


def show_verdict(run: Run) -> None:
    alert, icon = _TONES[run.outcome.status]
    alert(plain(run.outcome.message), icon=f":material/{icon}:")


def show_progress(job: Job) -> None:
    """Progress and Stop. While this is on screen the job goes on."""
    job.watch()
    with st.container(horizontal=True, vertical_alignment="center"):
        if job.awaits_consent:
            st.warning(
                f"This would take about {duration(job.expected_seconds)}. Larger batches or fewer epochs "
                "are quicker.",
                icon=":material/schedule:",
            )
            button("Start anyway", job.consent)
            return
        others = len(QUEUE) - 1
        sharing = f" Taking turns with {count(others, 'other large job')} on this server." * (others > 0)
        epoch = min(run.epochs for run in job.runs)
        st.progress(
            job.progress, f"Training: epoch {epoch:,}, about {duration(job.seconds_left)} left.{sharing}"
        )
        button("Stop", job.stop, icon=":material/stop:")
        st.session_state.news_is_due = False
        _ask_for_news()


@st.fragment(run_every=_NEWS_SECONDS)
def _ask_for_news() -> None:
    """The browser's timer reruns only this fragment, which then reruns the page."""
    if st.session_state.news_is_due:
        st.rerun()
    st.session_state.news_is_due = True


def finished_run() -> Run | None:
    """The current run once it is over, with its verdict unless it has converged."""
    job = workspace().job()
    if not job.is_over:
        show_progress(job)
        return None
    run = job.runs[0]
    if run.outcome.status != "converged":
        show_verdict(run)
    if run.outcome.status == "diverged":
        st.page_link(navigation.page("train"), label="Change the settings", icon=":material/arrow_forward:")
    return run


def describe_data(run: Run) -> str:
    data = run.data
    features = ", ".join(data.features) if len(data.features) <= 3 else count(len(data.features), "feature")
    held_out = f", {len(data.test):,} held out" if data.test else ""
    return f"{title_of(workspace().experiment.selection.source)}{held_out}: {data.target} from {features}"
