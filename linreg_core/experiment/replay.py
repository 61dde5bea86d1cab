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


def cells_of(experiment: Experiment) -> int:
    """0 for the kinds of data that are always small."""
    source = experiment.selection.source
    if isinstance(source, Upload):
        return len(source.table.frame) * len(experiment.columns(source.table.frame.columns))
    return source.size // 8 if isinstance(source, Recipe) else 0


def require_small(experiment: Experiment) -> None:
    """A class's hand-ins hold hundreds of experiments, so each must be small."""
    if cells_of(experiment) > MAX_REPLAYED_CELLS:
        raise InputError(f"Its data passes a lesson's limit of {MAX_REPLAYED_CELLS:,} values.")


def seconds_to_replay(experiment: Experiment) -> float:
    """Roughly, and without preparing its data."""
    settings = experiment.settings
    passes = 1 if settings.is_quadratic and settings.batch_size is None else settings.epochs
    return min(2e-8 * passes * max(cells_of(experiment), 1_000), MAX_REPLAYED_SECONDS)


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
