"""Start a training job, advance it, and read the result."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.blas import one_thread
from linreg_core.common.errors import InputError
from linreg_core.common.threads import on_two_cores
from linreg_core.data.dataset import Dataset
from linreg_core.model.model import Model
from linreg_core.training.compiled.batches import chunks
from linreg_core.training.compiled.loop import descend
from linreg_core.training.outcome import Outcome, judge, judge_by_hand, judge_early_stop, trial_epochs
from linreg_core.training.problem import Problem
from linreg_core.training.settings import Settings

_MINIMUM_COSTS = 20  # times as much for each row as the light jobs that `on_two_cores` expects


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A finished or interrupted training. Each history has one entry an epoch, and [0] is before training.

    Attributes:
        problem: The data and settings as the optimizer met them.
        weights: The optimizer's own weights.
        gradients: The gradient of each epoch's last batch; 0 at epoch 0.
        steps: The change that this batch made to the weights.
        memory: The optimizer's m and v before that change, indexed by [epoch, (m, v), weight].
        outcome: The verdict.
    """

    problem: Problem
    weights: Array
    gradients: Array
    steps: Array
    memory: Array
    outcome: Outcome

    def __repr__(self) -> str:
        return f"Run({self.outcome.status}, epochs={self.epochs}, loss={self.loss[-1]:.6g})"

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def notes(self) -> list[str]:
        """What was dropped or switched."""
        return self.problem.notes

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
        return self.problem.objective.loss(self.weights)

    @cached_property
    def test_loss(self) -> Array | None:
        if self.data.test is None:
            return None
        return self.problem.objective.loss(self.weights, held_out=True)

    @cached_property
    def objective(self) -> Array:
        """What the optimizer minimises: the scaled loss plus the penalty."""
        return self.problem.objective.value(self.weights)

    @cached_property
    def mse(self) -> Array:
        """The mean squared error, whatever the loss."""
        return self.problem.mse(self.weights)

    @cached_property
    def r_squared(self) -> Array:
        return self.problem.r_squared(self.weights)

    @cached_property
    def rates(self) -> Array:
        """The learning rate of each epoch. [0] repeats the first."""
        return self.settings.learning_rate * self.settings.rate_shares(np.arange(self.epochs + 1))

    @property
    def best_epoch(self) -> int | None:
        """The epoch with the lowest held-out loss, if rows are held out."""
        return None if self.test_loss is None else int(self.test_loss.argmin())

    def stopped_early(self) -> "Run":
        """The run as it stood at `best_epoch`."""
        if (epoch := self.best_epoch) is None:
            raise InputError("Early stopping needs held-out rows. Set a held-out share above 0.")
        if epoch == self.epochs:
            return self
        weights, gradients, steps, memory = (
            each[: epoch + 1] for each in (self.weights, self.gradients, self.steps, self.memory)
        )
        return Run(
            self.problem,
            weights,
            gradients,
            steps,
            memory,
            judge_early_stop(self.problem, weights[-1], epoch),
        )

    @cached_property
    def model(self) -> Model:
        return self.model_at(self.epochs)

    def model_at(self, epoch: int) -> Model:
        """The model as it stood after an epoch.

        Args:
            epoch: From 0, before training, to `epochs`. A negative one counts from the end.
        """
        if not isinstance(epoch, Integral) or not -self.epochs - 1 <= epoch <= self.epochs:
            raise InputError(f"This run has epochs 0 to {self.epochs}, not {epoch!r}.")
        epoch = int(epoch) % (self.epochs + 1)
        metrics = {"rows": len(self.data.train), "mse": self.mse[epoch], "r_squared": self.r_squared[epoch]}
        if self.data.test is not None:
            metrics["test_mse"] = self.problem.mse(self.weights[epoch], held_out=True)
        if self.settings.loss != "squared":
            metrics["loss"] = self.loss[epoch]
        origin = {
            "settings": asdict(self.settings),
            "epoch": epoch,
            "status": self.outcome.status if epoch == self.epochs else "stopped",
            "metrics": {name: np.asarray(value).item() for name, value in metrics.items()},
        }
        if self.data.caveats:
            origin["fitted"] = self.data.caveats
        return Model(self.problem.basis, self.problem.coordinates.parameters(self.weights[epoch]), origin)


