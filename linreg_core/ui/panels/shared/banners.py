"""What stands above every page: a refusal, the open lesson, or a link that could not be opened."""

import streamlit as st

from linreg_core.experiment.sources import title_of
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_banners() -> None:
    space = workspace()
    if screen().refusal:
        st.error(plain(screen().refusal), icon=":material/error:")
        screen().refusal = None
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
    st.error(
        plain(f"{screen().broken_link} Ask for the link again, or start afresh."), icon=":material/link_off:"
    )
    button("Start afresh", setattr, screen(), "broken_link", None, type="primary")
