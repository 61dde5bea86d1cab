"""The Compare page's race: who runs, and how they did."""

import html
from dataclasses import asdict, fields, replace
from typing import Any

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.common.limits import MAX_RACERS
from linreg_core.common.words import number_text
from linreg_core.experiment.experiment import OPENING_RACE, Racer
from linreg_core.training.losses import LOSSES
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings
from linreg_core.ui.server import navigation
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, setting

VARIED = tuple(field.name for field in fields(Racer))


def show_line_ups() -> None:
    """Ready-made races that vary one thing about the settings on Train."""
    settings = workspace().experiment.settings
    own = Racer(**{name: getattr(settings, name) for name in VARIED if name != "loss"})
    allowed = declarations(Settings)["learning_rate"]
    rates = (
        float(f"{allowed.clamp(own.learning_rate * factor):.3g}") for factor in (0.03, 0.1, 0.3, 1, 3, 9)
    )
    line_ups = {
        "Optimizers": tuple(replace(racer, scaling=own.scaling) for racer in OPENING_RACE),
        "Rates": tuple(replace(own, learning_rate=rate) for rate in rates),
        "Batch sizes": tuple(replace(own, batch_size=size) for size in (None, 128, 16, 2)),
        "Scalings": tuple(
            replace(own, scaling=scaling) for scaling in ("standardize", "decorrelate", "none")
        ),
        "Losses": tuple(
            replace(own, loss=loss) for loss in dict.fromkeys(["squared", "absolute", "huber", settings.loss])
        ),
    }
    with st.container(width="content", gap="xxsmall"):
        st.markdown("Race different")
        with st.container(horizontal=True, gap="xsmall"):
            for label, racers in line_ups.items():
                button(label, _set_race, racers)


def show_editor() -> None:
    if not (panel := st.expander("Edit the runs", key="race_editor", on_change="rerun")).open:
        return
    race = workspace().experiment.race
    with panel:
        for at, racer in enumerate(race):
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                for name in VARIED:
                    apply = lambda at=at, **change: _change_racer(at, change)  # noqa: E731
                    setting(racer, name, apply, key=f"racer.{at}.{name}", help=None, width=200)
                rest = race[:at] + race[at + 1 :]
                button("Remove", _set_race, rest, key=f"remove.{at}", type="tertiary", disabled=not rest)
        button(
            "Add a run", _set_race, (*race, race[-1]), icon=":material/add:", disabled=len(race) >= MAX_RACERS
        )


def labels(runs: list[Run]) -> list[str]:
    """Each run named by what sets it apart."""
    parts = [
        (
            replace(run.settings, batch_size=None).optimizer_label,
            f"η {number_text(run.settings.learning_rate)}",
            f"batch {run.settings.batch_size:,}" if run.settings.batch_size else "all rows",
            "unscaled" if run.settings.scaling == "none" else run.settings.scaling,
            f"{LOSSES[run.settings.loss].label} loss",
        )
        for run in runs
    ]
    differing = [at for at in range(len(VARIED)) if len({part[at] for part in parts}) > 1] or [0]
    return [", ".join(part[at] for at in differing) for part in parts]


def show_results(runs: list[Run]) -> None:
    with st.container(gap=None, key="results"):
        _row(["Run", "Outcome", "Final loss", "Epochs to converge"], "lab-head")
        for at, (run, label) in enumerate(zip(runs, labels(runs), strict=True)):
            outcome = run.outcome
            verdict = outcome.status + (f": {outcome.reason}" if outcome.reason else "")
            epochs = "–" if outcome.converged_at is None else f"{outcome.converged_at:,}"
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                _row(
                    [
                        label,
                        verdict,
                        "–" if outcome.status == "diverged" else number_text(run.loss[-1], 5),
                        epochs,
                    ]
                )
                if st.button("Use this run", key=f"use.{at}", type="tertiary", width=100):
                    # Not the settings as used, which would fix what was only chosen to suit this loss.
                    experiment = workspace().experiment
                    workspace().change(**asdict(experiment.racers[at]) | {"start": run.settings.start})
                    workspace().change_view(by_hand=False)
                    st.switch_page(navigation.page("train"))


def _row(cells: list[str], style: str = "") -> None:
    st.html(
        f'<div class="lab-row {style}">{"".join(f"<span>{html.escape(cell)}</span>" for cell in cells)}</div>'
    )


def _set_race(racers: tuple[Racer, ...]) -> None:
    space = workspace()
    space.experiment = replace(space.experiment, race=racers)


def _change_racer(at: int, change: dict[str, Any]) -> None:
    race = workspace().experiment.race
    _set_race(tuple(replace(racer, **change) if place == at else racer for place, racer in enumerate(race)))
