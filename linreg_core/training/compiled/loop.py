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
from linreg_core.training.compiled.batches import EPOCHS_A_CALL, Chunk, Plan, width_of
from linreg_core.training.compiled.gradients import TileLosses, shuffled_rows, squares, summed, whole_columns
from linreg_core.training.losses import Shape
from linreg_core.training.optimizers import OPTIMIZERS, Knobs, Memory
from linreg_core.training.problem import Problem

# Lets XLA fuse a whole loop into one kernel, which makes one-row batches ten times faster.
_FUSE = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=200000"


class Variant(NamedTuple):
    """What is fixed when the loop is traced."""

    optimizers: tuple[str, ...]
    losses: TileLosses
    logs_memory: bool


class Progress(NamedTuple):
    w: tf.Tensor
    memory: Memory
    gradient: tf.Tensor  # of the latest step
    before: tf.Tensor  # w before that step
    extras: list[tf.Tensor]  # for the log: m and v before that step, then any mean loss there


def take_steps(
    variant: Variant,
    tiles: tf.Tensor,
    state: tf.Tensor,
    settings: tf.Tensor,
    rate_shares: tf.Tensor,
    plan: tf.Tensor,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Train several runs side by side, one row of `w` each.

    `plan` ends with the position of the optimizer to use. Returns the new state and, for each epoch,
    the weights, gradient and step of its last batch, and then its `extras`.
    """
    trainable, curvature, low, high, *values = tf.unstack(settings, 4 + len(Knobs._fields))
    first_knobs, shape = Knobs(*values), Shape(curvature[0, 0], low[0, 0], high[0, 0])
    optimizers, losses = [OPTIMIZERS[name] for name in variant.optimizers], variant.losses
    extra_count = 2 * variant.logs_memory + (losses is whole_columns)
    *numbers, choice = tf.unstack(plan, len(Plan._fields) + 1)
    p = Plan(*numbers)
    batch_size, last_batch_size = tf.cast(p.batch_size, tf.float64), tf.cast(p.last_batch_size, tf.float64)

    def take_epoch(epoch: tf.Tensor, now: Progress, log: tf.Tensor) -> tuple[tf.Tensor, Progress, tf.Tensor]:
        end, last_size = (epoch + 1) * p.steps, tf.where(epoch < p.whole_batches, batch_size, last_batch_size)
        knobs = first_knobs._replace(learning_rate=first_knobs.learning_rate * rate_shares[epoch])

        def take_step(i: tf.Tensor, now: Progress) -> tuple[tf.Tensor, Progress]:
            w, memory = now.w, now.memory._replace(t=now.memory.t + 1)
            row_count = tf.where(i == end - 1, last_size, batch_size)
            gradient, *total = summed(losses, tiles, i * p.stride, p.tiles_a_batch, w, shape)
            gradient *= trainable / row_count
            extras = [memory.m, memory.v] * variant.logs_memory + [
                each / row_count + 0 * trainable for each in total
            ]
            updates = [partial(optimizer.update, w, gradient, memory, knobs) for optimizer in optimizers]
            moved, memory, gradient = tf.switch_case(tf.cast(choice, tf.int32), updates)
            return i + 1, Progress(moved, memory, gradient, w, extras)

        _, now = tf.while_loop(lambda i, _: i < end, take_step, (epoch * p.steps, now))
        entry = tf.stack([now.w, now.gradient, now.w - now.before, *now.extras])
        return epoch + 1, now, tf.tensor_scatter_nd_update(log, [[epoch]], [entry])

    w, m, v = tf.unstack(state, 3)
    now = Progress(w, Memory(m, v, tf.cast(p.first, tf.float64)), w, w, [w] * extra_count)
    log = tf.zeros(tf.concat([[EPOCHS_A_CALL, 3 + extra_count], tf.shape(w)], 0), tf.float64)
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
def _program(variant: Variant) -> Callable[..., tuple[tf.Tensor, tf.Tensor]]:
    """Traced once for all shapes. XLA then compiles once for each shape, which is why shapes are padded."""
    # XLA takes this option only from the environment. The user's own flags come after it, and so win.
    if _FUSE not in os.environ.get("XLA_FLAGS", ""):
        os.environ["XLA_FLAGS"] = f"{_FUSE} {os.environ.get('XLA_FLAGS', '')}".strip()
    steps = partial(take_steps, variant)
    floats = tf.TensorSpec([None, None, None], tf.float64)
    plan = tf.TensorSpec([len(Plan._fields) + 1], tf.int64)
    function = tf.function(steps, jit_compile=True, autograph=False)
    return function.get_concrete_function(
        floats, floats, floats, tf.TensorSpec([EPOCHS_A_CALL], tf.float64), plan
    )


def descend(problem: Problem, chunks: Iterator[Chunk], rates: Sequence[float]) -> Iterator[tuple[int, Array]]:
    """Run the loop over each chunk, once for each learning rate.

    Yields the steps taken so far and the log of the epochs just completed, indexed by
    [epoch, entry, rate, weight]. The entries are the weights, the gradient and the step and, with one rate,
    the optimizer's m and v before that step.
    """
    settings, size = problem.settings, problem.size
    optimizer = OPTIMIZERS[settings.optimizer]
    names = tuple(OPTIMIZERS) if len(rates) > 1 or _share_programs.is_set() else (settings.optimizer,)
    losses = squares if settings.is_quadratic else shuffled_rows if settings.batch_size else whole_columns
    variant = Variant(names, losses, logs_memory=len(rates) == 1)
    with _tracing:
        program = _program(variant)

    shape, loss = (len(rates), width_of(problem)), problem.objective.shape
    start = np.zeros((3, *shape))  # the weights, then the optimizer's m and v
    start[0, :, :size], start[0, :, size], start[2] = problem.start, -1, optimizer.initial_v
    trainable, is_penalised = np.zeros((2, shape[1]))  # the −1 and the padding are neither
    trainable[:size], is_penalised[:size] = 1, problem.coordinates.is_penalised
    if settings.is_quadratic:
        trainable *= loss.curvature / 2  # the loop takes whole squares
    knobs = settings.knobs(is_penalised)._replace(learning_rate=np.array(rates)[:, None])
    packed = np.empty((4 + len(knobs), *shape))
    for at, value in enumerate((trainable, *loss, *knobs)):
        packed[at] = value

    state, constants, before = tf.constant(start), tf.constant(packed), start[:1, :, :size]
    for tiles, plan in chunks:
        numbers = np.array([*plan, names.index(settings.optimizer)], np.int64)
        state, log = program(tiles, state, constants, _rate_shares(problem, plan), tf.constant(numbers))
        taken = plan.first + plan.epochs * plan.steps
        completed = plan.epochs if taken % problem.steps_an_epoch == 0 else 0
        entries = np.asarray(memoryview(log))[:completed, :, :, :size]
        if losses is whole_columns:
            problem.objective.remember(np.concatenate([before, entries[:-1, 0]]), entries[:, -1, :, 0])
            before = entries[-1:, 0].copy()
        yield taken, entries[:, : 3 + 2 * variant.logs_memory].copy()


def _rate_shares(problem: Problem, plan: Plan) -> tf.Tensor:
    """For each entry of this call's log."""
    if not problem.settings.decays:
        return _all_ones()
    epochs = 1 + (plan.first + np.arange(EPOCHS_A_CALL) * plan.steps) // problem.steps_an_epoch
    return tf.constant(problem.settings.rate_shares(epochs))


@cache
def _all_ones() -> tf.Tensor:
    return tf.constant(np.ones(EPOCHS_A_CALL))
