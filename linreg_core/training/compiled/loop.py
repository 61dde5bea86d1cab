"""The fast loop: `reference.py` as one compiled TensorFlow function that takes many steps in a call.

Its three nested loops run over epochs, over the batches of an epoch, and over the tiles of a batch. Each
tensor passed to TensorFlow costs time, so the state and the settings travel stacked in a few.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.lazy_tensorflow import tf
from linreg_core.training.compiled.batches import EPOCHS_A_CALL, Chunk, Plan, padded_width
from linreg_core.training.losses import squared
from linreg_core.training.optimizers import OPTIMIZERS, Knobs, Memory, Optimizer
from linreg_core.training.problem import Problem

# Lets XLA fuse a whole loop into one kernel, which makes one-row batches ten times faster.
_FUSE = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=200000"


class Progress(NamedTuple):
    w: tf.Tensor
    memory: Memory
    gradient: tf.Tensor  # of the latest step
    before: tf.Tensor  # w before that step


def summed_loss(rows: tf.Tensor, w: tf.Tensor) -> tf.Tensor:
    """A row is [inputs, y] and w ends in −1, so their product is the residual. Padding rows add 0."""
    residuals = tf.matmul(w, rows, transpose_b=True)
    return tf.reduce_sum(squared(residuals))


def error_gradient(tiles: tf.Tensor, first: tf.Tensor, count: tf.Tensor, w: tf.Tensor) -> tf.Tensor:
    """The gradient of one batch's summed loss. A batch is `count` tiles of rows."""

    def add_tile(at: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        with tf.GradientTape() as tape:
            tape.watch(w)
            error = summed_loss(tiles[at], w)
        return at + 1, total + tape.gradient(error, w)

    return tf.while_loop(lambda at, _: at < first + count, add_tile, (first, tf.zeros_like(w)))[1]


def take_steps(
    optimizers: list[Optimizer], tiles: tf.Tensor, state: tf.Tensor, settings: tf.Tensor, plan: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Train several runs side by side, one row of `w` each.

    `plan` ends with the position of the optimizer to use. Returns the new state and, for each epoch,
    the weights, gradient and step of its last batch.
    """
    trainable, *values = tf.unstack(settings, 1 + len(Knobs._fields))
    knobs = Knobs(*values)
    *numbers, choice = tf.unstack(plan, len(Plan._fields) + 1)
    p = Plan(*numbers)
    batch_size, last_batch_size = tf.cast(p.batch_size, tf.float64), tf.cast(p.last_batch_size, tf.float64)

    def take_epoch(epoch: tf.Tensor, now: Progress, log: tf.Tensor) -> tuple[tf.Tensor, Progress, tf.Tensor]:
        end = (epoch + 1) * p.steps

        def take_step(i: tf.Tensor, now: Progress) -> tuple[tf.Tensor, Progress]:
            w, memory = now.w, now.memory._replace(t=now.memory.t + 1)
            row_count = tf.where(i == end - 1, last_batch_size, batch_size)
            gradient = error_gradient(tiles, i * p.stride, p.tiles_a_batch, w) * (trainable / row_count)
            updates = [partial(optimizer.update, w, gradient, memory, knobs) for optimizer in optimizers]
            moved, memory, gradient = tf.switch_case(tf.cast(choice, tf.int32), updates)
            return i + 1, Progress(moved, memory, gradient, w)

        _, now = tf.while_loop(lambda i, _: i < end, take_step, (epoch * p.steps, now))
        entry = tf.stack([now.w, now.gradient, now.w - now.before])
        return epoch + 1, now, tf.tensor_scatter_nd_update(log, [[epoch]], [entry])

    w, m, v = tf.unstack(state, 3)
    now = Progress(w, Memory(m, v, tf.cast(p.first, tf.float64)), w, w)
    log = tf.zeros(tf.concat([[EPOCHS_A_CALL], tf.shape(state)], 0), tf.float64)
    _, now, log = tf.while_loop(lambda epoch, *_: epoch < p.epochs, take_epoch, (np.int64(0), now, log))
    return tf.stack([now.w, now.memory.m, now.memory.v]), log


_tracing = threading.Lock()
_share_programs = threading.Event()


def share_programs() -> None:
    """Compile all optimizers into one program for each shape, not one each.

    Compiling takes about twice as long, but then no visitor waits for it on choosing another optimizer.
    """
    _share_programs.set()


@cache
def _program(names: tuple[str, ...]) -> Callable[..., tuple[tf.Tensor, tf.Tensor]]:
    """Traced once for all shapes. XLA then compiles once for each shape, which is why shapes are padded."""
    # XLA takes this option only from the environment. The user's own flags come after it, and so win.
    if _FUSE not in os.environ.get("XLA_FLAGS", ""):
        os.environ["XLA_FLAGS"] = f"{_FUSE} {os.environ.get('XLA_FLAGS', '')}".strip()
    steps = partial(take_steps, [OPTIMIZERS[name] for name in names])
    floats = tf.TensorSpec([None, None, None], tf.float64)
    plan = tf.TensorSpec([len(Plan._fields) + 1], tf.int64)
    function = tf.function(steps, jit_compile=True, autograph=False)
    return function.get_concrete_function(floats, floats, floats, plan)


def descend(problem: Problem, chunks: Iterator[Chunk], rates: Sequence[float]) -> Iterator[tuple[int, Array]]:
    """Run the loop over each chunk, once for each learning rate.

    Yields the steps taken so far and the log of the epochs just completed, indexed by
    [epoch, (weights, gradient, step), rate, weight].
    """
    settings, size = problem.settings, problem.size
    optimizer = OPTIMIZERS[settings.optimizer]
    names = tuple(OPTIMIZERS) if len(rates) > 1 or _share_programs.is_set() else (settings.optimizer,)
    with _tracing:
        program = _program(names)

    shape = (len(rates), padded_width(size))
    start = np.zeros((3, *shape))  # the weights, then the optimizer's m and v
    start[0, :, :size], start[0, :, size], start[2] = problem.start, -1, optimizer.initial_v
    trainable, is_penalised = np.zeros((2, shape[1]))  # the −1 and the padding are neither
    trainable[:size], is_penalised[:size] = 1, problem.coordinates.is_penalised
    knobs = settings.knobs(is_penalised)._replace(learning_rate=np.array(rates)[:, None])
    packed = np.empty((1 + len(knobs), *shape))
    for at, value in enumerate((trainable, *knobs)):
        packed[at] = value

    state, constants = tf.constant(start), tf.constant(packed)
    for tiles, plan in chunks:
        numbers = np.array([*plan, names.index(settings.optimizer)], np.int64)
        state, log = program(tiles, state, constants, tf.constant(numbers))
        taken = plan.first + plan.epochs * plan.steps
        completed = plan.epochs if taken % problem.steps_an_epoch == 0 else 0
        yield taken, np.asarray(memoryview(log))[:completed, :, :, :size].copy()
