"""A small picture of each built-in lesson."""

from functools import cache

import numpy as np

from linreg_core.analysis.comparison import race
from linreg_core.analysis.resampling import Bootstrap, resampling
from linreg_core.common.progress import finished
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.replay import replay
from linreg_core.figures.finished import fit_chart, loss_chart
from linreg_core.figures.marks import series, span_of
from linreg_core.figures.picture import Picture
from linreg_core.figures.svg import thumbnail

_SAMPLES = 15


@cache
def picture_of(key: str) -> str:
    """As SVG, of its first step: the loss where the step looks at that, and otherwise the fit."""
    step = LESSONS[key].steps[0]
    experiment = step.experiment
    run = finished(replay(experiment))
    is_race = step.page == "compare" and experiment.study.compared == "optimizers"
    racers = race(run.data, experiment.racers) if is_race else []
    if experiment.view.log_loss and run.data.test is None:
        chart = loss_chart(racers or [run])
        # The start would dwarf the rest.
        later = np.log10(np.concatenate([line["y"][1:] for line in chart["series"]]))
        return thumbnail(chart | {"yAxis": {"log": True, "range": span_of(later)}})
    picture = Picture(run.data, run.settings.intercept, transformed=False)
    chart = fit_chart(run, picture)
    for at, each in enumerate(racers):
        chart["series"] += picture.curves(each.model, "solid", "", f"run{at}")
    if step.page == "resample":
        found = finished(resampling(Bootstrap(run.data, len(run.data.train), 0), run.settings, _SAMPLES))
        [path] = picture.paths()
        chart["series"] = [
            series(path.x, np.array(line), "crowd", "solid") for line in found.heights(path.values)
        ]
    return thumbnail(chart)
