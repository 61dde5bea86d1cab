"""The Compare page's sweep: every optimizer at 32 rates, with the rest of the settings as on Train."""

import streamlit as st

from linreg_core.analysis.comparison import affordable, sweep, sweep_seconds, unstable
from linreg_core.common.words import count, duration
from linreg_core.training.compiled.cost import bytes_needed
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import untrained
from linreg_core.ui.charts import still
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_data, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount

_ASK_FIRST_SECONDS = 3


def show_sweep() -> None:
    space = workspace()
    data, experiment = current_data(), space.experiment
    start = untrained(data, affordable(data, experiment.settings))
    settings = start.settings
    batches = f"batches of {settings.batch_size:,}" if settings.batch_size else "all rows in each step"
    cut = f" (cut from {experiment.settings.epochs:,} to save time)" * (
        settings.epochs < experiment.settings.epochs
    )
    st.caption(
        f"The {LOSSES[settings.loss].measure} after {count(settings.epochs, 'epoch')}{cut} for each "
        f"optimizer at 32 rates, with the other settings as on Train: {batches}, {settings.schedule_used} "
        f"schedule, and scaling set to {settings.scaling}."
    )
    # The race's optimizers come first, so that they keep their colours.
    order = tuple(dict.fromkeys([*(racer.optimizer for racer in experiment.race), *OPTIMIZERS]))
    key, seconds = (data, settings, order), sweep_seconds(data, settings)
    is_due = seconds < _ASK_FIRST_SECONDS or space.memo.has("sweep", key)
    if not (is_due or st.button(f"Try them all (about {duration(seconds)})")):
        return

    def chart() -> bytes:
        results = sweep(data, settings, order)
        return still.packed(still.sweep(results.assign(diverged=unstable(data, settings, results)), start))

    mount(
        "sweep",
        shared("sweep", key, chart, Effort("Trying every rate", bytes_needed(start.problem), seconds)),
    )
