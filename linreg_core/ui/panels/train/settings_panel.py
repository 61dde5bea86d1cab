"""The training controls: three in plain view, the rest one click away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from linreg_core.analysis.comparison import affordable, good_rate, sweep_seconds
from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.common.words import number_text
from linreg_core.data.dataset import Preparation
from linreg_core.training.compiled.cost import bytes_needed
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem
from linreg_core.training.schedules import SCHEDULES
from linreg_core.training.settings import Settings
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.results import current_data, current_job
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, notches, setting

_IN_PLAIN_VIEW = ("optimizer", "learning_rate", "epochs")
_EXTRAS = {name for optimizer in OPTIMIZERS.values() for name in optimizer.uses}
_EXTRAS |= {"final_share", *(name for loss in LOSSES.values() for name in loss.uses)}
_FIRST = ("loss", "huber_delta", "quantile", "schedule", "final_share")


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
        with st.container(width="content", gap="xxsmall", key="more"):
            st.markdown(f"Scaling: **{used.scaling}**")
            if "more" not in hidden:
                more_settings(_IN_PLAIN_VIEW)


def more_settings(shown_elsewhere: tuple[str, ...], runs: Sequence[Settings] = ()) -> None:
    """Every declared setting that the page does not show itself, and that applies to one of its `runs`."""
    panel = st.popover("More settings", icon=":material/tune:", key="more_settings", on_change="rerun")
    if not panel.open:
        return
    space = workspace()
    settings, preparation = space.experiment.settings, space.experiment.selection.preparation
    idle = _EXTRAS - {name for each in runs or [settings] for name in _extras_of(each)}
    declared = declarations(Settings)
    with panel, st.container(horizontal=True, width=470, gap="medium", key="more_grid"):
        for name in dict.fromkeys([*_FIRST, *declared]):
            if name == "start" and not isinstance(settings.start, str):
                choices = {"hand": "Set by hand", **(declared[name].choices or {})}
                setting(settings, name, space.change, choices=choices, value="hand", width=215)
            elif name == "batch_size" and name not in shown_elsewhere:
                setting(settings, name, space.change, stops=_useful_batch_sizes(), width=215)
            elif name == "intercept":
                setting(settings, name, set_intercept, width=215)
            elif name not in (*shown_elsewhere, *idle):
                setting(settings, name, space.change, width=215)
        if settings.loss == "squared":
            setting(space.experiment.view, "rmse", space.change_view, width=215)
        for name in declarations(Preparation):
            setting(preparation, name, space.prepare, width=215)
        button("Reset settings", _reset, type="tertiary", icon=":material/restart_alt:")


def _extras_of(settings: Settings) -> list[str]:
    return [
        *OPTIMIZERS[settings.optimizer].uses,
        *LOSSES[settings.loss].uses,
        *["final_share"] * settings.decays,
    ]


def set_intercept(intercept: bool) -> None:
    start = workspace().experiment.settings.start
    # Centres and categories mean other terms without an intercept, so a start set with them no longer fits.
    if not isinstance(start, str) and (
        len(start) > 2 or any(f.kind == "category" for f in current_data().basis.columns)
    ):
        start = "random"
    workspace().change(intercept=intercept, start=start)


def _useful_batch_sizes() -> tuple[float, ...]:
    stops = declarations(Settings)["batch_size"].stops or ()
    try:
        row_count = len(current_data().train)
    except InputError:
        return stops
    return tuple(size for size in stops if size < row_count)


def _reset() -> None:
    space = workspace()
    space.experiment = replace(space.experiment, settings=Settings())
    space.change_selection(preparation=Preparation())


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
