"""Compare's view of optimizers: the race, and the sweep below it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core.ui.charts import player
from linreg_core.ui.panels.compare import race_panel, sweep_panel
from linreg_core.ui.panels.shared import progress, verdict
from linreg_core.ui.panels.train import more_settings
from linreg_core.ui.state.results import current_race
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import setting


def show_optimizers(controls: DeltaGenerator) -> None:
    """`controls` is the row at the top of the page."""
    space = workspace()
    experiment = space.experiment

    with controls:
        race_panel.show_line_ups()
        if "epochs" not in experiment.view.hidden:
            with st.container(key="epochs"):
                setting(experiment.settings, "epochs", space.change)
        more_settings.show_button()

    with st.container(horizontal=True, key="stage"):
        charts, results = st.container(key="charts"), st.container(width=340, key="standings")
        more_settings.show_panel({"epochs", *race_panel.VARIED} - {"loss"}, experiment.racers)

    watch = current_race()
    is_over, runs = watch.is_over, watch.runs
    with charts:
        player.show_race(watch, race_panel.labels)
    with results:
        if not is_over:
            progress.show_progress(watch)
        elif not verdict.is_held_back("results are"):
            race_panel.show_results(runs)
    race_panel.show_editor()
    verdict.show_data_notes(runs[0])

    if "learning_rate" not in experiment.view.hidden:
        st.subheader("Which learning rates work?", anchor=False)
        sweep_panel.show_sweep()
