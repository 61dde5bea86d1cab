"""The sentence that says what is being fitted to what, with the quick ways to other data."""

from dataclasses import replace

import streamlit as st

from linreg_core.common.declared import MAX_SEED, declarations
from linreg_core.common.words import count, number_text
from linreg_core.data.generator import Recipe
from linreg_core.experiment.sources import title_of
from linreg_core.model.basis import Basis
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings
from linreg_core.ui.server import navigation
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain

_TOLD = ("loss", "batch_size", "scaling", "l1", "l2")  # where they are not the usual ones


def show_introduction(run: Run) -> None:
    experiment = workspace().experiment
    selection, is_bare = experiment.selection, navigation.is_bare()
    source = plain(title_of(selection.source))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="introduction"):
        words = f"Fitting {_shape(run.problem.basis)} that predicts {plain(selection.description)} in"
        st.markdown(f"{words} {source}" if is_bare else words, width="content")
        if not is_bare:
            st.page_link(
                navigation.page("data"), label=source, icon="", help="Change the data, or drop a file here."
            )
        if isinstance(selection.source, Recipe) and "tools" not in experiment.view.hidden:
            button("New points", _draw_again, type="tertiary", icon=":material/casino:")
        if unusual := _unusual(run):
            st.caption(" · ".join(unusual), width="content")


def _shape(basis: Basis) -> str:
    if len(basis.columns) > 1 or basis.columns[0].levels:
        return "a model"
    return "a line" if [term.degree for term in basis.terms] == [1] and not basis.derived else "a curve"


def _unusual(run: Run) -> list[str]:
    told = [f"{count(len(run.data.test), 'row')} held out"] if run.data.test else []
    for name in _TOLD:
        declared, value = declarations(Settings)[name], getattr(run.settings, name)
        if value != declared.default:
            text = value.replace("_", " ") if isinstance(value, str) else number_text(value, 7)
            told.append(f"{declared.label}: {text}{f' {run.settings.quantile:g}' * (value == 'quantile')}")
    return told


def _draw_again() -> None:
    space = workspace()
    if isinstance(recipe := space.work.source, Recipe):
        space.select(
            space.experiment.selection.with_source(replace(recipe, seed=(recipe.seed + 1) % MAX_SEED))
        )
