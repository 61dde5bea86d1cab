"""Sentences and tables as plain data, so that a page and a report can show the same ones."""

import html
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Text:
    """Never markup, since it may hold a user's words. `lead` is set in bold before it."""

    text: str
    tone: Literal["plain", "note", "info", "good", "warning"] = "plain"
    lead: str = ""


@dataclass(frozen=True, eq=False)
class TextTable:
    """Ready-made text, with the row headings in its index. `shades`, from −1 to 1, colour some columns."""

    cells: pd.DataFrame
    style: str = ""
    shades: pd.DataFrame | None = None

    def as_html(self) -> str:
        frame, shades = self.cells, self.shades
        tints = np.zeros(frame.shape) if shades is None else shades.reindex_like(frame).fillna(0).to_numpy()
        head = "".join(_cell("th", name) for name in ["", *frame.columns])
        body = "".join(
            f"<tr>{_cell('th', name)}{''.join(map(partial(_cell, 'td'), texts, own))}</tr>"
            for name, texts, own in zip(frame.index, frame.to_numpy(object), tints, strict=True)
        )
        thead = f"<thead><tr>{head}</tr></thead>" * any(map(str, frame.columns))
        table = f"<table>{thead}<tbody>{body}</tbody></table>"
        return f'<div class="lab-table {self.style}" tabindex="0">{table}</div>'


Passage = list[Text | TextTable]


def terms_html(pieces: list[str], lead: str = "", style: str = "") -> str:
    """An equation. A line may break between its pieces, but never inside a number."""
    spans = " ".join(f"<span>{html.escape(piece)}</span>" for piece in pieces)
    return f'<div class="lab-terms {style}">{html.escape(lead)} {spans}</div>'


def _cell(tag: str, text: object, shade: float = 0) -> str:
    colour = f' style="background:rgb({"0 114 178" if shade > 0 else "213 94 0"}/{abs(shade) / 2:.2f})"'
    return f"<{tag}{colour if shade else ''}>{html.escape(str(text))}</{tag}>"
