"""The Compare page's race: who runs, and how they did."""

import html
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.common.limits import MAX_RACERS
from linreg_core.common.words import count, joined, number_text
from linreg_core.experiment.experiment import OPENING_RACE, Racer
from linreg_core.figures.loss_curves import have_one_loss
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings
from linreg_core.ui.state.results import current_frame, current_racers
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, setting

VARIED = tuple(field.name for field in fields(Racer))
_RATE = declarations(Settings)["learning_rate"]


def open_settings() -> list[str]:
    """Those of `VARIED` that the link does not hide. All but two are under More settings on Train."""
    hidden = workspace().experiment.view.hidden
    return [
        name for name in VARIED if (name if name in ("optimizer", "learning_rate") else "more") not in hidden
    ]


def show_line_ups() -> None:
    """Ready-made races that vary one thing about the settings on Train."""
    settings, rows = workspace().experiment.settings, len(current_frame())
    own = Racer(**{name: getattr(settings, name) for name in VARIED if name != "loss"})
    varied: dict[str, tuple[str, list[Any]]] = {
        "Rates": ("learning_rate", [_scaled(own.learning_rate, by) for by in (0.03, 0.1, 0.3, 1, 3, 9)]),
        "Batch sizes": ("batch_size", [None, *(max(1, rows // parts) for parts in (4, 30, 250))]),
        "Scalings": ("scaling", ["decorrelate", "standardize", "none", "stretch"]),
        "Losses": ("loss", ["squared", "absolute", "huber", settings.loss]),
    }
    line_ups = {"Optimizers": OPENING_RACE} if "optimizer" in open_settings() else {}
    for label, (name, values) in varied.items():
        if name in open_settings():
            line_ups[label] = tuple(dict.fromkeys(replace(own, **{name: value}) for value in values))
    if line_ups:
        with st.container(width="content", gap="xxsmall"):
            st.markdown("Race different")
            with st.container(horizontal=True, gap="xsmall"):
                for label, racers in line_ups.items():
                    button(label, _set_race, racers)


def show_editor() -> None:
    if (
        not open_settings()
        or not (panel := st.expander("Edit the runs", key="race_editor", on_change="rerun")).open
    ):
        return
    race = workspace().experiment.race
    with panel:
        for at, racer in enumerate(race):
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                for name in open_settings():
                    setting(
                        racer,
                        name,
                        partial(_change_racer, at),
                        key=f"racer.{at}.{name}",
                        help=None,
                        width=210,
                    )
                rest = race[:at] + race[at + 1 :]
                button("Remove", _set_race, rest, key=f"remove.{at}", type="tertiary", disabled=not rest)
        button(
            "Add a run",
            _set_race,
            (*race, _another(race)),
            icon=":material/add:",
            disabled=len(race) >= MAX_RACERS,
        )


def labels(runs: list[Run]) -> list[str]:
    """Each run named by what sets it apart."""
    parts = [
        (
            replace(run.settings, batch_size=None).optimizer_label,
            f"rate {number_text(run.settings.learning_rate)}",
            f"batch {run.settings.batch_size:,}" if run.settings.batch_size else "all rows",
            "unscaled" if run.settings.scaling == "none" else run.settings.scaling,
            f"{LOSSES[run.settings.loss].label} loss",
        )
        for run in runs
    ]
    differing = [at for at in range(len(VARIED)) if len({part[at] for part in parts}) > 1] or [0]
    return [", ".join(part[at] for at in differing) for part in parts]


def show_results(runs: list[Run]) -> None:
    names, racers = labels(runs), current_racers()
    st.markdown(_winner(runs, names))
    with st.container(gap=None, key="results"):
        for at, (run, label) in enumerate(zip(runs, names, strict=True)):
            outcome = run.outcome
            verdict = outcome.status.capitalize() + (f": {outcome.reason}" if outcome.reason else "")
            verdict += "" if outcome.converged_at is None else f" at epoch {outcome.converged_at:,}"
            verdict += f" · loss {number_text(run.loss[-1], 5)}" * (
                outcome.status in ("unfinished", "stopped")
            )
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(f'<div class="lab-row"><b>{html.escape(label)}</b>{verdict}</div>')
                button("Use this run", _use, racers[at], run, key=f"use.{at}", type="tertiary", width=90)
    if repeats := len(workspace().experiment.race) - len(runs):
        st.caption(f"Left out {count(repeats, 'run')} that would only repeat another on this data.")


def _winner(runs: list[Run], names: list[str]) -> str:
    if len(runs) == 1:
        return "One run is no race. Add another."
    if not have_one_loss(runs):
        return "No winner: each loss has a best fit of its own."
    arrivals = [run.outcome.converged_at for run in runs]
    if arrived := [epoch for epoch in arrivals if epoch is not None]:
        first = [name for name, epoch in zip(names, arrivals, strict=True) if epoch == min(arrived)]
        lead = f"Winner: **{first[0]}**" if len(first) == 1 else f"A tie between **{joined(first)}**"
        return f"{lead}, converged at epoch {min(arrived):,}."
    ends = {
        name: run.loss[-1] for name, run in zip(names, runs, strict=True) if run.outcome.status != "diverged"
    }
    if not ends:
        return "No winner: every run diverged."
    return f"None converged. The lowest loss is that of **{min(ends, key=ends.__getitem__)}**."


def _use(racer: Settings, run: Run) -> None:
    # Not the settings as used, which would fix what was only chosen to suit this loss.
    workspace().change(**asdict(racer) | {"start": run.settings.start})
    workspace().change_view(by_hand=False)
    screen().next_page = "train"


def _scaled(rate: float, factor: float) -> float:
    return float(f"{_RATE.clamp(rate * factor):.3g}")


def _another(race: tuple[Racer, ...]) -> Racer:
    """One that is not in the race yet."""
    unused = [name for name in OPTIMIZERS if name not in {racer.optimizer for racer in race}]
    if unused and "optimizer" in open_settings():
        return replace(race[-1], optimizer=unused[0])
    return replace(race[-1], learning_rate=_scaled(min(racer.learning_rate for racer in race), 0.5))


def _set_race(racers: tuple[Racer, ...]) -> None:
    space = workspace()
    space.experiment = replace(space.experiment, race=racers)


def _change_racer(at: int, **change: Any) -> None:
    race = workspace().experiment.race
    _set_race(tuple(replace(racer, **change) if place == at else racer for place, racer in enumerate(race)))
