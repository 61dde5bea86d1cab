"""Standard errors and tests of the least-squares fit."""

import numpy as np
import pandas as pd
import scipy

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.training.exact import ExactFit


class Inference:
    """The classical statistics of the exact fit. One that needs spare rows is NaN when there are none."""

    def __init__(self, exact: ExactFit) -> None:
        self.exact, self.model = exact, exact.model
        row_count, fitted, constant = exact.row_count, len(exact.kept), exact.basis.has_constant
        error, variance, mean = exact.mean_squared_error, exact.target_variance, exact.target_mean
        self.degrees_of_freedom = row_count - fitted
        spare = np.float64(self.degrees_of_freedom or np.nan)
        total = variance if constant else variance + mean**2
        with np.errstate(all="ignore"):
            self.residual_sd = float(np.sqrt(error * row_count / spare))
            self.r_squared = float(1 - error / variance)
            self.r_squared_uncentred = float(1 - error / (variance + mean**2))
            self.adjusted_r_squared = float(1 - error / total * (row_count - constant) / spare)
            self.f_statistic = float((total - error) / ((fitted - constant) or np.nan) / (error / spare))
            self.f_p_value = float(scipy.special.fdtrc(fitted - constant, spare, self.f_statistic))
            deviance = row_count * (np.log(2 * np.pi * error) + 1) if self.degrees_of_freedom else np.nan
        self.aic = float(deviance + 2 * fitted)
        self.bic = float(deviance + np.log(row_count) * fitted)
        self.is_centred = constant  # whether adjusted R² and F compare with the mean, or with zero

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """A row for the intercept, if there is one, and for each term. Dropped terms have no statistics.

        Args:
            level: The confidence level of the intervals, between 0 and 1.
        """
        estimate = np.array([self.model.intercept, *self.model.coefficients])
        with np.errstate(all="ignore"):
            error = self.residual_sd * self.exact.unit_errors
            t = estimate / error
        reach = self._critical(level) * error
        columns = {
            "estimate": estimate,
            "std_error": error,
            "t": t,
            "p_value": 2 * scipy.special.stdtr(self.degrees_of_freedom or np.nan, -np.abs(t)),
            "ci_low": estimate - reach,
            "ci_high": estimate + reach,
            "vif": self.exact.inflation(),
        }
        return pd.DataFrame(columns, index=["intercept", *self.model.coefficients.index]).iloc[
            int(not self.model.basis.intercept) :
        ]

    def margins(self, values: list[Array], level: float = 0.95) -> tuple[Array, Array]:
        """Half-widths of the confidence interval of the mean, and of the prediction interval."""
        leverage, width = self.exact.leverage(values), self._critical(level) * self.residual_sd
        return width * np.sqrt(leverage), width * np.sqrt(1 + leverage)

    def _critical(self, level: float) -> float:
        if not 0 < level < 1:
            raise InputError(f"The confidence level must lie between 0 and 1, such as 0.95, not {level!r}.")
        return float(scipy.special.stdtrit(self.degrees_of_freedom or np.nan, (1 + level) / 2))
