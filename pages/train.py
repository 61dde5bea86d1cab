import streamlit as st

from linreg_core.ui.charts import player
from linreg_core.ui.panels.shared import progress, uploads, verdict
from linreg_core.ui.panels.train import introduction, more_settings, settings_panel
from linreg_core.ui.state.results import current_job, run_in_use
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.downloads import model_button

uploads.show_drop_zone()
settings_panel.show_controls()
with st.container(horizontal=True, key="stage"):
    charts = st.container(key="charts", gap="xxsmall")
    more_settings.show_panel(settings_panel.IN_PLAIN_VIEW)  # first, since a setting may be why training fails

watch = current_job()
is_over = watch.is_over  # read once: a long job may end while the page is being drawn
run = run_in_use(watch)
with charts:
    introduction.show_introduction(run)
    player.show_run(watch)

with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
    if is_over:
        verdict.show_verdict(run)
    else:
        progress.show_progress(watch)
    if is_over and run.outcome.status != "diverged" and "buttons" not in workspace().experiment.view.hidden:
        model_button(run)

verdict.show_data_notes(run, with_source=False)
