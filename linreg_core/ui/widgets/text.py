"""Showing text that may hold a user's column or file names."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import streamlit as st

from linreg_core.common.markup import Passage, TextTable, terms_html
from linreg_core.model.equation import Equation
from linreg_core.model.model import Model

# Streamlit finds emoji codes, arrows and bare links after it has removed backslashes.
_STILL_LIVE = re.compile(
    r":(?=[\w+-]+:|material|//)|-(?=>|-)|<(?=[-=])|[>~](?==)|www(?=\.)|@(?=\w)", re.IGNORECASE
)
_WORD_JOINER = "\u2060"
_TONES: dict[str, Callable[[str], object]] = {
    "plain": st.markdown,
    "note": st.caption,
    "info": partial(st.info, icon=":material/info:"),
    "good": partial(st.success, icon=":material/check_circle:"),
    "warning": partial(st.warning, icon=":material/search:"),
}


def plain(text: object) -> str:
    """Markdown that shows exactly `text`, on one line."""
    joined = _STILL_LIVE.sub(lambda match: match[0] + _WORD_JOINER, " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined)


def paragraphs(text: str) -> str:
    """As `plain`, but with its line breaks."""
    return re.sub(r"(  \n){2,}", "\n\n", "  \n".join(map(plain, text.strip().splitlines())))


def show_notes(notes: Iterable[str]) -> None:
    if lines := [plain(note) for note in notes]:
        st.caption("  \n".join(lines))


def show_table(frame: pd.DataFrame, style: str = "", shades: pd.DataFrame | None = None) -> None:
    st.html(TextTable(frame, style, shades).as_html())


def show_equation(model: Model, lead: str = "", style: str = "") -> None:
    st.html(terms_html(Equation(model.basis).pieces(model.parameters), lead, style))


def show_passage(passage: Passage) -> None:
    for part in passage:
        if isinstance(part, TextTable):
            st.html(part.as_html())
        else:
            _TONES[part.tone](f"**{plain(part.lead)}** " * bool(part.lead) + plain(part.text))
