"""Rows that are set aside: taking the clicks, and saying so wherever the model is shown."""

from functools import partial

import streamlit as st

from linreg_core.common.words import rows_text
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.aside import Aside
from linreg_core.training.exact import least_squares
from linreg_core.ui.state.results import current_frame
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain, show_equation


def take_clicks(clicks: list[tuple[float, bool]]) -> None:
    """Each click is a row's number, and whether it is now to be set aside or brought back."""
    space, frame = workspace(), current_frame()
    aside = space.experiment.selection.aside
    for number, is_aside in clicks:
        aside = aside.with_row(int(number), bool(is_aside), frame)
    space.change_selection(aside=aside)


def show_aside(data: Dataset | None) -> None:
    """Without `data`, which may have failed for want of rows, it only offers to bring them back."""
    space = workspace()
    aside = space.experiment.selection.aside
    if aside == Aside():
        return
    sentences = [data.aside_note] if data else [f"Set aside: {rows_text(aside.rows)}."] * bool(aside.rows)
    sentences += [aside.filter_note(current_frame())]
    with st.container(horizontal=True, vertical_alignment="center", key="aside"):
        with st.container(gap=None):
            st.markdown(plain(" ".join(sentences)))
            if data and data.aside and not space.hides_answer and (whole := data.with_rows_back()):
                pronoun = "them" if len(data.aside) > 1 else "it"
                for lead, each in ((f"without {pronoun}", data), (f"with {pronoun}", whole)):
                    show_equation(
                        least_squares(each, space.experiment.settings.intercept), f"Least squares {lead}:"
                    )
        button("Bring all back", partial(space.change_selection, aside=Aside()), icon=":material/undo:")
