"""A run moment by moment. On small data, the first epochs of mini-batch training are given step by step."""

from dataclasses import dataclass

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.training.compiled.batches import single_steps
from linreg_core.training.compiled.loop import descend
from linreg_core.training.run import Run

_MOST_STEPS, _MOST_EPOCHS, _MOST_ROWS_SEEN = 1_000, 20, 10_000


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each array has an entry for each moment, as `Run`'s have for each epoch."""

    epochs: Array  # a step within an epoch is at a fraction
    weights: Array
    gradients: Array
    steps: Array
    memory: Array
    batches: list[np.ndarray]  # the training rows of each single step, by position. Moment 1 is the first.

    def weights_at(self, epochs: Array) -> Array:
        """Between two moments, on the straight line from one to the other."""
        return np.column_stack([np.interp(epochs, self.epochs, each) for each in self.weights.T])


def timeline_of(run: Run) -> Timeline:
    """Training keeps only each epoch's last step, so the others are taken again by the same loop."""
    problem, size = run.problem, run.settings.batch_size
    row_count, an_epoch = len(run.data.train), problem.steps_an_epoch
    detailed = min(run.epochs, _MOST_EPOCHS, _MOST_STEPS // an_epoch, _MOST_ROWS_SEEN // row_count)
    if size is None or not detailed:
        return Timeline(np.arange(run.epochs + 1.0), run.weights, run.gradients, run.steps, run.memory, [])
    logs = [
        log[:, :, 0]
        for _, log in descend(problem, single_steps(problem, detailed), [run.settings.learning_rate])
    ]
    by_epoch = np.concatenate([np.stack([run.weights, run.gradients, run.steps], axis=1), run.memory], axis=1)
    log = np.concatenate([by_epoch[:1], *logs, by_epoch[detailed + 1 :]])
    epochs = np.append(np.arange(detailed * an_epoch) / an_epoch, np.arange(detailed, run.epochs + 1))
    shuffler = problem.shuffler()
    orders = (shuffler.permutation(row_count) for _ in range(detailed))
    batches = [order[first : first + size] for order in orders for first in range(0, row_count, size)]
    return Timeline(epochs.astype(float), log[:, 0], log[:, 1], log[:, 2], log[:, 3:], batches)
