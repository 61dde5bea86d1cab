"""The box for cells copied from a spreadsheet. It shows the cells in use, so that they can be mended."""

import streamlit as st

from linreg_core.experiment.sources import Upload
from linreg_core.ui.state.intake import read_again, reading_effort, take_upload
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound
from linreg_core.ui.widgets.text import plain

_MENDED_SHARE = 0.2  # of the lines
_UNREAD = "These cells could not be read. Mend them, or paste others."


def shows_refusal() -> bool:
    return workspace().open_shelf == "paste" and bool(workspace().draft)


def show_box() -> None:
    space, in_use = workspace(), _in_use()
    text = space.draft or (in_use.content.decode() if in_use and in_use.content else "")
    hint = "Copy cells in a spreadsheet, with their headings, and paste them here."
    bound(st.text_area, "Cells", "cells", text, _use_cells, placeholder=hint)
    st.button("Use these cells")  # the cells are sent on leaving the box, by this button or any other way
    if space.draft:
        cause = space.refused.cause if space.refused and space.refused.pasted else _UNREAD
        st.error(plain(cause), icon=":material/error:")


def _in_use() -> Upload | None:
    source = workspace().work.source
    return source if isinstance(source, Upload) and source.pasted else None


def _use_cells(text: str) -> None:
    space, content, in_use = workspace(), text.encode(), _in_use()
    space.draft, space.refused = text if text.strip() else "", None  # using the cells clears the draft
    if in_use and _is_mended(in_use, content):
        read_again(in_use, in_use.overrides, content)
    elif text.strip():
        with in_turn(reading_effort(content)):
            take_upload("pasted cells", content, pasted=True)


def _is_mended(upload: Upload, content: bytes) -> bool:
    """Whether these are the same cells with a few changes. Others become new work, and leave the old ones."""
    old, new = (upload.content or b"").splitlines(), content.splitlines()
    return old[:1] == new[:1] and len(set(old) - set(new)) <= max(1, _MENDED_SHARE * len(old))
