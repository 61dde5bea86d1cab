"""Start a training job, advance it, and read the result."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from linreg_core.common.blas import one_thread
from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.data.features import Array
from linreg_core.model.model import Model
from linreg_core.training.compiled.batches import chunks, steps_an_epoch
from linreg_core.training.compiled.loop import descend
from linreg_core.training.outcome import Outcome, judge, judge_by_hand, trial_epochs
from linreg_core.training.problem import Problem
from linreg_core.training.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Each history has one entry for each epoch, and [0] is before training."""

    data: Dataset
    problem: Problem
    weights: Array  # the optimizer's own
    gradients: Array  # of the epoch's last batch; 0 at epoch 0
    steps: Array
    outcome: Outcome
    notes: list[str]

    def __repr__(self) -> str:
        return f"Run({self.outcome.status}, epochs={self.epochs}, loss={self.loss[-1]:.6g})"

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def epochs(self) -> int:
        return len(self.weights) - 1

    @property
    def is_stable(self) -> bool:
        """It has not diverged, and more epochs would not make it."""
        return self.outcome.status != "diverged" and self.outcome.reason != "growing"

    @cached_property
    def loss(self) -> Array:
        return self.problem.design.loss(self.problem.vectors(self.weights))

    @cached_property
    def test_loss(self) -> Array | None:
        if self.data.test is None:
            return None
        return self.problem.design.loss(self.problem.vectors(self.weights), held_out=True)

    @cached_property
    def objective(self) -> Array:
        """What the optimizer minimises: the scaled loss plus the penalty."""
        return self.problem.objective(self.weights)

    @cached_property
    def r_squared(self) -> Array:
        return 1 - self.loss / self.problem.design.variance()

    @cached_property
    def model(self) -> Model:
        return self.model_at(self.epochs)

    def model_at(self, epoch: int) -> Model:
        if not isinstance(epoch, Integral) or not -self.epochs - 1 <= epoch <= self.epochs:
            raise InputError(f"This run has epochs 0 to {self.epochs}, not {epoch!r}.")
        epoch = int(epoch) % (self.epochs + 1)
        metrics = {"rows": len(self.data.train), "mse": self.loss[epoch], "r_squared": self.r_squared[epoch]}
        if self.test_loss is not None:
            metrics["test_mse"] = self.test_loss[epoch]
        origin = {
            "settings": asdict(self.settings),
            "epoch": epoch,
            "status": self.outcome.status if epoch == self.epochs else "stopped",
            "metrics": {name: np.asarray(value).item() for name, value in metrics.items()},
        }
        return Model(self.problem.design.basis, self.problem.parameters(self.weights[epoch]), origin)


def pose(data: Dataset, settings: Settings) -> tuple[Problem, list[str]]:
    """The problem with the settings as they will be used, and notes on what was dropped or switched."""
    if not isinstance(data, Dataset) or not isinstance(settings, Settings):
        raise InputError("Training needs a Dataset and a Settings, in that order.")
    design = data.design(settings.intercept)
    notes = [*data.notes, *design.notes]
    if settings.scaling_used != settings.scaling:
        settings = replace(settings, scaling=settings.scaling_used)
        notes.append("A penalty needs one weight for each term, so scaling is standardize, not decorrelate.")
    if settings.batch_size is not None and settings.batch_size >= design.rows:
        settings = replace(settings, batch_size=None)
        notes.append(f"One batch holds all {design.rows:,} training rows, so this is full-batch training.")
    if not settings.intercept and not isinstance(settings.start, str) and settings.start[1]:
        notes.append("The model has no intercept, so the start's intercept is not used.")
    return Problem(design, settings), notes


class Training:
    """A run in progress. Call `advance` until it returns False; `run` gives the result so far."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.data = data
        self.problem, self._notes = pose(data, settings)
        settings, self._ceiling = self.problem.settings, self.problem.ceiling
        self._steps_an_epoch = steps_an_epoch(len(data.train), settings.batch_size)
        self._steps = 0
        self._diverged = False
        self._logs = [np.stack([self.problem.start, *np.zeros((2, self.problem.size))])[None]]
        feed = chunks(self.problem, data.train, settings.epochs + trial_epochs(self.problem))
        self._descent = descend(self.problem, feed, [settings.learning_rate])

    @property
    def progress(self) -> float:
        total = self._steps_an_epoch * self.problem.settings.epochs
        return 1.0 if self._diverged else min(1.0, self._steps / total)

    def advance(self) -> bool:
        """Take a few milliseconds' worth of steps. Returns whether there are more to take."""
        if self.progress < 1:
            self._take_chunk()
        return self.progress < 1

    def _take_chunk(self) -> bool:
        taken = next(self._descent, None)
        if taken is None:
            return False
        self._steps, log = taken[0], taken[1][:, :, 0]
        with np.errstate(all="ignore"):
            objective = self.problem.objective(log[:, 0])
            blown = np.flatnonzero(~(objective <= self._ceiling))
            if len(blown):
                self._diverged = True
                # The epoch that crossed the ceiling is kept, unless it is too large to show.
                log = log[: blown[0] + (objective[blown[0]] * max(1, self.problem.unit) ** 2 < 1e300)]
        if len(log):
            self._logs.append(log)
        return not self._diverged

    def run(self) -> Run:
        epochs = self.problem.settings.epochs
        log = np.concatenate(self._logs)
        if len(log) > epochs and self.problem.gap(log[epochs, 0]) > self.problem.tolerance:
            while not self._diverged and self._take_chunk():
                pass
            log = np.concatenate(self._logs)
        outcome = judge(self.problem, log[: epochs + 1, 0], log[epochs + 1 :, 0], self._diverged)
        weights, gradients, steps = log[: epochs + 1].transpose(1, 0, 2).copy()
        return Run(self.data, self.problem, weights, gradients, steps, outcome, list(self._notes))


def untrained(data: Dataset, settings: Settings) -> Run:
    """A run of no epochs, whose model is the start: the line that a person has set by hand."""
    run = Training(data, settings).run()
    return replace(run, outcome=judge_by_hand(run.problem))


def train(data: Dataset, settings: Settings | None = None) -> Run:
    """Fit `data` by gradient descent, or by the optimizer that `settings` names."""
    with one_thread():
        training = Training(data, Settings() if settings is None else settings)
        while training.advance():
            pass
        return training.run()
