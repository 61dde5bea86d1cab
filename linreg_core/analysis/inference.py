"""Standard errors and tests of the least-squares fit, all from the trainer's triangular factor."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import solve_triangular

from linreg_core.common.errors import InputError
from linreg_core.data.design import Design, blocks
from linreg_core.data.features import Array
from linreg_core.model.model import exact_model


class Inference:
    """The classical statistics of the exact fit. One that needs spare rows is NaN when there are none."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.model = exact_model(design)
        self._upper = design.kept_factor[:-1, :-1]
        self._inverse = solve_triangular(self._upper, np.eye(len(self._upper))) / np.sqrt(design.rows)

        rows, fitted = design.rows, len(design.kept)
        column = design.kept_factor[:, -1] * design.basis.target.scale
        error, variance = column[-1] ** 2, design.variance()
        mean = design.basis.target.centre + design.factor[0, -1] * design.basis.target.scale
        self.degrees_of_freedom = rows - fitted
        spare = np.float64(self.degrees_of_freedom or np.nan)
        # An indicator for every level adds up to a constant, just as an intercept does.
        constant = design.basis.intercept or not all(f.has_baseline for f in design.basis.features)
        total = variance if constant else variance + mean**2
        with np.errstate(all="ignore"):
            self.residual_sd = float(np.sqrt(error * rows / spare))
            self.r_squared = float(1 - error / variance)
            self.r_squared_uncentred = float(1 - error / (variance + mean**2))
            self.adjusted_r_squared = float(1 - error / total * (rows - constant) / spare)
            self.f_statistic = float((total - error) / ((fitted - constant) or np.nan) / (error / spare))
            self.f_p_value = float(special.fdtrc(fitted - constant, spare, self.f_statistic))
            deviance = rows * (np.log(2 * np.pi * error) + 1) if self.degrees_of_freedom else np.nan
        self.aic = float(deviance + 2 * fitted)
        self.bic = float(deviance + np.log(rows) * fitted)
        self.is_centred = constant  # whether adjusted R² and F compare with the mean, or with zero

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """A row for the intercept, if there is one, and for each term. Dropped terms have no statistics."""
        basis, kept = self.design.basis, self.design.kept
        estimate = np.array([self.model.intercept, *self.model.coefficients])
        sensitivity = np.full(len(estimate), np.nan)
        with np.errstate(all="ignore"):
            sensitivity[kept] = np.linalg.norm(basis.to_powers()[:, kept] @ self._inverse, axis=1)[kept]
            error = self.residual_sd * sensitivity
            t = estimate / error
            spread = np.linalg.norm(
                (self.design.factor[:, :-1] @ basis.from_powers())[int(self.is_centred) :], axis=0
            )
            inflation = (sensitivity * spread) ** 2 * self.design.rows
        inflation[0] = np.nan
        reach = self._critical(level) * error
        columns = {
            "estimate": estimate,
            "std_error": error,
            "t": t,
            "p_value": 2 * special.stdtr(self.degrees_of_freedom or np.nan, -np.abs(t)),
            "ci_low": estimate - reach,
            "ci_high": estimate + reach,
            "vif": inflation,
        }
        return pd.DataFrame(columns, index=["intercept", *self.model.coefficients.index]).iloc[
            int(not basis.intercept) :
        ]

    def inflation_between_features(self) -> Array:
        """Each term's variance inflation against the other features alone; NaN if the term is dropped.

        The table's figure also counts a feature's own powers or levels, which are alike by construction.
        """
        basis, kept = self.design.basis, np.array(self.design.kept)
        spread = np.linalg.norm(self.design.factor[int(self.is_centred) :, :-1], axis=0)
        owners = np.array([-1, *(term.feature for term in basis.terms)])[kept]
        inflation = np.full(len(spread), np.nan)
        for feature in np.unique(owners[owners >= 0]):
            own = owners == feature
            # The pseudo-inverse of these rows holds what the other columns leave unexplained of their terms.
            unexplained = np.linalg.norm(np.linalg.pinv(self._inverse[own]), axis=0)
            inflation[kept[own]] = (spread[kept[own]] / unexplained) ** 2 * self.design.rows
        return inflation[1:]

    def orthonormal(self, values: list[Array]) -> Array:
        """These rows in coordinates where the training rows' columns are orthonormal."""
        with np.errstate(all="ignore"):
            return self.design.basis.matrix(values) @ self._whitening

    @cached_property
    def _whitening(self) -> Array:
        whitening = np.zeros((len(self.design.exact), len(self._inverse)))
        whitening[self.design.kept] = self._inverse
        return whitening

    def leverage(self, values: list[Array]) -> Array:
        """x·(XᵀX)⁻¹·x for each row."""
        leverage = np.empty(len(values[0]))
        for block in blocks(len(leverage), self.design.basis):
            rows = self.orthonormal([column[block] for column in values])
            leverage[block] = np.einsum("ij,ij->i", rows, rows)
        return leverage

    def margins(self, values: list[Array], level: float = 0.95) -> tuple[Array, Array]:
        """Half-widths of the confidence interval of the mean, and of the prediction interval."""
        leverage, width = self.leverage(values), self._critical(level) * self.residual_sd
        return width * np.sqrt(leverage), width * np.sqrt(1 + leverage)

    def _critical(self, level: float) -> float:
        if not 0 < level < 1:
            raise InputError(f"The confidence level must lie between 0 and 1, such as 0.95, not {level!r}.")
        return float(special.stdtrit(self.degrees_of_freedom or np.nan, (1 + level) / 2))
