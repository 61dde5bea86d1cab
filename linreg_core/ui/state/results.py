"""What follows from the visitor's experiment: its table, its data set and its runs."""

import weakref
from collections.abc import Callable, Hashable
from typing import TypeVar

import pandas as pd

from linreg_core.analysis.comparison import from_one_start
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Selection
from linreg_core.experiment.sources import Sample, Source, numbered_frame
from linreg_core.training.factor import factor_of
from linreg_core.ui.server.capacity import BUDGET, HEAVY_BYTES
from linreg_core.ui.server.jobs import Job
from linreg_core.ui.state.workspace import workspace

T = TypeVar("T")

# A class that opens one link holds one copy of its data. Only recipes and samples are shared.
_public_frames: weakref.WeakValueDictionary[Source, pd.DataFrame] = weakref.WeakValueDictionary()
_public_data: weakref.WeakValueDictionary[Selection, Dataset] = weakref.WeakValueDictionary()


def remember(name: str, key: Hashable, compute: Callable[[], T], heavy: str | None = None) -> T:
    """The result of `compute`, kept until `key` changes. `heavy` describes work that must wait its turn."""
    return workspace().memo.get(name, key, compute, heavy)


def current_frame() -> pd.DataFrame:
    source = workspace().experiment.selection.source
    size = 8 * source.points * (source.features + 1) if isinstance(source, Recipe) else 0

    def make() -> pd.DataFrame:
        if not isinstance(source, Recipe | Sample):
            return numbered_frame(source)
        if (frame := _public_frames.get(source)) is None:
            BUDGET.require(size)
            frame = _public_frames[source] = BUDGET.hold(numbered_frame(source), size)
        return frame

    return remember("frame", source, make, "Generating the points" if size > HEAVY_BYTES else None)


def current_data() -> Dataset:
    experiment, frame = workspace().experiment, current_frame()
    selection, intercept = experiment.selection, experiment.settings.intercept
    size = 8 * len(frame) * (2 + len(selection.features))

    def make() -> Dataset:
        is_public = isinstance(selection.source, Recipe | Sample)
        data = _public_data.get(selection) if is_public else None
        if data is None:
            data = BUDGET.hold(selection.dataset(frame), size)
            if is_public:
                _public_data[selection] = data
        factor_of(data, intercept)  # the slow part, so it belongs in this turn
        return data

    return remember(
        "data", (selection, intercept), make, "Preparing the data" if size > HEAVY_BYTES else None
    )


def current_job() -> Job:
    data, experiment = current_data(), workspace().experiment
    settings, by_hand = experiment.settings, experiment.view.by_hand
    return remember("job", (data, settings, by_hand), lambda: Job(data, [settings], by_hand))


def current_race() -> Job:
    data, racers = current_data(), workspace().experiment.racers
    return remember("race", (data, *racers), lambda: Job(data, from_one_start(data, racers)))
