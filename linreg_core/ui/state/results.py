"""What follows from the visitor's experiment: its table, its data set and its runs."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import pandas as pd

from linreg_core.analysis.comparison import distinct, from_one_start
from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.experiment.sources import Absent, numbered_frame
from linreg_core.figures.picture import Picture
from linreg_core.training.factor import factor_of
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.jobs import Job, Watch
from linreg_core.ui.state.workspace import workspace

T = TypeVar("T")

_LIGHT = Effort()
_FACTOR_SECONDS_A_CELL = 2e-8
_EVALUATION_BYTES_A_ROW, _EVALUATION_SECONDS_A_CELL = 100, 5e-8


def remember(name: str, key: Hashable, compute: Callable[[], T], effort: Effort = _LIGHT) -> T:
    """The result of `compute`, kept for this visitor until `key` changes."""
    return workspace().memo.get(name, key, compute, effort, is_shared=False)


def shared(name: str, key: Hashable, compute: Callable[[], T], effort: Effort = _LIGHT) -> T:
    """As `remember`, but one result serves all visitors with this key. So `key` must decide it alone."""
    return workspace().memo.get(name, key, compute, effort, is_shared=True)


def current_frame() -> pd.DataFrame:
    source = workspace().experiment.selection.source
    if isinstance(source, Absent):
        raise InputError(source.explanation)
    size = source.size if isinstance(source, Recipe) else 0
    return shared(
        "frame", source, lambda: numbered_frame(source), Effort("Generating the points", size, kept=size)
    )


def current_data() -> Dataset:
    experiment, frame = workspace().experiment, current_frame()
    selection, intercept = experiment.selection, experiment.settings.intercept
    size = 8 * len(frame) * (2 + len(selection.features))
    data = shared(
        "data", selection, lambda: selection.dataset(frame), Effort("Preparing the data", size, kept=size)
    )
    seconds = len(data.train) * len(data.basis.terms) * _FACTOR_SECONDS_A_CELL
    shared(
        "factor",
        (data, intercept),
        lambda: factor_of(data, intercept),
        Effort("Preparing the data", 0, seconds),
    )
    return data


def current_job() -> Watch:
    data, experiment = current_data(), workspace().experiment
    settings, by_hand = experiment.settings, experiment.view.by_hand
    return _watch("job", (data, settings, by_hand), lambda: Job(data, [settings], by_hand))


def current_racers() -> list[Settings]:
    data, racers = current_data(), workspace().experiment.racers
    return shared("racers", (data, *racers), lambda: distinct(data, racers))


def current_race() -> Watch:
    data, racers = current_data(), current_racers()
    return _watch("race", (data, *racers), lambda: Job(data, from_one_start(data, racers)))


def _watch(name: str, key: Hashable, start: Callable[[], Job]) -> Watch:
    job = shared(name, key, start)
    return remember(f"{name} watch", job, lambda: Watch(job))


def current_picture() -> Picture:
    experiment, data = workspace().experiment, current_data()
    key = (data, experiment.settings.intercept, experiment.view.transformed)
    return shared(
        "picture", key, lambda: Picture(*key), Effort("Choosing the points to draw", 32 * len(data.complete))
    )


def evaluation_effort(run: Run) -> Effort:
    seconds = len(run.data.train) * run.problem.size * _EVALUATION_SECONDS_A_CELL
    return Effort("Evaluating", _EVALUATION_BYTES_A_ROW * len(run.data.all_rows), seconds)


def run_in_use(watch: Watch) -> Run:
    """The job's run or, if the visitor has chosen that, the run as it stood at its best held-out epoch."""
    is_over, run = watch.is_over, watch.runs[0]
    view = workspace().experiment.view
    return shared("stopped early", run, lambda: view.in_use(run)) if is_over and view.early_stop else run
