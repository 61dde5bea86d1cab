"""The box for cells copied from a spreadsheet."""

from dataclasses import dataclass

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound
from linreg_core.ui.widgets.text import plain


@dataclass
class _Pasted:
    text: str = ""
    refusal: str | None = None  # why that text is not the data in use


def shows_refusal() -> bool:
    return workspace().open_shelf == "paste" and own(_Pasted).refusal is not None


def show_box() -> None:
    pasted = own(_Pasted)
    hint = "Copy cells in a spreadsheet, with their headings, and paste them here."
    bound(st.text_area, "Cells", "cells", pasted.text, _use_cells, placeholder=hint)
    st.button("Use these cells")  # the cells are sent on leaving the box, by this button or any other way
    if pasted.refusal:
        st.error(plain(pasted.refusal), icon=":material/error:")


def _use_cells(text: str) -> None:
    pasted, content = own(_Pasted), text.encode()
    pasted.text, pasted.refusal = text, None
    try:
        if text.strip():
            uploads.in_turn(content, lambda: uploads.use_upload("pasted cells", content, {}, pasted=True))
    except InputError as error:
        pasted.refusal = str(error)
