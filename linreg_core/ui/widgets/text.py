"""Showing text that may hold a user's column or file names."""

import html
import re
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.model.equation import Equation
from linreg_core.model.model import Model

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


def show_table(frame: pd.DataFrame, style: str = "", shades: pd.DataFrame | None = None) -> None:
    """Ready-made text, with the row headings in its index. `shades`, from −1 to 1, colour some columns."""

    def cell(tag: str, text: object, shade: float = 0) -> str:
        colour = f' style="background:rgb({"0 114 178" if shade > 0 else "213 94 0"}/{abs(shade) / 2:.2f})"'
        return f"<{tag}{colour if shade else ''}>{html.escape(str(text))}</{tag}>"

    tints = np.zeros(frame.shape) if shades is None else shades.reindex_like(frame).fillna(0).to_numpy()
    head = "".join(cell("th", name) for name in ["", *frame.columns])
    body = "".join(
        f"<tr>{cell('th', name)}{''.join(map(partial(cell, 'td'), texts, own))}</tr>"
        for name, texts, own in zip(frame.index, frame.to_numpy(object), tints, strict=True)
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="lab-table {style}" tabindex="0">{table}</div>')


def show_equation(model: Model, lead: str = "", style: str = "") -> None:
    """A line may break between terms, but never inside a number."""
    pieces = " ".join(
        f"<span>{html.escape(piece)}</span>" for piece in Equation(model.basis).pieces(model.parameters)
    )
    st.html(f'<div class="lab-terms {style}">{html.escape(lead)} {pieces}</div>')
