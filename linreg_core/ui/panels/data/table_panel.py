"""The table itself: its rows, which a click sets aside, and a summary of its columns."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import short_names
from linreg_core.data.column import with_times_as_text
from linreg_core.data.overview import describe_columns
from linreg_core.experiment.sources import Upload
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import remember, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack
from linreg_core.ui.widgets.text import show_table

_PAGE_ROWS = 100
_MOST_COLUMNS = 40
_LONGEST_CELL = 60
_DESCRIBING_SECONDS_A_CELL = 1e-7


def show_tables(frame: pd.DataFrame) -> None:
    selection = workspace().experiment.selection
    used = [name for name in selection.columns(frame.columns) if name in frame]
    rows, summary = st.columns([3, 2], gap="large")
    with rows:
        place, pages = st.container(), math.ceil(len(frame) / _PAGE_ROWS)
        page = st.pagination(pages, max_visible_pages=5, key=f"page.{pages}") if pages > 1 else 1
        with place:
            part = frame[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS]
            mount("rows", remember("rows", (selection, page), lambda: _packed(part, used)), aside=take_clicks)
        if frame.shape[1] > _MOST_COLUMNS:
            st.caption(f"{_MOST_COLUMNS} of {frame.shape[1]:,} columns, those in use first.")
    if used:
        effort = Effort("Describing the columns", seconds=_DESCRIBING_SECONDS_A_CELL * frame.size)
        with summary:
            show_table(
                shared("columns", (selection.source, used[0]), lambda: _described(frame, used[0]), effort),
                "short",
            )


def _packed(part: pd.DataFrame, used: list[str]) -> bytes:
    try:
        aside = workspace().experiment.selection.aside.labels(part)
    except InputError:  # the page says why
        aside = part.index[:0]
    if part.shape[1] > _MOST_COLUMNS:
        part = part[list(dict.fromkeys([*used, *part.columns]))[:_MOST_COLUMNS]]
    columns = [
        [f"{value:.10g}" for value in cells.tolist()]
        if cells.dtype.kind == "f"
        else cells.astype("str").str[:_LONGEST_CELL]
        for _, cells in with_times_as_text(part).items()
    ]
    cells = np.where(part.notna(), np.array(columns, object).T, "").tolist()
    headings = list(short_names(list(part.columns)).values())
    labels = {"rowLabels": part.index.to_numpy(), "aside": part.index.isin(aside)}
    return pack({"kind": "rows", "headings": headings, "cells": cells, **labels})


def _described(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    source = workspace().experiment.selection.source
    described = describe_columns(frame, target)
    if isinstance(source, Upload):
        described.loc[list(source.table.questions), ["type", "correlation"]] = "ambiguous", np.nan
        if target in source.table.questions:
            described["correlation"] = np.nan
    correlation = ["" if np.isnan(value) else f"{value:.2f}" for value in described.correlation]
    return described.assign(correlation=correlation).set_axis(["Type", "Missing", "Correlation"], axis=1)
