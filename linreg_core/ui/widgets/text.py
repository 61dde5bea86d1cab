"""Showing text that may hold a user's column or file names."""

import re
from collections.abc import Iterable

import pandas as pd
import streamlit as st

# Streamlit finds emoji codes, arrows and bare links after it has removed backslashes.
_STILL_LIVE = re.compile(
    r":(?=[\w+-]+:|material|//)|-(?=>|-)|<(?=[-=])|[>~](?==)|www(?=\.)|@(?=\w)", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that shows exactly `text`, on one line."""
    joined = _STILL_LIVE.sub(lambda match: match[0] + _WORD_JOINER, " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined)


def show_notes(notes: Iterable[str]) -> None:
    if lines := [plain(note) for note in notes]:
        st.caption("  \n".join(lines))


def show_table(frame: pd.DataFrame, style: str = "") -> None:
    """A table of ready-made text. Its index holds the row headings."""
    table = frame.to_html(border=0, escape=True, index_names=False)
    st.html(f'<div class="lab-table {style}" tabindex="0">{table}</div>')
