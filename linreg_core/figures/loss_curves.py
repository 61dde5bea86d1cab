"""What the loss chart measures, its axis, and the mark for early stopping."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.figures.marks import Chart, padded, series
from linreg_core.training.losses import LOSSES
from linreg_core.training.run import Run


def have_one_loss(runs: Sequence[Run]) -> bool:
    return len({run.settings.loss for run in runs}) == 1


class Measure:
    """Losses differ in their units, so a race between them shows how much of its way each has left."""

    def __init__(self, runs: Sequence[Run], as_rmse: bool) -> None:
        self.first, self.is_share = runs[0], not have_one_loss(runs)
        settings = self.first.settings
        self.is_rmse = as_rmse and not self.is_share and settings.loss == "squared"
        self.title = "root mean squared error" if self.is_rmse else LOSSES[settings.loss].measure
        self.title += ", weighted" * (self.first.data.train.weights is not None)
        self.title = "share of excess loss left" if self.is_share else self.title

    def of(self, run: Run, weights: Array, held_out: bool = False) -> Array:
        objective = run.problem.objective
        if self.is_share:
            return objective.gap(weights) / (objective.gap(run.weights[0]) or 1)
        return self._shown(objective.loss(weights, held_out))

    def _shown(self, loss: Any) -> Any:
        return np.sqrt(loss) if self.is_rmse else loss

    @property
    def _best(self) -> float:
        objective = self.first.problem.objective
        return 0.0 if self.is_share else float(self._shown(objective.loss(objective.optimum)))

    def axis(self, curves: list[Array], epochs: Array, steady: list[bool]) -> Chart:
        """`curves` are those that it must reach, and `steady` says of each run whether it did not diverge."""
        problem, best = self.first.problem, self._best
        typical = (
            1.0
            if self.is_share
            else float(self._shown(1e-9 * problem.objective.scale * problem.objective.unit))
        )
        start = max(float(curves[0][0]), typical)
        top = min(max(start, *(float(curve.max()) for curve in curves)), 1e290)
        bottom = max(
            min(best, *(float(curve.min()) for curve in curves)), (1e-9 if self.is_share else 1e-14) * start
        )
        return {
            "title": self.title,
            "name": "RMSE" if self.is_rmse else "loss",
            "best": best,
            "squeeze": _squeeze(curves[0], epochs, best, self.first.settings.epochs),
            "linear": [0, 1.06 * top],
            "log": padded(np.log10(bottom), np.log10(top * (1 if all(steady) or not any(steady) else 100))),
            "needsLog": top > 100 * start or not all(steady),
        }

    def early_stop(self, whole: Run, shown: Run, epochs: np.ndarray) -> Chart | None:
        """The best held-out epoch. If `shown` stops there, the rest of `whole` is drawn at `epochs`."""
        if (best := whole.best_epoch) is None:
            return None
        later = np.append(best, epochs[epochs > best])
        rest = (
            [series(later, self.of(whole, whole.weights[later], True), "faint", "dot")]
            if shown is not whole
            else []
        )
        loss = float(self.of(whole, whole.weights[best], held_out=True))
        return {"epoch": best, "loss": loss, "isLast": best == whole.epochs, "rest": rest}


def _squeeze(loss: Array, epochs: Array, best: float, last: int) -> float:
    """The k of an axis log(1 + epoch/k) on which the descent has about half the width. 0 for an even axis."""
    is_high = np.abs(loss - best) > 0.01 * abs(loss[0] - best)
    arrived = np.flatnonzero(~is_high)
    descent = max(float(epochs[arrived[0]]), epochs[1]) if len(arrived) and len(epochs) > 1 else last
    return float(f"{max(descent**2 / (last - 2 * descent), epochs[1]):.1g}") if 4 * descent < last else 0.0
