"""Is the fit any good, and what does it say?"""

from functools import cached_property

import numpy as np
import pandas as pd

from linreg_core.analysis.findings import Diagnosis, Finding, diagnose
from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.analysis.prediction import predict_table
from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.model.model import Model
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
        self.inference = Inference(ExactFit(run.problem.factor))

    @property
    def is_least_squares(self) -> bool:
        """Whether the trained model is the exact fit, so that `inference` applies to it."""
        return self.run.outcome.status == "converged" and not self.run.settings.penalised

    @cached_property
    def residuals(self) -> Array:
        rows = self.run.data.train
        return rows.y - self.run.model.predict_values(rows.values)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Indexed by (rows, predictor). The baseline always guesses the mean of the training rows."""
        train, test = self.run.data.train, self.run.data.test
        parts = {"training": (train.y, self.residuals)}
        if test is not None:
            parts["held out"] = (test.y, test.y - self.run.model.predict_values(test.values))
        scores = {}
        for name, (y, residuals) in parts.items():
            variance = y.var() or np.nan
            for predictor, errors in (("model", residuals), ("mean", y - train.y.mean())):
                mse = np.mean(errors**2)
                scores[name, predictor] = (mse, np.sqrt(mse), np.abs(errors).mean(), 1 - mse / variance)
        index = pd.MultiIndex.from_tuples(scores, names=["rows", "predictor"])
        return pd.DataFrame(scores.values(), index, ["mse", "rmse", "mae", "r_squared"])

    @property
    def summary(self) -> str:
        """The mean absolute error in a sentence, on held-out rows if there are any."""
        part, target = self.metrics.index[-1][0], self.run.model.basis.target
        misses = (self.metrics.mae[part, who] for who in ("model", "mean"))
        model, mean = (target.write_amount(miss, 3 if miss < 1_000 else 4) for miss in misses)
        return (
            f"On {part.replace(' ', '-')} rows the model misses {target.name} by {model} on average (MAE). "
            f"Always guessing the mean misses by {mean}."
        )

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        trained, exact = self.run.model, self.inference.model
        columns = {
            "trained": [trained.intercept, *trained.coefficients],
            "exact": [exact.intercept, *exact.coefficients],
            "reading": _readings(trained, self.run.problem.factor.kept),
        }
        return pd.DataFrame(columns, ["intercept", *trained.coefficients.index]).iloc[
            int(not trained.basis.intercept) :
        ]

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

    def predict(self, frame: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
        """Predictions of the trained model, with intervals if it is the least-squares fit.

        Args:
            frame: A table with the feature columns. Every row stays, with a note if it needs one.
            level: The confidence level of the intervals, between 0 and 1.
        """
        return predict_table(self.run.model, frame, self.inference if self.is_least_squares else None, level)


def evaluate(run: Run) -> Evaluation:
    """The errors, coefficients, statistics and findings of a run. Each is worked out when first read.

    Args:
        run: The result of `train`.

    Raises:
        InputError: The run diverged.
    """
    return Evaluation(run)


def _readings(model: Model, kept: list[int]) -> list[str]:
    """A sentence for the intercept and for each coefficient."""
    basis, target = model.basis, model.basis.target
    origin = " and ".join(
        words
        for kind, words in (
            ("number", "every number is 0" if len(basis.features) > 1 else f"{basis.features[0].name} is 0"),
            ("date", "the date is 1970-01-01"),
            ("time", "the time is 0:00:00"),
            ("category", "each category is its baseline"),
        )
        if any(feature.kind == kind for feature in basis.features)
    )
    outside = any(not feature.low <= 0 <= feature.high for feature in basis.features)
    start = f"Predicted {target.name} is {target.write(model.intercept)}"
    readings = [f"{start} where {origin}{', outside the data' * outside}."]
    others = ", other things equal" * (len(basis.features) > 1)
    for column, (term, value) in enumerate(zip(basis.terms, model.coefficients, strict=True), start=1):
        feature = basis.features[term.feature]
        amount = target.write_amount(abs(value))
        change = f"{amount} {'less' if value < 0 else 'more'} {target.name}"
        if target.kind == "date":
            change = f"{target.name} being {amount} {'earlier' if value < 0 else 'later'}"
        elif target.kind == "time":
            change = f"{target.name} being {amount} {'less' if value < 0 else 'more'}"
        unit = feature.unit or "unit"
        if column not in kept:
            reading = "Dropped: it adds nothing to the earlier terms."
        elif feature.kind == "category" and feature.has_baseline:
            reading = f"{term.name} goes with {change} than {feature.levels[0]}{others}."
        elif feature.kind == "category":
            reading = f"{term.name} has its own intercept, {target.write(value)}."
        elif feature.degree == 1:
            reading = f"One {unit} more of {feature.name} goes with {change}{others}."
        else:
            reading = (
                f"Adds {target.write_amount(value)} × {term.name} to {target.name}. The powers of "
                f"{feature.name} act together, so read them as one curve."
            )
        readings.append(reading)
    return readings
