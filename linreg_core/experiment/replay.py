"""Training a stored experiment again, away from the page that shows it."""

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_REPLAYED_CELLS, MAX_REPLAYED_SECONDS
from linreg_core.common.progress import Steps
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.sources import Upload, numbered_frame
from linreg_core.training.compiled.cost import seconds_needed
from linreg_core.training.run import Run, Training, untrained


def require_small(experiment: Experiment) -> None:
    """A class's hand-ins hold hundreds of experiments, so each must be small."""
    source, cells = experiment.selection.source, 0
    if isinstance(source, Recipe):
        cells = source.size // 8
    elif isinstance(source, Upload):
        cells = len(source.table.frame) * len(experiment.columns(source.table.frame.columns))
    if cells > MAX_REPLAYED_CELLS:
        raise InputError(f"Its data passes a lesson's limit of {MAX_REPLAYED_CELLS:,} values.")


def data_of(experiment: Experiment) -> Dataset:
    require_small(experiment)
    return experiment.selection.dataset(numbered_frame(experiment.selection.source))


def replay(experiment: Experiment) -> Steps[Run]:
    """The run that Train shows for it."""
    data = data_of(experiment)
    yield 0.0
    if experiment.view.by_hand:
        return untrained(data, experiment.settings)
    training = Training(data, experiment.settings)
    if seconds_needed(training.problem) > MAX_REPLAYED_SECONDS:
        raise InputError(f"Its training passes a lesson's limit of about {MAX_REPLAYED_SECONDS} seconds.")
    while training.advance():
        yield training.progress
    return experiment.view.in_use(training.run())
