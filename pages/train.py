import streamlit as st

from linreg_core.ui import panels, player, settings_panel, sharing
from linreg_core.ui.downloads import model_button
from linreg_core.ui.text import show_notes
from linreg_core.ui.workspace import workspace

settings_panel.show_controls()
job = workspace().job()
is_over = job.is_over  # read once: a long job may end while the page is being drawn
run = job.runs[0]
has_model = is_over and run.outcome.status != "diverged"
player.show_run(job)

with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
    if is_over:
        panels.show_verdict(run)
    else:
        panels.show_progress(job)
    if "buttons" not in workspace().experiment.view.hidden:
        if has_model:
            model_button(run)
        sharing.share_button()

show_notes([panels.describe_data(run), *run.notes])
