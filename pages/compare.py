import streamlit as st

from linreg_core.ui.panels.compare import kept_panel, optimizers_panel, tuning_panel
from linreg_core.ui.panels.shared.aside import show_aside
from linreg_core.ui.state.results import current_data
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import options_of, setting

QUESTIONS = {
    "kept": kept_panel.show_kept,
    "degree": tuning_panel.show_degree,
    "penalty": tuning_panel.show_penalty,
}

space = workspace()
study, hidden = space.experiment.study, space.experiment.view.hidden
controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="study_controls")
with controls:
    # A link that hides the settings or the Data page fixes the model too.
    if not {"more", "pages"} & set(hidden):
        options_of(study, "compared", space.change_study)
if study.compared == "optimizers":
    optimizers_panel.show_optimizers(controls)
else:
    with controls:
        options_of(study, "question", space.change_study)
        if study.question == "penalty":
            options_of(study, "penalty", space.change_study)
        setting(study, "folds", space.change_study, width=180)
    QUESTIONS[study.question](data := current_data())
    show_aside(data)
    st.caption("These are exact fits, not training runs. Held-out rows play no part in them.")
