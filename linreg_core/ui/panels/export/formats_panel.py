"""The model's files, and TensorFlow's own view of it."""

import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.formats import FORMATS, check, snippet
from linreg_core.formats.formula import cell_of
from linreg_core.formats.shared.graph import graph_as_dot
from linreg_core.training.run import Run
from linreg_core.ui.panels.shared import verdict
from linreg_core.ui.state.results import shared
from linreg_core.ui.widgets.components import copy_button
from linreg_core.ui.widgets.downloads import export_button
from linreg_core.ui.widgets.text import plain, show_equation, show_notes, show_table

_ELSEWHERE = ("report", "tensorboard")


def show_formats(run: Run) -> None:
    has_model = run.outcome.status != "diverged"
    choice, details = st.columns([1, 3], gap="large")
    with choice:
        st.subheader("Model files", anchor=False)
        name = st.radio(
            "Format",
            [
                name
                for name, each in FORMATS.items()
                if name not in _ELSEWHERE and (has_model or each.keeps_diverged)
            ],
            format_func=lambda key: FORMATS[key].label,
            key="format",
            persist_state="session",
            label_visibility="collapsed",
        )
        show_notes([verdict.describe_data(run), *run.data.caveats])
        if has_model:
            show_equation(run.model, style="small")
    with details:
        _show_format(run, name)
        _show_inputs(run, name)


def show_tensorflow(run: Run) -> None:
    if not (
        panel := st.expander("Computation graph and TensorBoard log", key="tensorflow", on_change="rerun")
    ).open:
        return
    with panel:
        _show_format(run, "tensorboard")
        if run.outcome.status != "diverged":
            st.caption(
                "The TensorFlow operations that turn raw inputs into a prediction. Scaling and every term "
                "are inside the model."
            )
            st.graphviz_chart(shared("graph", run.model.basis, lambda: graph_as_dot(run.model)))


def _show_format(run: Run, name: str) -> None:
    chosen = FORMATS[name]
    st.markdown(f"**{chosen.label}.** {chosen.purpose}")
    try:
        check(run, name)
    except InputError as error:
        st.error(plain(error), icon=":material/block:")
        return
    export_button(f"Download {chosen.label}", run, name, name="log" if name in _ELSEWHERE else "model")
    st.code(code := snippet(run, name), chosen.language, wrap_lines=True)
    copy_button("Copy the command" if name in _ELSEWHERE else "Copy", code)


def _show_inputs(run: Run, name: str) -> None:
    chosen, basis = FORMATS[name], run.model.basis
    if run.data.target_tree != basis.target.name and not chosen.needs_run:
        st.markdown(plain(f"It predicts {basis.target.name}, as the target is written."))
    if chosen.language == "text":
        if basis.target.unit:
            st.markdown(f"The result is a {basis.target.kind}, so format its cell as one.")
        cells = [cell_of(at) for at in range(len(basis.columns))]
        show_table(pd.DataFrame({"Holds": list(basis.by_name)}, cells), "list")
    elif name != "json" and not chosen.needs_run:
        st.markdown(
            "It takes one matrix of raw values, with these columns. A category is 0 or 1; a date is "
            "days since 1970-01-01; a time is seconds."
        )
        show_table(pd.DataFrame({"Holds": basis.input_names}).rename("column {}".format), "list")
