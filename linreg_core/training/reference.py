"""Gradient descent as a textbook writes it. Start reading here.

`compiled/` does the same arithmetic hundreds of times faster, and is tested to give the same weights.
"""

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.lazy_tensorflow import tf
from linreg_core.data.dataset import Dataset
from linreg_core.training.losses import row_losses
from linreg_core.training.optimizers import OPTIMIZERS, Memory
from linreg_core.training.problem import Problem
from linreg_core.training.settings import Settings


def train_plainly(data: Dataset, settings: Settings) -> Array:
    """The optimizer's weights before training and after each epoch, as `train(data, settings).weights`."""
    problem = Problem(data, settings)
    settings, optimizer = problem.settings, OPTIMIZERS[settings.optimizer]

    # Scale the rows. One input is all ones, so its weight is the intercept. Unweighted rows have roots of 1.
    table = problem.coordinates.scale_rows(data.train, np.empty((len(data.train), problem.size + 1)))
    inputs, targets, roots = table[:, :-1], table[:, -1], data.train.roots()

    w = tf.constant(problem.start)
    memory = Memory(m=tf.zeros_like(w), v=tf.zeros_like(w) + optimizer.initial_v, t=np.float64(0))
    knobs = settings.knobs(problem.coordinates.is_penalised)
    batch_size, shuffler, history = settings.batch_size or len(targets), problem.shuffler(), [problem.start]

    for rate in settings.learning_rate * settings.rate_shares(np.arange(1, settings.epochs + 1)):
        order, knobs = shuffler.permutation(len(targets)), knobs._replace(learning_rate=rate)
        for first in range(0, len(order), batch_size):
            batch = order[first : first + batch_size]
            with tf.GradientTape() as tape:  # records the arithmetic, so that it can be differentiated
                tape.watch(w)
                errors = targets[batch] - tf.linalg.matvec(inputs[batch], w)
                loss = tf.reduce_mean(row_losses(errors, problem.objective.shape, roots[batch]))
            gradient = tape.gradient(loss, w)
            memory = memory._replace(t=memory.t + 1)
            w, memory, _ = optimizer.update(w, gradient, memory, knobs)  # adds the penalty, and takes a step
        history.append(w.numpy())
    return np.array(history)
