"""Which rows are fitted: a filter, and the share that is held out."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import short_names
from linreg_core.data.column import Column, as_levels, as_numbers, kind_of
from linreg_core.experiment.aside import Filter
from linreg_core.ui.state.results import shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, choose, setting

_MOST_LEVELS = 1_000
_LAST_SECOND = 1 - 1 / 86_400  # of a day


def show_rows(frame: pd.DataFrame) -> None:
    space = workspace()
    selection = space.experiment.selection
    first = [each.column for each in selection.aside.filters] + selection.columns(frame.columns)[1:]
    short = short_names(list(frame.columns))
    name = choose(
        "Filter by", "filtered", {short[each]: each for each in (*first, *frame) if each in short}, width=200
    )
    column = shared("filtered", (selection.source, name), lambda: _described(frame[name]))
    now = selection.aside.filter_on(name)
    if column.kind != "category":
        whole = Filter(name, column.low, column.high).bounds_as_text(frame)
        for end, label, text, hint in zip(
            ("low", "high"), ("Keep from", "to"), now.bounds_as_text(frame), whole, strict=True
        ):
            bound(
                st.text_input,
                label,
                f"{end}.{name}",
                text,
                partial(_set_end, column, end),
                placeholder=hint,
                width=150,
            )
    elif len(column.levels) > _MOST_LEVELS:
        st.caption(f"It has over {_MOST_LEVELS:,} different values, too many to choose from.", width=316)
    else:
        options = {"options": sorted({*column.levels, *now.levels}), "placeholder": "All", "width": 316}
        bound(
            st.multiselect,
            "Keep only",
            f"levels.{name}",
            list(now.levels),
            partial(_set_levels, name),
            **options,
        )
    setting(selection.preparation, "test_share", space.prepare, width=240)
    if selection.preparation.test_share:
        setting(selection.preparation, "seed", space.prepare, width=150)


def _described(cells: pd.Series) -> Column:
    name, kind = str(cells.name), kind_of(cells)
    if kind == "category":
        return Column(name, kind, levels=tuple(as_levels(cells)[1][: _MOST_LEVELS + 1]))
    values = as_numbers(cells, kind)
    values = values[np.isfinite(values)]
    return Column(name, kind, *((float(values.min()), float(values.max())) if len(values) else ()))


def _set_end(column: Column, end: str, text: str) -> None:
    text, value = text.strip().replace("−", "-"), None
    if text:
        value = float(column.read(pd.DataFrame({column.name: [text]}))[0])
        if not np.isfinite(value):
            raise InputError(f'An end of the range must be finite, not "{text}".')
        # "to 2020-03-01" includes that day's rows, whatever their time.
        value += _LAST_SECOND * (
            end == "high" and column.kind == "date" and not column.has_whole_days and ":" not in text
        )
    now = workspace().experiment.selection.aside.filter_on(column.name)
    _set(replace(now, low=value) if end == "low" else replace(now, high=value))


def _set_levels(name: str, levels: list[str]) -> None:
    _set(Filter(name, levels=tuple(levels)))


def _set(new: Filter) -> None:
    space = workspace()
    space.change_selection(aside=space.experiment.selection.aside.with_filter(new))
