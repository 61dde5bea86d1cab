import streamlit as st

from linreg_core.ui import panels, player, race_panel, settings_panel, sharing, sweep_panel
from linreg_core.ui.controls import setting
from linreg_core.ui.text import show_notes
from linreg_core.ui.workspace import workspace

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
            ("epochs", *race_panel.VARIED), tuple(racer.optimizer for racer in experiment.race)
        )
    if "buttons" not in hidden:
        sharing.share_button("compare")

job = space.race()
is_over, runs = job.is_over, job.runs
player.show_race(job, race_panel.labels(runs))
with st.container():
    if is_over:
        race_panel.show_results(runs)
    else:
        panels.show_progress(job)
if "optimizer" not in hidden:
    race_panel.show_editor()
show_notes([panels.describe_data(runs[0]), *runs[0].notes])

st.subheader("Which learning rates work?", anchor=False)
sweep_panel.show_sweep()
