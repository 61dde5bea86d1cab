"""The training loop: one TensorFlow function that takes many steps in a call."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
import tensorflow as tf

from linreg_core.data.features import Array
from linreg_core.training.batches import EPOCHS_A_CALL, Chunk, padded_width
from linreg_core.training.optimizers import OPTIMIZERS, Knobs, Memory, Optimizer
from linreg_core.training.problem import Problem

# Lets XLA fuse a whole loop into one kernel: ten times the speed on one-row batches. XLA has no
# per-function form of this option. The user's own flags come later and so win.
_FUSE = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=200000"
if _FUSE not in os.environ.get("XLA_FLAGS", ""):
    os.environ["XLA_FLAGS"] = f"{_FUSE} {os.environ.get('XLA_FLAGS', '')}".strip()


def mean_squared_error(batch: tf.Tensor, w: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """A row is [inputs, y] and w ends in −1, so their product is the residual. Padding rows add 0."""
    residuals = tf.matmul(w, batch, transpose_b=True)
    return tf.reduce_sum(residuals * residuals) / rows


def take_steps(
    optimizer: Optimizer, batches: tf.Tensor, state: tf.Tensor, settings: tf.Tensor, plan: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Train several runs side by side, one row of `w` each.

    Returns the new state and, for each epoch, the weights, gradient and step of its last batch.
    """
    trainable, *values = tf.unstack(settings, 1 + len(Knobs._fields))
    knobs = Knobs(*values)
    first, steps, steps_an_epoch, batch_size, rows_an_epoch = tf.unstack(plan, 5)

    def step(i: tf.Tensor, w: tf.Tensor, m: tf.Tensor, v: tf.Tensor, log: tf.Tensor) -> tuple[tf.Tensor, ...]:
        batch = tf.gather(batches, tf.minimum(i, tf.shape(batches, tf.int64)[0] - 1))
        epoch, place = (first + i) // steps_an_epoch, (first + i) % steps_an_epoch
        rows = tf.minimum(batch_size, rows_an_epoch - place * batch_size)  # the last batch may be short

        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = mean_squared_error(batch, w, tf.cast(rows, tf.float64))
        gradient = tape.gradient(loss, w) * trainable
        if not optimizer.proximal:
            gradient += knobs.l1 * tf.sign(w) + knobs.l2 * w
        moved, memory = optimizer.rule(w, gradient, Memory(m, v, tf.cast(first + i + 1, tf.float64)), knobs)

        entry = tf.stack([moved, gradient, moved - w])
        log = tf.tensor_scatter_nd_update(log, [[epoch - first // steps_an_epoch]], [entry])
        return i + 1, moved, memory.m, memory.v, log

    empty_log = tf.zeros(tf.concat([[EPOCHS_A_CALL], tf.shape(state)], 0), tf.float64)
    begin = (tf.constant(0, tf.int64), *tf.unstack(state, 3), empty_log)
    _, w, m, v, log = tf.while_loop(lambda i, *_: i < steps, step, begin)
    return tf.stack([w, m, v]), log


_tracing = threading.Lock()


@cache
def _program(name: str, compiled: bool) -> Callable[..., tuple[tf.Tensor, tf.Tensor]]:
    """Traced once for all shapes. XLA then compiles once for each shape, which is why shapes are padded."""
    floats = tf.TensorSpec([None, None, None], tf.float64)
    function = tf.function(
        lambda *tensors: take_steps(OPTIMIZERS[name], *tensors), jit_compile=compiled, autograph=False
    )
    return function.get_concrete_function(floats, floats, floats, tf.TensorSpec([5], tf.int64))


def descend(problem: Problem, chunks: Iterator[Chunk], rates: Sequence[float]) -> Iterator[tuple[int, Array]]:
    """Run the loop over each chunk, once for each learning rate.

    Yields the steps taken so far and the log of the epochs just completed, indexed by
    [epoch, (weights, gradient, step), rate, weight].
    """
    settings, size = problem.settings, problem.size
    optimizer = OPTIMIZERS[settings.optimizer]
    shape = (len(rates), padded_width(size))
    start = np.zeros((3, *shape))
    start[0, :, :size], start[0, :, size], start[2] = problem.start, -1, optimizer.initial_v
    trainable, penalised = np.zeros((2, shape[1]))
    trainable[:size], penalised[:size] = 1, problem.penalised
    knobs = Knobs(
        np.array(rates)[:, None], settings.l1 * penalised, settings.l2 * penalised, **settings.extras
    )
    packed = np.empty((1 + len(knobs), *shape))
    for at, value in enumerate((trainable, *knobs)):
        packed[at] = value

    state, constants = tf.constant(start), tf.constant(packed)
    for chunk in chunks:
        with _tracing:
            program = _program(settings.optimizer, chunk.padded)
        plan = [chunk.first, chunk.steps, chunk.steps_an_epoch, chunk.batch_size, chunk.rows_an_epoch]
        state, log = program(
            tf.constant(chunk.batches), state, constants, tf.constant(np.array(plan, np.int64))
        )
        taken = chunk.first + chunk.steps
        completed = taken // chunk.steps_an_epoch - chunk.first // chunk.steps_an_epoch
        yield taken, np.asarray(log)[:completed, :, :, :size].copy()
