"""The training controls: the three that are in plain view."""

from dataclasses import replace

import numpy as np
import streamlit as st

from linreg_core.analysis.comparison import affordable, good_rate, sweep_seconds
from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.common.words import number_text
from linreg_core.training.compiled.cost import bytes_needed
from linreg_core.training.problem import Problem
from linreg_core.training.schedules import SCHEDULES
from linreg_core.training.settings import Settings
from linreg_core.ui.panels.train import more_settings
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.results import current_data, current_job
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, notches, setting

IN_PLAIN_VIEW = ("optimizer", "learning_rate", "epochs")


def show_controls() -> None:
    """Drawn even when the data cannot be trained on, since a setting may be the cause."""
    space = workspace()
    settings, hidden = space.experiment.settings, space.experiment.view.hidden
    try:
        problem = current_job().runs[0].problem
    except InputError:
        problem = None
    used = problem.settings if problem else settings

    with st.container(horizontal=True, gap="medium", key="controls"):
        if "optimizer" not in hidden:
            labels = {
                **(declarations(Settings)["optimizer"].choices or {}),
                "sgd": replace(used, optimizer="sgd").optimizer_label,
            }
            setting(settings, "optimizer", space.change, choices=labels, width=225)
        if "learning_rate" not in hidden:
            with st.container(gap=None, key="rate"):
                setting(settings, "learning_rate", space.change)
                with st.container(
                    horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
                ):
                    st.html(_stable_range(problem), width="content")
                    button("Find a good rate", _apply_good_rate, type="tertiary", disabled=problem is None)
        if "epochs" not in hidden:
            with st.container(key="epochs"):
                setting(settings, "epochs", space.change)
        with st.container(width="content", key="more"):
            more_settings.show_button()


def _apply_good_rate() -> None:
    space = workspace()
    data = current_data()
    tried = affordable(data, space.experiment.settings, optimizers=1)
    seconds, size = sweep_seconds(data, tried, optimizers=1), bytes_needed(Problem(data, tried))
    with in_turn(Effort("Trying 32 rates", size, seconds)):
        space.change(learning_rate=good_rate(data, tried))


def _stable_range(problem: Problem | None) -> str:
    """A sentence, and a bar that lines up with the slider's notches."""
    if problem is None:
        return '<span class="lab-stable"></span>'
    if (settings := problem.settings).decays:
        last = settings.learning_rate * settings.rate_shares(np.array([settings.epochs]))[0]
        words = f"{SCHEDULES[settings.schedule_used].label} decay to {number_text(last, 2)}"
        return f'<span class="lab-stable">{words}</span>'
    if (limit := problem.objective.stable_rate) is None:
        return '<span class="lab-stable">No fixed stability limit</span>'
    stops = notches(declarations(Settings)["learning_rate"].stops or (), problem.settings.learning_rate)
    share = np.interp(np.log(limit), np.log(stops), np.linspace(0, 1, len(stops)))
    batch = " with all rows" * (problem.settings.batch_size is not None)
    return (
        f'<span class="lab-stable"><i style="--stable:{share:.1%}"></i>Stable below '
        f"{number_text(limit, 3)}{batch}</span>"
    )
