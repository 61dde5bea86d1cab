"""The fit and the loss of a run that is over, and the curves of kept models."""

from collections.abc import Sequence

import numpy as np

from linreg_core.analysis.standings import Standing
from linreg_core.experiment.sources import Source
from linreg_core.figures.loss_curves import Measure
from linreg_core.figures.marks import MAX_GROUPS, Chart, chart, series, span_of
from linreg_core.figures.picture import Picture
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings

_FEWEST_EPOCHS, _MOST_EPOCHS = 10, 600


def least_squares_name(settings: Settings) -> str:
    return "best fit" if settings.aims_at_least_squares else "least squares"


def fit_chart(run: Run, picture: Picture, source: Source | None = None) -> Chart:
    """With its `source`, generated data also gets its true line."""
    described = picture.chart("fit", "Fit" if picture.along else "Predicted and actual")
    if picture.along is None:
        predicted, ends = run.model.predict_values(picture.rows.values), np.array(described["yAxis"]["range"])
        return described | {
            "cloud": described["cloud"] | {"x": predicted},
            "xAxis": described["xAxis"] | {"range": span_of(np.append(predicted, described["cloud"]["y"]))},
            "series": [series(ends, ends, "ink", "dash", "perfect")],
        }
    lines = [*picture.references(source), *picture.curves(run.model, "solid", "model")]
    if run.outcome.status != "converged" or not run.settings.aims_at_least_squares:
        lines += picture.curves(picture.exact, "dash", least_squares_name(run.settings), "ink")
    return described | {"series": lines}


def loss_chart(runs: Sequence[Run], as_rmse: bool = False) -> Chart:
    """Of one run, or of a race. A loss that changes over a hundredfold gets a logarithmic axis."""
    measure, lines = Measure(runs, as_rmse), []
    for at, run in enumerate(runs):
        epochs = np.unique(np.append(np.linspace(0, 1, _MOST_EPOCHS) ** 2 * run.epochs, 0).round()).astype(
            int
        )
        role = "model" if len(runs) == 1 else f"run{at}"
        lines.append(series(epochs, measure.of(run, run.weights[epochs]), role, "solid", "training"))
        if run.data.test is not None and len(runs) == 1:
            lines.append(
                series(epochs, measure.of(run, run.weights[epochs], True), "test", "dot", "held out")
            )
    last = max(1, *(run.epochs for run in runs))
    arrivals = [run.outcome.converged_at or run.epochs for run in runs]
    # A long flat tail would squeeze the descent.
    shown = min(last, max(_FEWEST_EPOCHS, round(1.25 * max(arrivals))))
    up = measure.axis([line["y"] for line in lines], lines[0]["x"], [run.is_stable for run in runs])
    is_log = bool(up["linear"][1] > 100 * up["best"] > 0 or up["needsLog"])
    described = chart(
        "loss",
        "Loss",
        {"title": "epoch", "range": [-0.015 * shown, 1.02 * shown], "whole": True},
        {"title": up["title"], "log": is_log, "range": up["log" if is_log else "linear"]},
        None,
        f"It stays level until the last epoch, {last:,}." * (shown < last),
    )
    best = series(np.array([0, last]), np.full(2, up["best"]), "ink", "dash", "best fit")
    return described | {"series": [*lines, best]}


def kept_chart(by_name: dict[str, Standing]) -> Chart | None:
    """The curves of those models that can be drawn on the same axes as the last one that has a curve."""
    found, names = list(by_name.values()), list(by_name)
    pictures = [Picture(each.data, each.settings.intercept, transformed=False) for each in found]
    drawn = [(at, picture) for at, picture in enumerate(pictures) if picture.along]
    if not drawn:
        return None
    described = drawn[-1][1].chart("kept")
    for at, picture in drawn:
        if picture.axes_names == drawn[-1][1].axes_names:
            described["series"] += picture.curves(
                found[at].model, "solid", names[at], f"group{(at + 1) % MAX_GROUPS}"
            )
    return described
