import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.formats import FORMATS, check, snippet
from linreg_core.formats.formula import cell_of
from linreg_core.formats.shared.graph import graph_as_dot
from linreg_core.ui.panels.shared import verdict
from linreg_core.ui.state.results import shared
from linreg_core.ui.widgets.components import copy_button
from linreg_core.ui.widgets.downloads import export_button
from linreg_core.ui.widgets.text import plain, show_equation, show_notes, show_table

if run := verdict.finished_run():
    model, basis = run.model, run.model.basis
    has_model = run.outcome.status != "diverged"
    choice, details = st.columns([1, 3], gap="large")
    with choice:
        name = st.radio(
            "Format",
            [name for name, each in FORMATS.items() if has_model or each.keeps_diverged],
            format_func=lambda key: FORMATS[key].label,
            key="format",
            persist_state="session",
        )
        show_notes([verdict.describe_data(run), *run.data.caveats])
        if has_model:
            show_equation(model, style="small")
    with details:
        chosen = FORMATS[name]
        st.subheader(chosen.label, anchor=False)
        st.markdown(chosen.purpose)
        try:
            check(run, name)
        except InputError as error:
            st.error(plain(error), icon=":material/block:")
        else:
            export_button(f"Download {chosen.label}", run, name, type="primary")
            st.code(code := snippet(run, name), chosen.language, wrap_lines=True)
            copy_button("Copy", code)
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

if run and has_model:
    st.subheader("Computation graph", anchor=False)
    st.caption(
        "The TensorFlow operations that turn raw inputs into a prediction. Scaling and every term are "
        "inside the model."
    )
    st.graphviz_chart(shared("graph", basis, lambda: graph_as_dot(model)))
