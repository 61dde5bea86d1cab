"""A long job's progress, and the timer that keeps the page up to date with it."""

import streamlit as st

from linreg_core.common.words import count, duration
from linreg_core.ui.server.jobs import Watch
from linreg_core.ui.widgets.controls import button

_NEWS_SECONDS = 0.4


def show_progress(watch: Watch) -> None:
    """Progress and Stop. While this is on screen the job goes on."""
    watch.keep_going()
    job = watch.job
    with st.container(horizontal=True, vertical_alignment="center"):
        if watch.awaits_consent:
            st.warning(
                f"This would take about {duration(job.expected_seconds)}. Larger batches or fewer epochs "
                "are quicker.",
                icon=":material/schedule:",
            )
            button("Start anyway", watch.consent)
            return
        others = len(job.queue or ()) - 1
        sharing = f" Taking turns with {count(others, 'other job')} on this server." * (others > 0)
        epoch = min(run.epochs for run in job.runs)
        st.progress(
            job.progress, f"Training: epoch {epoch:,}, about {duration(job.seconds_left)} left.{sharing}"
        )
        button("Stop", watch.stop, icon=":material/stop:")
        st.session_state.news_is_due = False
        _ask_for_news()


@st.fragment(run_every=_NEWS_SECONDS)
def _ask_for_news() -> None:
    """The browser's timer reruns only this fragment, which then reruns the page."""
    if st.session_state.news_is_due:
        st.rerun()
    st.session_state.news_is_due = True
