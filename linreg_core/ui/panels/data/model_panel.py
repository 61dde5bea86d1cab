"""Choosing the target, the features and the weights. Each takes a column, or arithmetic that is typed in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import SHORT_NAME_LENGTH, short_names
from linreg_core.data.column import kind_of
from linreg_core.experiment.selection import Selection, tree_of
from linreg_core.model.arithmetic import columns_in
from linreg_core.model.parsing import parse
from linreg_core.model.transform import uses_its_column_once
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, button
from linreg_core.ui.widgets.text import plain

_CHARACTER_WIDTH = 7  # pixels
_NONE = "None "  # the reader trims headings, so no column has this name
_SYNTAX = (
    "Or type arithmetic, such as `TV*Radio` or `1/(T + 273.15)`, with `+ - * / ^`, brackets, `log`, `log10`, "
    "`exp`, `sqrt`, `abs`, `sin` and `cos`. A name with spaces or signs goes between backticks."
)

Change = Callable[[Selection, str, list[str]], Selection]  # takes what was chosen, and the table's names


@dataclass
class _Mistake:
    """Typed arithmetic that could not be used. It is kept so that it can be mended."""

    text: str = ""
    cause: str = ""
    change: Change | None = None
    source: object = None  # the data that it was typed for
    is_new: bool = False  # it has not been on screen yet


def show_pickers(frame: pd.DataFrame) -> None:
    selection, names = workspace().experiment.selection, list(frame.columns)
    longest = min(max(map(len, [*names, selection.target])), SHORT_NAME_LENGTH)
    width = max(200, 60 + _CHARACTER_WIDTH * longest)
    help = f"The column to predict. {_SYNTAX}"
    _pick("Target", "target", selection.target, names, names, Selection.with_target, width=width, help=help)
    own_columns = columns_in(tree_of(selection.target, names))
    offered = [name for name in names if [name] != own_columns]
    bound(
        st.multiselect,
        "Features",
        "features",
        list(selection.features),
        partial(_set_features, names),
        **_menu(offered, selection.features, names),
        wrap=True,
        placeholder="Choose columns, or type arithmetic",
        help=f"The columns to predict it from. {_SYNTAX}",
    )


def show_weights(frame: pd.DataFrame) -> None:
    selection, names = workspace().experiment.selection, list(frame.columns)
    target = tree_of(selection.target, names)
    measured = columns_in(target)[0] if uses_its_column_once(target) else selection.target
    offered = [_NONE, *(name for name in names if name != measured and kind_of(frame[name]) != "category")]
    label = plain(f"Standard deviations of {short_names([measured], 24)[measured]}")
    for name, title, help in (
        ("sigma", label, "Each row's known error σ. It draws error bars, and weights the row by 1/σ²."),
        ("weights", "Or weights", "How much each row counts, such as the number of cases behind it."),
    ):
        chosen = getattr(selection, name) or _NONE
        _pick(
            title, name, chosen, offered, names, partial(_weighted, name), width=280, help=f"{help} {_SYNTAX}"
        )


def shows_mistake() -> bool:
    """Whether the press that is being answered also sent a mistake, which the visitor has yet to see."""
    return own(_Mistake).is_new


def show_mistake(frame: pd.DataFrame) -> None:
    mistake = own(_Mistake)
    mistake.is_new = False
    if mistake.change is None or mistake.source != workspace().work.source:
        return
    st.error(plain(mistake.cause), icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        retry = partial(_try, mistake.change, list(frame.columns))
        bound(st.text_input, "Mend it, and press Enter", "mended", mistake.text, retry)
        button("Discard", setattr, mistake, "change", None)


def _menu(offered: list[str], chosen: Any, names: list[str]) -> dict[str, Any]:
    short = short_names(names)
    options = list(dict.fromkeys([*offered, *chosen]))
    return {"options": options, "format_func": lambda text: short.get(text, text), "accept_new_options": True}


def _pick(
    label: str, key: str, value: str, offered: list[str], names: list[str], change: Change, **options: Any
) -> None:
    bound(
        st.selectbox,
        label,
        key,
        value,
        partial(_try, change, names),
        **_menu(offered, [value], names),
        **options,
    )


def _try(change: Change, names: list[str], text: str | None) -> None:
    space, mistake = workspace(), own(_Mistake)
    mistake.change = None
    if not text:
        return
    text = text if text in (*names, _NONE) else text.strip()
    try:
        if text != _NONE:
            parse(text, names)
    except InputError as error:
        vars(mistake).update(
            text=text, cause=str(error), change=change, source=space.work.source, is_new=True
        )
    else:
        space.select(change(space.experiment.selection, text, names))


def _set_features(names: list[str], chosen: list[str]) -> None:
    space = workspace()
    before = space.experiment.selection
    space.select(before.with_features([text for text in chosen if text in before.features], names))
    for text in chosen:
        if text not in before.features:
            _try(_with_feature, names, text)


def _with_feature(selection: Selection, text: str, names: list[str]) -> Selection:
    return selection.with_features([*selection.features, text], names)


def _weighted(kind: str, selection: Selection, text: str, _: list[str]) -> Selection:
    """Choosing one kind of weights clears the other."""
    chosen = {"weights": "", "sigma": "", kind: "" if text == _NONE else text}
    return replace(selection, weights=chosen["weights"], sigma=chosen["sigma"])
