"""The verdict on a run: what happened, why, and what to try."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.data.features import Array
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import TOLERANCE, Problem
from linreg_core.words import count, figure

Status = Literal["converged", "unfinished", "diverged", "stopped"]
Reason = Literal["descending", "oscillating", "growing", "batch noise"]

_RAVINE = 100  # steepest over flattest curvature, from which scaling is worth suggesting


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str
    reason: Reason | None = None  # why it is unfinished
    converged_at: int | None = None  # the epoch from which it stayed at the optimum


def trial_epochs(problem: Problem) -> int:
    """How far to train on past the end, to see whether more epochs would help. A few milliseconds' worth."""
    if problem.settings.batch_size is None:
        return 800
    return min(800, 50_000 // problem.design.rows)


def judge(problem: Problem, weights: Array, trial: Array, blew_up: bool) -> Outcome:
    """`weights` is the run's history and `trial` its continuation. `blew_up` covers both."""
    epochs = len(weights) - 1
    if blew_up and not len(trial):
        crossed = problem.objective(weights[-1]) > problem.ceiling
        if crossed or epochs < problem.settings.epochs:
            what = "grew more than a millionfold" if crossed else "overflowed"
            return Outcome(
                "diverged",
                f"Diverged at epoch {epochs + (not crossed):,}: the loss {what}. {_too_fast(problem)}",
            )
    path = np.concatenate([weights, trial])
    gaps = problem.gap(path)
    if epochs < problem.settings.epochs:
        where = "It is already at the optimum" if gaps[-1] <= TOLERANCE else _distance(problem, weights[-1])
        return Outcome(
            "stopped", f"Stopped after {epochs:,} of {count(problem.settings.epochs, 'epoch')}. {where}."
        )
    if gaps[epochs] <= TOLERANCE:
        arrived = _arrival(gaps[: epochs + 1])
        return Outcome("converged", _converged(problem, arrived), converged_at=arrived)
    reason = "growing" if blew_up else _reason(problem, path, gaps, epochs)
    distance = _distance(problem, weights[-1])
    return Outcome("unfinished", f"Unfinished. {distance}. {_advice(problem, reason, gaps, epochs)}", reason)


def _arrival(gaps: Array) -> int:
    outside = np.flatnonzero(gaps > TOLERANCE)
    return int(outside[-1]) + 1 if len(outside) else 0


def _converged(problem: Problem, epoch: int) -> str:
    goal = (
        "the minimum of the penalised objective"
        if problem.settings.penalised
        else "the exact least-squares fit"
    )
    if epoch == 0:
        return f"Converged before the first step: the start was already {goal}."
    if (
        epoch == 1
        and problem.settings.batch_size is None
        and problem.curvatures[0] < 1.01 * problem.curvatures[-1]
    ):
        return (
            f"Converged in one step to {goal}. The loss is a round bowl, so the gradient points straight at "
            "the bottom, and this learning rate covers exactly the distance."
        )
    return f"Converged at epoch {epoch:,}: the model has reached {goal}."


def _distance(problem: Problem, weights: Array) -> str:
    gap, best = float(problem.gap(weights)) * problem.variance, float(problem.objective(problem.optimum))
    name, unit = ("objective", 1.0) if problem.settings.penalised else ("loss", problem.unit**2)
    if best < TOLERANCE * problem.variance:
        return f"The {name} is {figure((gap + best) * unit, 3)}, and the best possible is practically 0"
    excess = f"{figure(100 * gap / best, 2)}% above" if gap < best else f"{figure(1 + gap / best, 3)} times"
    return f"The {name} is {excess} the best possible ({figure(best * unit)})"


def _reason(problem: Problem, path: Array, gaps: Array, epochs: int) -> Reason:
    settings = problem.settings
    if settings.batch_size is not None:
        if OPTIMIZERS[settings.optimizer].slows_down:
            return "descending"
        if len(gaps) < 4:
            return "growing" if gaps[-1] > gaps[0] else "descending"
        # Compare where it stopped with where it was heading or, with no trial, with where it had been.
        span = max(1, min(epochs, len(gaps)) // 3)
        if len(gaps) - 1 > epochs + span:
            earlier, later = gaps[epochs + 1 - span : epochs + 1], gaps[(epochs + len(gaps)) // 2 :]
        else:
            earlier, later = gaps[-2 * span : -span], gaps[-span:]
        changes = np.diff(gaps[-max(4, len(gaps) // 2) :])
        if later.max() < earlier.min() / 2 or later.mean() < earlier.mean() / 4 or (changes < 0).all():
            return "descending"
        return "growing" if later.min() > 10 * max(earlier.max(), gaps[0]) else "batch noise"

    if (limit := problem.stable_rate) is not None:
        if settings.learning_rate > limit * (1 + 1e-9):
            return "growing"
        if settings.learning_rate < limit * (1 - 1e-9) and not settings.l1:
            return "descending"
    tail = max(2, (len(gaps) - epochs) // 2)
    later, steps = gaps[-tail:], np.diff(path[-tail:], axis=0)
    falls = (np.diff(later) <= 0).all() and later[-1] < later[0] * (1 - 1e-9)
    # Along the floor of a ravine the loss can fall too slowly to measure, but the weights keep their course.
    creeps = np.linalg.norm(steps, axis=1).sum() <= 2 * np.linalg.norm(steps.sum(axis=0))
    return "descending" if later.max() < gaps[epochs] / 2 or falls or creeps else "oscillating"


def _advice(problem: Problem, reason: Reason, gaps: Array, epochs: int) -> str:
    settings = problem.settings
    if reason == "growing":
        return f"It is growing, and more epochs would make it worse. {_too_fast(problem)}"
    if reason == "batch noise":
        return (
            "What is left is batch noise: each small batch pulls its own way, so more epochs will not help. "
            "Lower the learning rate or use larger batches."
        )
    if reason == "oscillating":
        kink = settings.l1 and not OPTIMIZERS[settings.optimizer].proximal
        other = ", or use a proximal optimizer, which can rest on L1's zeros" if kink else ""
        return (
            "It is oscillating around the optimum, so more epochs will not help. Lower the learning "
            f"rate{other}."
        )
    if settings.batch_size is not None and len(gaps) < 4:
        return "It was still descending; it takes more epochs to tell how much of the rest is batch noise."
    needed = _epochs_needed(gaps, epochs, smooth=settings.batch_size is None)
    return f"It is still descending: {needed}. {_faster(problem)}".strip()


def _epochs_needed(gaps: Array, epochs: int, smooth: bool) -> str:
    if gaps[-20:].max() <= TOLERANCE:
        return f"{count(max(epochs + 1, _arrival(gaps)), 'epoch')} would get there"
    recent = gaps[-200:]
    if not smooth or not (np.diff(recent) <= 0).all() or not TOLERANCE < recent[-1] < recent[0]:
        return "more epochs would bring it closer"
    needed = len(gaps) + len(recent) * math.log(TOLERANCE / recent[-1]) / math.log(recent[-1] / recent[0])
    return (
        f"at this pace it needs {'over a million' if needed > 1e6 else 'about ' + figure(needed, 2)} epochs"
    )


def _faster(problem: Problem) -> str:
    settings, limit = problem.settings, problem.stable_rate
    if _in_ravine(problem):
        return "The loss is a narrow ravine; set Scaling to Decorrelate to make it a round bowl."
    if settings.batch_size is not None:
        return ""
    if limit is None or settings.learning_rate < limit / 4:
        return "A larger learning rate may be quicker."
    if settings.learning_rate > 0.9 * limit:
        return "It overshoots at every step, so a smaller learning rate would be quicker."
    return ""


def _in_ravine(problem: Problem) -> bool:
    return not problem.settings.penalised and problem.curvatures[0] > _RAVINE * problem.curvatures[-1]


def _too_fast(problem: Problem) -> str:
    settings, limit = problem.settings, problem.stable_rate
    scale = ", or turn scaling on" if settings.scaling == "none" else ""
    if limit is None:
        return f"Each step overshoots. Lower the learning rate{scale}."
    if settings.batch_size is not None:
        return (
            f"With all rows in a batch the largest stable learning rate is {figure(limit, 3)}, and small "
            f"batches need less. Lower the rate{scale or ', or use larger batches'}."
        )
    return (
        f"Each step overshoots: the largest stable learning rate here is {figure(limit, 3)}. Go below "
        f"it{scale}."
    )
