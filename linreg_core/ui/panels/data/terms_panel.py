"""Shaping the model's terms by clicks: transforms, products, the degree, the intercept and baselines."""

from functools import partial

import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import short_names
from linreg_core.data.column import kind_of
from linreg_core.experiment.reshaping import SHAPES, feature_shapes, unshaped, with_product, with_shape
from linreg_core.experiment.selection import tree_of
from linreg_core.model.arithmetic import Tree, columns_in, readable
from linreg_core.ui.state.results import current_data
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, choose, setting
from linreg_core.ui.widgets.text import plain


def show_transforms(frame: pd.DataFrame) -> None:
    space, names = workspace(), list(frame.columns)
    selection = space.experiment.selection
    target, target_shape = unshaped(tree_of(selection.target, names))
    shapes = feature_shapes(selection, names) | {target: target_shape}
    subject = choose("Column", "subject", _labels(list(shapes)), width=200)

    def reshape(shape: str) -> None:
        space.select(with_shape(space.experiment.selection, subject, shape, names))

    def multiply(label: str | None) -> None:
        if label is not None:
            space.select(with_product(space.experiment.selection, subject, partners[label], names))

    is_text = isinstance(subject, str) and subject in frame and kind_of(frame[subject]) == "category"
    options = {"options": list(SHAPES), "required": True, "disabled": is_text, "width": "content"}
    bound(st.segmented_control, "Use it as", "shape", shapes[subject], reshape, **options)
    others = [
        each
        for each in dict.fromkeys([*shapes, *names])
        if each not in (subject, target, *columns_in(target))
    ]
    partners = _labels(others)
    if subject != target and partners:
        options = {"options": list(partners), "placeholder": "Another column", "width": 190}
        bound(st.selectbox, "Multiply it by", "partner", None, multiply, **options)


def show_options(_: pd.DataFrame) -> None:
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        setting(space.experiment.selection.preparation, "degree", space.prepare, width=180)
        setting(space.experiment.settings, "intercept", _set_intercept, width=140)
    try:
        basis = current_data().basis_for(space.experiment.settings.intercept)
    except InputError:
        return
    categories = [column for column in basis.columns if len(column.levels) > 1]
    short = short_names([column.name for column in categories], 24)
    for column in categories:
        if 0 not in basis.indicated[column.name]:
            label, change = plain(f"Baseline of {short[column.name]}"), partial(_set_baseline, column.name)
            help = "The level that the others are compared with."
            key, levels = f"baseline.{column.name}", sorted(column.levels)
            bound(st.selectbox, label, key, column.levels[0], change, options=levels, width=200, help=help)


def _set_intercept(intercept: bool) -> None:
    start = workspace().experiment.settings.start
    # Centres and categories mean other terms without an intercept, so a start set with them no longer fits.
    if not isinstance(start, str) and (
        len(start) > 2 or any(f.kind == "category" for f in current_data().basis.columns)
    ):
        start = "random"
    workspace().change(intercept=intercept, start=start)


def _set_baseline(name: str, level: str) -> None:
    space = workspace()
    space.change_selection(
        baselines=tuple((dict(space.experiment.selection.baselines) | {name: level}).items())
    )


def _labels(trees: list[Tree]) -> dict[str, Tree]:
    short = short_names(list(map(readable, trees)))
    return {short[readable(tree)]: tree for tree in trees}
