import streamlit as st

from linreg_core.ui.charts import player
from linreg_core.ui.panels.shared import progress, sharing, verdict
from linreg_core.ui.panels.train import settings_panel
from linreg_core.ui.state.results import current_job, run_in_use
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.downloads import model_button

settings_panel.show_controls()
watch = current_job()
is_over = watch.is_over  # read once: a long job may end while the page is being drawn
run = run_in_use(watch)
has_model = is_over and run.outcome.status != "diverged"
player.show_run(watch)

with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
    if is_over:
        verdict.show_verdict(run)
    else:
        progress.show_progress(watch)
    if "buttons" not in workspace().experiment.view.hidden:
        if has_model:
            model_button(run)
        sharing.share_button()

verdict.show_data_notes(run)
