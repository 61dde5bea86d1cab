"""The settings that are one click away, in a panel beside the charts."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.training.settings import Settings
from linreg_core.ui.state.results import current_data
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, setting

# Any other setting is under Training.
_GROUPS = {
    "Model": ("loss", "huber_delta", "quantile"),
    "Training": (),
    "Penalty": ("l1", "l2"),
    "Start": ("start", "seed"),
}
_ON_DATA = ("intercept",)


def show_button() -> None:
    if "more" not in workspace().experiment.view.hidden:
        is_open = screen().shows_settings
        icon = ":material/close:" if is_open else ":material/tune:"
        button(
            "More settings", setattr, screen(), "shows_settings", not is_open, icon=icon, key="more_settings"
        )


def show_panel(shown_elsewhere: Collection[str], runs: Sequence[Settings] = ()) -> None:
    """Every declared setting that the page does not show itself, and that applies to one of its `runs`."""
    space = workspace()
    settings, view = space.experiment.settings, space.experiment.view
    if not screen().shows_settings or "more" in view.hidden:
        return
    idle = Settings.optional() - {name for each in runs or [settings] for name in each.in_use}
    names = [name for name in declarations(Settings) if name not in (*shown_elsewhere, *_ON_DATA, *idle)]
    group_of = {name: group for group, members in _GROUPS.items() for name in members}
    with st.container(width=300, gap="xsmall", key="more_panel"):
        button("Reset settings", _reset, type="tertiary", icon=":material/restart_alt:")
        for group in _GROUPS:
            st.markdown(f"**{group}**")
            for name in names:
                if group_of.get(name, "Training") == group:
                    _show_setting(settings, name)
            if group == "Model" and settings.loss == "squared":
                setting(view, "rmse", space.change_view)


def _show_setting(settings: Settings, name: str) -> None:
    change = workspace().change
    if name == "start" and not isinstance(settings.start, str):
        choices = {"hand": "Set by hand", **(declarations(Settings)[name].choices or {})}
        setting(settings, name, change, choices=choices, value="hand")
    elif name == "batch_size":
        setting(settings, name, change, stops=_useful_batch_sizes())
    else:
        setting(settings, name, change)


def _useful_batch_sizes() -> tuple[float, ...]:
    stops = declarations(Settings)["batch_size"].stops or ()
    try:
        row_count = len(current_data().train)
    except InputError:
        return stops
    return tuple(size for size in stops if size < row_count)


def _reset() -> None:
    """The intercept is part of the model that was built on Data, and so stays."""
    space = workspace()
    space.experiment = replace(
        space.experiment, settings=Settings(intercept=space.experiment.settings.intercept)
    )
