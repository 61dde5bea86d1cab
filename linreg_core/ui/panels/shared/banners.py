"""What stands above every page: a refusal, a caution, the open lesson, or a link that could not be opened."""

from collections.abc import Callable

import streamlit as st

from linreg_core.common.words import joined
from linreg_core.experiment.history import Work
from linreg_core.ui.panels.lessons import step_form, step_panel
from linreg_core.ui.server import navigation
from linreg_core.ui.state import writing
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_banners() -> None:
    space = workspace()
    if screen().refusal:
        st.error(plain(screen().refusal), icon=":material/error:")
        screen().refusal = None
    if space.dropped:
        names = joined(space.dropped)
        _dismissible(
            f"Recent work has no more room, so it has let go of {names}.", "dropped", space.dropped.clear
        )
    if space.work.caution:
        _dismissible(space.work.caution, "caution", space.work.accept)
    if space.desk.attempt:
        step_panel.show_step(space.desk.attempt)
    elif screen().page == "Lessons":
        writing.close_step()
    elif space.desk.editing is not None:
        step_form.show_form(space.desk.editing)
    elif space.work.lesson:
        with st.container(horizontal=True, vertical_alignment="center", key="borrowed"):
            st.markdown(f"This experiment is from **{plain(space.work.lesson)}**.", width="content")
            st.page_link(navigation.page("lessons"), label="Back to Lessons")
            button("Back to my work", space.open, space.history.own or Work(), type="tertiary")


def _dismissible(text: str, key: str, dismiss: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(plain(text), icon=":material/warning:")
        button("OK", dismiss, key=f"dismiss.{key}")


def show_broken_link() -> None:
    st.error(
        plain(f"{screen().broken_link} Ask for the link again, or start afresh."), icon=":material/link_off:"
    )
    button("Start afresh", setattr, screen(), "broken_link", None, type="primary")