class Training:
    """A run in progress. Call `advance` until it returns False; `run` gives the result so far.

    Args:
        data: The rows and columns to fit.
        settings: How to train.
    """

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.problem = Problem(data, settings)
        settings, self._ceiling = self.problem.settings, self.problem.ceiling
        self._steps = 0
        self._diverged = False
        self._logs = [np.stack([self.problem.start, *np.zeros((4, self.problem.size))])[None]]
        feed = chunks(self.problem, settings.epochs + trial_epochs(self.problem))
        self._descent = descend(self.problem, feed, [settings.learning_rate])

    @property
    def progress(self) -> float:
        total = self.problem.steps_an_epoch * self.problem.settings.epochs
        return 1.0 if self._diverged else min(1.0, self._steps / total)

    def advance(self) -> bool:
        """Take a few milliseconds' worth of steps. Returns whether there are more to take."""
        if self.progress < 1:
            self._take_chunk()
        return self.progress < 1

    def finish(self) -> None:
        while self.advance():
            pass

    def find_minimum(self) -> Array:
        return self.problem.objective.optimum

    def _take_chunk(self) -> bool:
        taken = next(self._descent, None)
        if taken is None:
            return False
        self._steps, log = taken[0], taken[1][:, :, 0]
        with np.errstate(all="ignore"):
            objective = self.problem.objective.value(log[:, 0])
        self._diverged = not (objective <= self._ceiling).all()
        log = log[: self.problem.epochs_to_keep(objective)]
        if len(log):
            self._logs.append(log)
        return not self._diverged

    def run(self) -> Run:
        """The result so far. A run that has ended short of the optimum first looks ahead, for its verdict."""
        self.find_minimum()  # now, and not under a `cached_property`, whose lock all visitors share
        epochs = self.problem.settings.epochs
        log = np.concatenate(self._logs)
        if (
            len(log) > epochs
            and self.problem.objective.gap(log[epochs, 0]) > self.problem.objective.tolerance
        ):
            while not self._diverged and self._take_chunk():
                pass
            log = np.concatenate(self._logs)
        outcome = judge(self.problem, log[: epochs + 1, 0], log[epochs + 1 :, 0], self._diverged)
        weights, gradients, steps = log[: epochs + 1, :3].transpose(1, 0, 2).copy()
        return Run(self.problem, weights, gradients, steps, log[: epochs + 1, 3:].copy(), outcome)


def untrained(data: Dataset, settings: Settings) -> Run:
    """A run of no epochs, whose model is the start: the line that a person has set by hand."""
    run = Training(data, settings).run()
    return replace(run, outcome=judge_by_hand(run.problem))


def exact(data: Dataset, settings: Settings | None = None) -> Model:
    """The model at the minimum of a loss and penalty, found without training.

    Args:
        data: The rows and columns to fit.
        settings: The loss, the intercept, and any penalty with the scaling that it applies under.
    """
    settings = Settings() if settings is None else settings
    if isinstance(settings, Settings) and not settings.penalised:
        # The minimum is the same, and has the most digits.
        settings = replace(settings, scaling="decorrelate")
    with one_thread():
        return Problem(data, settings).best_model


def train(data: Dataset, settings: Settings | None = None) -> Run:
    """Fit a model by gradient descent, or by another optimizer.

    Args:
        data: The rows and columns to fit.
        settings: How to train. The defaults reach the exact fit of whichever loss is chosen.

    Raises:
        InputError: The settings do not suit the data, such as a start with the wrong number of terms.
    """
    with one_thread():
        training = Training(data, Settings() if settings is None else settings)
        # The verdict needs the exact minimum, and neither that nor the training needs the other.
        row_count = 0 if training.problem.settings.is_quadratic else _MINIMUM_COSTS * len(data.train)
        on_two_cores(lambda job: job(), [training.finish, training.find_minimum], row_count)
        return training.run()
