"""Loss and coefficients at every epoch."""

import numpy as np
import pandas as pd

from linreg_core.formats.shared.files import to_csv
from linreg_core.training.run import Run

SNIPPET = """\
import pandas as pd

print(pd.read_csv("history.csv", index_col="epoch").tail())
"""


def history_of(run: Run) -> pd.DataFrame:
    """By epoch: the losses, any changing rate, and the intercept and coefficients in the data's units."""
    basis = run.problem.basis
    columns = {
        "loss": run.loss,
        "test_loss": run.test_loss,
        "objective": run.objective if run.settings.penalised else None,
        "learning_rate": run.rates if run.settings.decays else None,
    }
    losses = {name: values for name, values in columns.items() if values is not None}
    with np.errstate(all="ignore"):
        coefficients = run.problem.coordinates.parameters(run.weights) @ basis.to_powers().T
    names = [*losses, "intercept", *(f"coefficient of {term.name}" for term in basis.terms)]
    return pd.DataFrame(np.column_stack([*losses.values(), coefficients]), columns=names).rename_axis("epoch")


def write(run: Run) -> bytes:
    return to_csv(history_of(run).reset_index())
