"""What stands above every page: a refusal, a caution, the open lesson, or a link that could not be opened."""

from collections.abc import Callable

import streamlit as st

from linreg_core.common.words import joined
from linreg_core.experiment.history import Work
from linreg_core.experiment.lessons import LESSONS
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
    if lesson := LESSONS.get(space.work.lesson):
        with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
            st.markdown(f"**{lesson.question}** {lesson.try_this}", width="stretch")
            with st.popover("Explain", icon=":material/lightbulb:"):
                st.markdown(lesson.explanation, width=520)
            button(
                "Back to my work",
                space.open,
                space.history.own or Work(),
                icon=":material/undo:",
                type="tertiary",
            )


def _dismissible(text: str, key: str, dismiss: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(plain(text), icon=":material/warning:")
        button("OK", dismiss, key=f"dismiss.{key}")


def show_broken_link() -> None:
    st.error(
        plain(f"{screen().broken_link} Ask for the link again, or start afresh."), icon=":material/link_off:"
    )
    button("Start afresh", setattr, screen(), "broken_link", None, type="primary")
