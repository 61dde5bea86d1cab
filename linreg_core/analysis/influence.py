"""What each training row does to the least-squares fit."""

import numpy as np

from linreg_core.analysis.inference import Inference
from linreg_core.data.design import Rows


class Influence:
    """Arrays with one value for each training row. A row of leverage 1 has no Cook's distance (NaN)."""

    def __init__(self, inference: Inference, rows: Rows) -> None:
        self.fitted = inference.model.predict_values(rows.values)
        self.residuals = rows.y - self.fitted
        self.leverage = np.minimum(inference.leverage(rows), 1)
        slack = np.where(self.leverage < 1 - 1e-10, 1 - self.leverage, np.nan)
        spare = inference.degrees_of_freedom
        with np.errstate(all="ignore"):
            self.standardized = rows.weighted(self.residuals) / (inference.residual_sd * np.sqrt(slack))
            squared = self.standardized**2
            self.cooks_distance = squared * self.leverage / slack / len(inference.exact.kept)
            # Measured against the fit that leaves the row out.
            self.studentized = self.standardized * np.sqrt((spare - 1) / np.maximum(spare - squared, 0))
