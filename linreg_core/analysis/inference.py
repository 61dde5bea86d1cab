"""Standard errors and tests of the least-squares fit."""

import math

import numpy as np
import pandas as pd
import scipy

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import Rows
from linreg_core.training.exact import ExactFit


class Inference:
    """The classical statistics of the exact fit. One that needs spare rows is NaN when there are none.

    With weights they are those of weighted least squares, where the scatter sets the size of the errors.
    """

    def __init__(self, exact: ExactFit, data: Dataset) -> None:
        self.exact, self.model = exact, exact.model
        weights, self._mean_weight = data.train.weights, data.train.mean_weight
        row_count, fitted, constant = exact.row_count, len(exact.kept), exact.basis.has_constant
        error, variance, mean = exact.mean_squared_error, exact.target_variance, exact.target_mean
        self.degrees_of_freedom = row_count - fitted
        spare = np.float64(self.degrees_of_freedom or np.nan)
        total = variance if constant else variance + mean**2
        with np.errstate(all="ignore"):
            self._noise = float(np.sqrt(error * row_count / spare))  # of a row of the mean weight
            self.residual_sd = self._noise * math.sqrt(self._mean_weight)  # of a row of weight 1
            self.r_squared = float(1 - error / variance)
            self.r_squared_uncentred = float(1 - error / (variance + mean**2))
            self.adjusted_r_squared = float(1 - error / total * (row_count - constant) / spare)
            self.f_statistic = float((total - error) / ((fitted - constant) or np.nan) / (error / spare))
            self.f_p_value = float(scipy.special.fdtrc(fitted - constant, spare, self.f_statistic))
            deviance = row_count * (np.log(2 * np.pi * error) + 1) if self.degrees_of_freedom else np.nan
        if weights is not None:
            deviance -= np.log(weights / self._mean_weight).sum()
        self.aic = float(deviance + 2 * fitted)
        self.bic = float(deviance + np.log(row_count) * fitted)
        self.is_centred = constant  # whether adjusted R² and F compare with the mean, or with zero
        # These two need known standard deviations, and are None without.
        self.chi_squared: float | None = None
        self.chi_squared_p_value: float | None = None
        if data.sigma is not None:
            self.chi_squared = float(error * row_count * self._mean_weight)
            self.chi_squared_p_value = float(scipy.special.chdtrc(spare, self.chi_squared))

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """A row for the intercept, if there is one, and for each term. Dropped terms have no statistics.

        Args:
            level: The confidence level of the intervals, between 0 and 1.
        """
        estimate = np.array([self.model.intercept, *self.model.coefficients])
        with np.errstate(all="ignore"):
            error = self._noise * self.exact.unit_errors
            t = estimate / error
        reach = self.critical(level) * error
        columns = {
            "estimate": estimate,
            "std_error": error,
            "t": t,
            "p_value": 2 * scipy.special.stdtr(self.degrees_of_freedom or np.nan, -np.abs(t)),
            "ci_low": estimate - reach,
            "ci_high": estimate + reach,
            "vif": self.exact.inflation(),
        }
        if self.chi_squared is not None:
            columns["std_error_from_sigma"] = self.exact.unit_errors / math.sqrt(self._mean_weight)
        return pd.DataFrame(columns, index=["intercept", *self.model.coefficients.index]).iloc[
            int(not self.model.basis.intercept) :
        ]

    def errors(self, values: list[Array], weights: Array | float = 1.0) -> tuple[Array, Array]:
        """The standard errors of the mean at these values, and of a new row there with these weights."""
        leverage = self.exact.leverage(values)
        return self._noise * np.sqrt(leverage), self._noise * np.sqrt(self._mean_weight / weights + leverage)

    def margins(self, values: list[Array], level: float = 0.95, weights: Array | float = 1.0) -> list[Array]:
        """Half-widths of the confidence interval of the mean, and of the prediction interval."""
        return [self.critical(level) * error for error in self.errors(values, weights)]

    def leverage(self, rows: Rows, fit: ExactFit | None = None) -> Array:
        """Of training rows, in the exact fit or in another `fit` of the same rows."""
        leverage = (fit or self.exact).leverage(rows.values)
        return leverage if rows.weights is None else leverage * (rows.weights / self._mean_weight)

    def critical(self, level: float) -> float:
        """How many standard errors an interval reaches to each side."""
        if not 0 < level < 1:
            raise InputError(f"The confidence level must lie between 0 and 1, such as 0.95, not {level!r}.")
        return float(scipy.special.stdtrit(self.degrees_of_freedom or np.nan, (1 + level) / 2))
