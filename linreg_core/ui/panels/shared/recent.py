"""The list of this tab's recent work, and what the tab cannot keep of it."""

import streamlit as st

from linreg_core.common.words import number_text
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.history import MAX_WORKS, Work
from linreg_core.ui.state.tab import Tab, current_snapshot
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_recent() -> None:
    space, too_large = workspace(), current_snapshot().too_large
    if own(Tab).is_unable:
        st.caption("This browser lets the tab store nothing, so a reload keeps only what its address holds.")
    elif space.work in too_large and space.work.unread is None:
        st.caption(
            plain(f"{space.work.title} is too large for this tab to keep. After a reload, add it again.")
        )
    if not (earlier := [work for work in space.history.works[1:] if work.is_own]):
        return
    with st.container(gap="xsmall", key="recent"):
        st.markdown(
            "Recent work", help=f"This tab keeps its last {MAX_WORKS} pieces of work until it is closed."
        )
        for work in earlier:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                details = _describe(work) + " · too large to outlast a reload" * (work in too_large)
                label = f"**{plain(work.title)}**  \n:small[{plain(details)}]"
                button(label, space.open, work, key=f"recent.{id(work)}", width="stretch")
                button("Remove", _remove, work, key=f"forget.{id(work)}", type="tertiary")


def _describe(work: Work) -> str:
    selection, settings = work.experiment.selection, work.experiment.settings
    training = f"{settings.optimizer_label}, rate {number_text(settings.learning_rate)}"
    training += " · rows set aside" * (selection.aside != Aside())
    return f"{selection.description} · {training}" if selection.target else training


def _remove(work: Work) -> None:
    history = workspace().history
    history.works = [each for each in history.works if each is not work or each is history.current]
