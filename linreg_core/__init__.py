"""Linear regression trained in TensorFlow. docs/library.md describes these names."""

from linreg_core.analysis.comparison import good_rate, race, sweep
from linreg_core.analysis.evaluation import Evaluation, evaluate
from linreg_core.analysis.resampling import resample
from linreg_core.analysis.tuning import penalty_path
from linreg_core.analysis.validation import cross_validate
from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import generate
from linreg_core.data.reading import Table, read_table
from linreg_core.data.samples import load_sample
from linreg_core.formats import export
from linreg_core.formats.json_model import load_model
from linreg_core.model.model import Model
from linreg_core.training.exact import least_squares
from linreg_core.training.run import Run, Training, exact, train
from linreg_core.training.settings import Settings

__all__ = [
    "Dataset",
    "Evaluation",
    "InputError",
    "Model",
    "Run",
    "Settings",
    "Table",
    "Training",
    "cross_validate",
    "evaluate",
    "exact",
    "export",
    "generate",
    "good_rate",
    "least_squares",
    "load_model",
    "load_sample",
    "penalty_path",
    "race",
    "read_table",
    "resample",
    "sweep",
    "train",
]
