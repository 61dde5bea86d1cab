"""Is the fit any good, and what does it say?"""

from functools import cached_property

import numpy as np
import pandas as pd

from linreg_core.analysis.calibration import Solution, find_x
from linreg_core.analysis.findings import Diagnosis, Finding, diagnose
from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.analysis.prediction import predict_table
from linreg_core.analysis.readings import readings
from linreg_core.analysis.units import coefficient_units
from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.words import plus_minus
from linreg_core.model.arithmetic import columns_in, evaluated
from linreg_core.training.exact import ExactFit
from linreg_core.training.run import Run


class Evaluation:
    """`metrics`, `coefficients` and `residuals` describe the trained model.

    `inference` and `influence` describe the exact least-squares fit of the same rows.

    Args:
        run: The result of `train`.
    """

    def __init__(self, run: Run) -> None:
        if run.outcome.status == "diverged":
            raise InputError("This run diverged, so there is no model to evaluate. Lower the learning rate.")
        self.run = run
        self.inference = Inference(ExactFit(run.problem.factor), run.data)

    @property
    def is_least_squares(self) -> bool:
        """Whether the trained model is the exact fit, so that `inference` applies to it."""
        return self.run.outcome.status == "converged" and self.run.settings.aims_at_least_squares

    @cached_property
    def residuals(self) -> Array:
        rows = self.run.data.train
        return rows.y - self.run.model.predict_values(rows.values)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Indexed by (rows, predictor). The baseline always guesses the training mean. Means are weighted."""
        train, test = self.run.data.train, self.run.data.test
        parts = {"training": (train, self.residuals)}
        if test is not None:
            parts["held out"] = (test, test.y - self.run.model.predict_values(test.values))
        scores = {}
        for name, (rows, residuals) in parts.items():
            variance = rows.mean((rows.y - rows.mean(rows.y)) ** 2) if np.ptp(rows.y) else np.nan
            for predictor, errors in (("model", residuals), ("mean", rows.y - train.mean(train.y))):
                mse = rows.mean(errors**2)
                scores[name, predictor] = (mse, np.sqrt(mse), rows.mean(np.abs(errors)), 1 - mse / variance)
        index = pd.MultiIndex.from_tuples(scores, names=["rows", "predictor"])
        return pd.DataFrame(scores.values(), index, ["mse", "rmse", "mae", "r_squared"])

    @property
    def summary(self) -> str:
        """The mean absolute error in a sentence, on held-out rows if there are any."""
        part, target = self.metrics.index[-1][0], self.run.model.basis.target
        misses = (self.metrics.mae[part, who] for who in ("model", "mean"))
        model, mean = (target.write_amount(miss, 3 if miss < 1_000 else 4) for miss in misses)
        average = "average" if self.run.data.train.weights is None else "weighted average"
        return (
            f"On {part.replace(' ', '-')} rows the model misses {target.name} by {model} on {average} (MAE). "
            f"Always guessing the mean misses by {mean}."
        )

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """`exact` is least squares. With another loss or a penalty, `minimum` is the best fit under those."""
        trained, exact, best = self.run.model, self.inference.model, self.run.problem.best_model
        columns = {
            "trained": [trained.intercept, *trained.coefficients],
            "exact": [exact.intercept, *exact.coefficients],
            **(
                {}
                if self.run.settings.aims_at_least_squares
                else {"minimum": [best.intercept, *best.coefficients]}
            ),
            "reading": readings(trained, self.run.problem.factor.kept),
        }
        return pd.DataFrame(columns, ["intercept", *trained.coefficients.index]).iloc[
            int(not trained.basis.intercept) :
        ]

    @cached_property
    def units(self) -> pd.Series:
        """Each coefficient's unit, or "" where the headings do not give it."""
        data, basis = self.run.data, self.run.model.basis
        units = coefficient_units(basis, data.target_tree, data.columns.values())
        return pd.Series(units[not basis.intercept :], self.coefficients.index)

    def results(self, level: float | None = None) -> pd.Series:
        """Each exact coefficient as a lab reports it, such as "120.7 ± 1.0 mV/g".

        Args:
            level: The confidence level that the ± spans. Without it, the ± is one standard error.
        """
        table = self.inference.table()
        return self.written(table.std_error * (1 if level is None else self.inference.critical(level)))

    def written(self, margins: pd.Series) -> pd.Series:
        """The exact coefficients with these margins, and their units."""
        parts = zip(self.coefficients.exact, margins, self.units, strict=True)
        return pd.Series([f"{plus_minus(*pair)} {unit}".strip() for *pair, unit in parts], margins.index)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.inference, self.run.data.train)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.run, self.inference, self.influence)

    @property
    def findings(self) -> list[Finding]:
        return self.diagnosis.findings

    def keep_only_summaries(self) -> None:
        """Work out the metrics and findings now, and free the arrays that have a value for each row."""
        _ = self.metrics, self.diagnosis
        for name in ("residuals", "influence"):
            vars(self).pop(name, None)

    def predict(self, frame: pd.DataFrame, level: float = 0.95, weight: float | None = None) -> pd.DataFrame:
        """Predictions of the trained model, with intervals if it is the least-squares fit.

        Args:
            frame: A table with the feature columns. Every row stays, with a note if it needs one.
            level: The confidence level of the intervals, between 0 and 1.
            weight: The weight of a new row, or 1/σ². Otherwise it comes from `frame` if that has the column,
                or is `usual_weight`.
        """
        inference = self.inference if self.is_least_squares else None
        weights = self._weights_of(frame) if weight is None else self._checked(weight)
        return predict_table(self.run.model, frame, inference, level, weights)

    def find_x(
        self, y: float, repeats: int = 1, level: float = 0.95, weight: float | None = None
    ) -> list[Solution]:
        """Where the exact fit of one column reaches y: in the training range, or else nearest to it.

        Args:
            y: The measured value of the target as written.
            repeats: The number of readings that y is the mean of.
            level: The confidence level of the interval, between 0 and 1.
            weight: The weight of one reading, or 1/σ². Otherwise it is `usual_weight`.
        """
        weight = self.usual_weight if weight is None else self._checked(weight)
        return find_x(self.inference, y, repeats, level, weight)

    @cached_property
    def usual_weight(self) -> float:
        """The median over the training rows."""
        weights = self.run.data.train.weights
        return 1.0 if weights is None else float(np.median(weights))

    @staticmethod
    def _checked(weight: float) -> float:
        if not 0 < weight < np.inf:
            raise InputError("A weight or standard deviation must be above 0.")
        return weight

    def _weights_of(self, frame: pd.DataFrame) -> Array | float:
        data = self.run.data
        names = [] if data.weighting_tree is None else columns_in(data.weighting_tree)
        if data.weighting_tree is None or not set(names) <= set(map(str, getattr(frame, "columns", ()))):
            return self.usual_weight
        given = evaluated(data.weighting_tree, {name: data.columns[name].read(frame) for name in names})
        with np.errstate(all="ignore"):
            return np.where(given > 0, given**-2.0 if data.sigma else given, self.usual_weight)


def evaluate(run: Run) -> Evaluation:
    """The errors, coefficients, statistics and findings of a run. Each is worked out when first read.

    Args:
        run: The result of `train`.

    Raises:
        InputError: The run diverged.
    """
    return Evaluation(run)
