"""A run for every notch of a slider, so that the picture can follow the handle without a wait."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_core.analysis.comparison import SIDE_BY_SIDE, histories
from linreg_core.common.arrays import Array
from linreg_core.common.declared import declarations
from linreg_core.experiment.experiment import View
from linreg_core.figures.loss_curves import Measure
from linreg_core.figures.marks import Chart
from linreg_core.training.compiled.cost import seconds_needed
from linreg_core.training.problem import Problem
from linreg_core.training.run import Run, train
from linreg_core.training.settings import Settings
from linreg_core.ui.charts.landscape import Landscape
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.widgets.components import pack
from linreg_core.ui.widgets.controls import notch_text, notches

_SECONDS = 0.15  # for all the notches of one slider. A larger job waits for the release.
_MOST_NUMBERS = 3_000_000  # in the histories of all the rates
_EVERY_EPOCH, _LATER_EPOCHS = 40, 30


def offers(run: Run, view: View) -> dict[str, Offer]:
    """By the name of the slider's setting. Nothing is trained until a browser asks."""
    problem, found = run.problem, {}
    seconds = seconds_needed(problem, 2 * SIDE_BY_SIDE)
    if seconds < _SECONDS and 2 * SIDE_BY_SIDE * problem.size * run.settings.epochs < _MOST_NUMBERS:
        found["learning_rate"] = Offer(
            lambda: _packed(run, view, _each_rate(run)), (run, view, "rates"), Effort(seconds=seconds)
        )
    if seconds_needed(problem) < _SECONDS / 4:
        found["epochs"] = Offer(
            lambda: _packed(run, view, _each_length(run)), (run, view, "epochs"), Effort(seconds=_SECONDS)
        )
    return found


def _stops(settings: Settings, name: str) -> list[float]:
    declared = declarations(Settings)[name]
    return list(map(declared.kind, notches(declared.stops or (), getattr(settings, name))))


def _each_rate(run: Run) -> Iterator[tuple[float, Settings, Array]]:
    rates = _stops(run.settings, "learning_rate")
    for rate, weights in zip(rates, histories(run.problem, rates), strict=True):
        yield rate, replace(run.settings, learning_rate=rate), weights


def _each_length(run: Run) -> Iterator[tuple[float, Settings, Array]]:
    """At a constant rate one long run holds all the shorter ones. A schedule needs a run for each."""
    stops = np.array(_stops(run.settings, "epochs"))
    an_epoch = seconds_needed(Problem(run.data, replace(run.settings, epochs=1_000))) / 1_000
    lengths = stops[an_epoch * (np.cumsum(stops) if run.settings.decays else stops) < _SECONDS].tolist()
    longest = (
        None
        if run.settings.decays
        else train(run.data, replace(run.settings, epochs=max(lengths, default=1)))
    )
    for epochs in lengths:
        settings = replace(run.settings, epochs=epochs)
        yield epochs, settings, (longest or train(run.data, settings)).weights[: epochs + 1]


def _packed(run: Run, view: View, runs: Iterator[tuple[float, Settings, Array]]) -> bytes:
    problem, measure = run.problem, Measure([run], view.rmse)
    landscape, limit = Landscape(problem, view), problem.objective.stable_rate
    previews: dict[str, Chart] = {}
    for value, settings, history in runs:
        last = len(history) - 1
        later = np.geomspace(_EVERY_EPOCH, max(last, _EVERY_EPOCH), _LATER_EPOCHS).astype(int)
        epochs = np.unique(np.minimum([*range(_EVERY_EPOCH), *later, last], last))
        weights, loss = history[epochs], measure.of(run, history[epochs])
        parameters = problem.coordinates.parameters(weights)
        is_unstable = (
            limit is not None and settings.learning_rate > limit * (1 + 1e-9) and not settings.decays
        )
        previews[notch_text(value)] = {
            "epochs": epochs,
            "lastEpoch": settings.epochs,
            "loss": loss,
            "path": landscape.path(weights),
            "parameters": parameters[-1],
            "swings": parameters[:_EVERY_EPOCH],
            "numbers": landscape.equation.numbers(parameters[-1]),
            "rSquared": float(np.nan_to_num(problem.r_squared(weights[-1]))),
            "diverges": bool(last < settings.epochs or (is_unstable and loss[-1] > max(loss[0], loss[-2]))),
        }
    return pack({"kind": "previews", "byNotch": previews})
