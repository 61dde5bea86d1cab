"""A long job's progress, and the timer that keeps the page up to date with it."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from linreg_core.common.progress import Steps
from linreg_core.common.words import count, duration
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.jobs import Calculation, Job, Watch
from linreg_core.ui.state.results import remember, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button

T = TypeVar("T")

_NEWS_SECONDS = 0.4


def result_of(name: str, key: Hashable, steps: Callable[[], Steps[T]], effort: Effort) -> T | None:
    """The result of some work that all visitors with this `key` share. Until then it shows the progress."""
    task = shared(name, key, lambda: Calculation(steps(), effort))
    watch = remember(f"{name} watch", task, lambda: Watch(task))
    if task.is_over:
        return task.result
    if watch.is_stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"Stopped after {task.progress:.0%}.", icon=":material/stop_circle:")
            button("Go on", workspace().memo.forget, f"{name} watch")
    else:
        show_progress(watch)
    return None


def show_progress(watch: Watch) -> None:
    """Progress and Stop. While this is on screen the job goes on."""
    watch.keep_going()
    job = watch.job
    with st.container(horizontal=True, vertical_alignment="center"):
        if watch.awaits_consent:
            st.warning(
                f"This would take about {duration(job.expected_seconds)}."
                + " Larger batches or fewer epochs are quicker." * isinstance(job, Job),
                icon=":material/schedule:",
            )
            button("Start anyway", watch.consent)
            return
        others = len(job.queue or ()) - 1
        sharing = f" Taking turns with {count(others, 'other job')} on this server." * (others > 0)
        st.progress(job.progress, f"{job.status}, about {duration(job.seconds_left)} left.{sharing}")
        button("Stop", watch.stop, icon=":material/stop:")
        st.session_state.news_is_due = False
        _ask_for_news()


@st.fragment(run_every=_NEWS_SECONDS)
def _ask_for_news() -> None:
    """The browser's timer reruns only this fragment, which then reruns the page."""
    if st.session_state.news_is_due:
        st.rerun()
    st.session_state.news_is_due = True
