import streamlit as st

from linreg_core.ui.charts import player
from linreg_core.ui.panels.compare import race_panel, sweep_panel
from linreg_core.ui.panels.shared import progress, sharing, verdict
from linreg_core.ui.panels.train import settings_panel
from linreg_core.ui.state.results import current_race
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import setting

space = workspace()
experiment = space.experiment
hidden = experiment.view.hidden

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    if "optimizer" not in hidden:
        race_panel.show_line_ups()
    if "epochs" not in hidden:
        with st.container(key="epochs"):
            setting(experiment.settings, "epochs", space.change)
    if "more" not in hidden:
        settings_panel.more_settings(
            ("epochs", *(name for name in race_panel.VARIED if name != "loss")), experiment.racers
        )
    if "buttons" not in hidden:
        sharing.share_button("compare")

watch = current_race()
is_over, runs = watch.is_over, watch.runs
player.show_race(watch, race_panel.labels)
with st.container():
    if is_over:
        race_panel.show_results(runs)
    else:
        progress.show_progress(watch)
if "optimizer" not in hidden:
    race_panel.show_editor()
verdict.show_data_notes(runs[0])

st.subheader("Which learning rates work?", anchor=False)
sweep_panel.show_sweep()
