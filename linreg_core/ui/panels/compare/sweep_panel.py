"""The Compare page's sweep: a strip of 32 rates for each optimizer, with the other settings as on Train."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.comparison import SWEEP_RATES, affordable, sweep, sweep_seconds, unstable
from linreg_core.common.words import count, duration, number_text
from linreg_core.training.compiled.cost import bytes_needed
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import Run, untrained
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_data, shared
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack

_ASK_FIRST_SECONDS = 3


def show_sweep() -> None:
    space = workspace()
    data, experiment = current_data(), space.experiment
    start = untrained(data, affordable(data, experiment.settings))
    settings, hidden = start.settings, experiment.view.hidden
    # A click would change a setting that the link hides.
    is_open = not {"optimizer", "learning_rate"} & set(hidden)
    batches = f"batches of {settings.batch_size:,}" if settings.batch_size else "all rows in each step"
    cut = f" (cut from {experiment.settings.epochs:,} to save time)" * (
        settings.epochs < experiment.settings.epochs
    )
    st.caption(
        f"Each cell is a run of {count(settings.epochs, 'epoch')}{cut}, with the other settings as on Train: "
        f"{settings.schedule_used} schedule, {batches}, and scaling set to {settings.scaling}."
        f"{' Click one to train with it.' * is_open}"
    )
    names = (settings.optimizer,) if "optimizer" in hidden else tuple(OPTIMIZERS)
    key, seconds = (data, settings, names, is_open), sweep_seconds(data, settings, len(names))
    is_due = seconds < _ASK_FIRST_SECONDS or space.memo.has("sweep", key)
    if not (is_due or st.button(f"Try them all (about {duration(seconds)})")):
        return

    def packed() -> bytes:
        results = sweep(data, settings, names)
        results = results.assign(diverged=unstable(data, settings, results))
        strips = [_strip(str(name), runs, start) for name, runs in results.groupby("optimizer", sort=False)]
        return pack({"kind": "sweep", "rates": SWEEP_RATES, "strips": strips, "isOpen": is_open})

    mount(
        "sweep",
        shared("sweep", key, packed, Effort("Trying every rate", bytes_needed(start.problem), seconds)),
        take=_take,
    )


def _strip(name: str, runs: pd.DataFrame, start: Run) -> dict[str, Any]:
    """A cell's `strength`, from 0 to 1, is how soon it converged or how near it came, on a log scale."""
    objective, epochs = start.problem.objective, start.settings.epochs
    first_gap = max(float(objective.gap(start.weights[0])), 2 * objective.tolerance)
    cells = []
    for diverged, converged_at, gap, loss in (
        runs[["diverged", "converged_at", "gap", "loss"]].to_numpy().tolist()
    ):
        if diverged:
            status, strength, text = "diverged", 1.0, "diverges"
        elif not np.isnan(converged_at):
            status, text = "converged", f"converges at epoch {converged_at:,.0f}"
            strength = 1 - np.log1p(converged_at) / np.log1p(epochs)
        else:
            status, text = "unfinished", f"unfinished, with a loss of {number_text(loss)}"
            strength = np.log(first_gap / max(gap, objective.tolerance)) / np.log(
                first_gap / objective.tolerance
            )
        cells.append({"status": status, "strength": float(np.clip(strength, 0, 1)), "text": text})
    return {"optimizer": name, "label": OPTIMIZERS[name].label, "cells": cells}


def _take(choice: dict[str, Any]) -> None:
    workspace().change(optimizer=choice["optimizer"], learning_rate=choice["rate"])
    workspace().change_view(by_hand=False)
    screen().next_page = "train"
