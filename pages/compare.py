import streamlit as st

from linreg_core.analysis.comparison import affordable, sweep
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.ui import figures, panels, player, race_panel, settings_panel, sharing
from linreg_core.ui.components import mount
from linreg_core.ui.controls import setting
from linreg_core.ui.text import show_notes
from linreg_core.ui.workspace import workspace
from linreg_core.words import count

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
data = space.dataset()
swept = affordable(data, runs[0].settings)
batches = f"batches of {swept.batch_size:,}" if swept.batch_size else "all rows in each step"
st.caption(
    f"The loss after {count(swept.epochs, 'epoch')} from the race's start, for each optimizer at 32 rates, "
    f"with {batches} and scaling set to {swept.scaling}."
)
# The race's optimizers come first, so that they keep their colours.
order = tuple(dict.fromkeys([*(racer.optimizer for racer in experiment.race), *OPTIMIZERS]))


def sweep_chart() -> bytes:
    return figures.packed(figures.sweep(sweep(data, swept, order), runs[0]))


heavy = "Trying every rate" if runs[0].problem.size > 3 or swept.batch_size else None
chart = space.remember("sweep", (data, swept, order), sweep_chart, heavy)
mount("sweep", chart)
