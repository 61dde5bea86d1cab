"""Where a run is heading, read from its gaps: its own epochs, followed by those of a trial past its end."""

from typing import Literal

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem

Reason = Literal["descending", "oscillating", "growing", "batch noise"]

_LAST_EPOCHS = 10


def arrival(problem: Problem, gaps: Array) -> int:
    """The epoch from which the run stays at the optimum."""
    outside = np.flatnonzero(gaps > problem.objective.tolerance)
    return int(outside[-1]) + 1 if len(outside) else 0


def reason_for(problem: Problem, path: Array, gaps: Array, epochs: int) -> Reason:
    settings, limit = problem.settings, problem.objective.stable_rate
    if settings.decays:
        return _reason_with_schedule(problem, path, gaps)
    # With too little trial to go by, as on large data, the run's own last epochs must do.
    tail = max(2, (len(gaps) - epochs) // 2, min(_LAST_EPOCHS, len(gaps) // 2))
    # L1 can pin the steepest weights at zero, and so hold a rate that would otherwise be unstable.
    is_unchecked = not settings.l1 or gaps[-tail:].min() > gaps[max(0, epochs - 2)]
    if limit is not None and settings.learning_rate > limit * (1 + 1e-9) and is_unchecked:
        return "growing"
    if settings.batch_size is not None:
        return _reason_with_batches(problem, gaps, epochs)
    if limit is not None and settings.learning_rate < limit * (1 - 1e-9) and not settings.l1:
        return "descending"
    later, steps = gaps[-tail:], np.diff(path[-tail:], axis=0)
    falls = (np.diff(later) <= 0).all() and later[-1] < later[0] * (1 - 1e-9)
    return "descending" if later.max() < gaps[epochs] / 2 or falls or _keeps_course(steps) else "oscillating"


def _keeps_course(steps: Array) -> bool:
    """Along a ravine the loss can fall too slowly to measure, but the weights keep their course."""
    return bool(np.linalg.norm(steps, axis=1).sum() <= 2 * np.linalg.norm(steps.sum(axis=0)))


def _reason_with_schedule(problem: Problem, path: Array, gaps: Array) -> Reason:
    """Either the rate died away on the road to the optimum, or it is still too large to rest there."""
    settings, limit, epochs = problem.settings, problem.objective.stable_rate, len(gaps) - 1
    last_rate = settings.learning_rate * settings.rate_shares(np.array([epochs]))[0]
    if limit is not None and last_rate > limit * (1 + 1e-9) and epochs and gaps[-1] > gaps[-2]:
        return "growing"
    first = max(0, epochs - max(1, min(_LAST_EPOCHS, epochs // 3)))
    wandering = problem.objective.movement(np.diff(path[first:], axis=0)).sum()
    # Steps that add up to little of the way that is left cannot be what keeps it from the optimum.
    if _keeps_course(np.diff(path[first:], axis=0)) or wandering < problem.objective.movement(
        path[-1] - problem.objective.optimum
    ):
        return "descending"
    return "oscillating" if settings.batch_size is None else "batch noise"


def _reason_with_batches(problem: Problem, gaps: Array, epochs: int) -> Reason:
    if OPTIMIZERS[problem.settings.optimizer].slows_down:
        return "descending"
    # Noise alone lifts a run that began at the optimum, but not to many times the best loss.
    beyond_noise = 10 * max(gaps[0], problem.objective.best) if problem.can_run_away else np.inf
    if len(gaps) < 4:
        return (
            "growing" if gaps[-1] > beyond_noise else "descending" if gaps[-1] <= gaps[0] else "batch noise"
        )
    # Compare where it stopped with where it was heading or, with no trial, with where it had been.
    span = max(1, min(epochs, len(gaps)) // 3)
    if len(gaps) - 1 > epochs + span:
        earlier, later = gaps[epochs + 1 - span : epochs + 1], gaps[(epochs + len(gaps)) // 2 :]
    else:
        earlier, later = gaps[-2 * span : -span], gaps[-span:]
    changes = np.diff(gaps[-max(4, len(gaps) // 2) :])
    if later.max() < earlier.min() / 2 or later.mean() < earlier.mean() / 4 or (changes < 0).all():
        return "descending"
    return "growing" if later.min() > max(10 * earlier.max(), beyond_noise) else "batch noise"
